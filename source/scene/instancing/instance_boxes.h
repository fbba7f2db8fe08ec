#pragma once

#include <span>
#include <vector>

#include "scene/mesh_block.h"

namespace marsh {

/// A box around each instance of a mesh, and one around each run of them. Only runs that have changed are measured.
class InstanceBoxes {
 public:
  static constexpr std::size_t kRunLength = MeshBlock::kCapacity;

  void markChanged(std::size_t instance);
  void markAllChanged();
  void update(const Box& meshBounds, std::span<const glm::mat4x3> transforms);

  // These are current after an update. An instance whose box has overflowed has an empty one.
  [[nodiscard]] const Box& getBounds() const { return bounds_; }
  [[nodiscard]] std::size_t getRunCount() const { return runs_.size(); }
  [[nodiscard]] const Box& getRunBounds(std::size_t run) const { return runs_[run].bounds; }
  [[nodiscard]] std::span<const BoxQuad> getBoxes(std::size_t run) const;

 private:
  struct Run {
    Box bounds{};
    bool changed = true;
  };

  void measure(std::size_t run, std::span<const glm::mat4x3> transforms);

  std::vector<BoxQuad> boxes_;
  std::vector<Run> runs_;
  Box meshBounds_;
  Box bounds_;
  bool changed_ = true;
};

}  // namespace marsh
