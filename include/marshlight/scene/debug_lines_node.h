#pragma once

#include <marshlight/scene/drawable_node.h>

#include <array>
#include <vector>

namespace marsh {

/// The most cells along a side of `DebugLinesNode::addGrid`.
inline constexpr int kMaxGridCells = 100'000;

struct DebugStyle {
  Color color{255, 255, 255};
  /// How long it stays, in the scene's time: 0 for one frame, and infinity until `clear`.
  float seconds = 0.0f;
  /// Drawn over everything.
  bool onTop = false;
};

/// Lines that go away by themselves, to show what a program is doing. They are in the node's space, have no bounds and
/// are never picked. Each `add` call throws `Error` for a place or size that is not finite, or a negative time.
class DebugLinesNode : public DrawableNode {
 public:
  static Ref<DebugLinesNode> create();

  void addLine(const glm::vec3& from, const glm::vec3& to, const DebugStyle& style = {});
  /// A line with a head at `to`.
  void addArrow(const glm::vec3& from, const glm::vec3& to, const DebugStyle& style = {});
  /// The edges of `box`, placed by `transform`. An empty box adds nothing.
  void addBox(const Box& box, const DebugStyle& style = {}, const glm::mat4& transform = glm::mat4(1.0f));
  /// Three circles.
  void addSphere(const glm::vec3& center, float radius, const DebugStyle& style = {});
  /// The X, Y and Z of `transform` as red, green and blue arrows. The style's colour is not used.
  void addAxes(const glm::mat4& transform, float length = 1.0f, const DebugStyle& style = {});
  /// A level square of `cells` by `cells`, from 1 to `kMaxGridCells`.
  void addGrid(const glm::vec3& center, float cellSize, int cells, const DebugStyle& style = {});

  void clear();
  [[nodiscard]] std::size_t getLineCount() const { return layers_[0].lines.size() + layers_[1].lines.size(); }

 protected:
  DebugLinesNode();

  void update(float seconds) override;
  void draw(DrawContext& context) override;

 private:
  friend class SceneSaver;

  struct Line {
    glm::vec3 from;
    glm::vec3 to;
    Color color;
    double secondsLeft;
  };
  struct Layer {
    std::vector<Line> lines{};
    /// The time of this many lines is running. The rest wait for a draw or an update, so that none goes unseen.
    std::size_t startedCount = 0;
    bool changed = false;
    Ref<Mesh> mesh{};
    Ref<Material> material{};
  };

  void rebuild(Layer& layer);

  /// The lines that depth may hide, and those on top.
  std::array<Layer, 2> layers_;
  MeshData scratch_{.topology = Topology::Lines};
};

}  // namespace marsh
