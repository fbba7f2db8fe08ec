#pragma once

#include <marshlight/assets/model_data.h>

#include <array>

#include "bench/contender.h"

namespace marsh::bench {

/// The opaque, lightmapped surfaces of a Quake 3 level, and four places to see them from.
struct Level {
  struct View {
    glm::vec3 eye{};
    float yaw = 0.0f;

    [[nodiscard]] glm::vec3 getTarget(int frame) const;
  };
  using Views = std::array<View, 4>;

  /// It has one node, which holds every part.
  ModelData model{};
  ModelData::Camera lens{};
  Views views{};
};

/// Each of its frames draws all four views, and its outcome shows them one above another.
class LevelContender : public Contender {
 public:
  LevelContender(std::string name, const Level& level) : Contender(std::move(name)), views_(level.views) {}

  void run(int frame) final;
  Outcome readOutcome() final;

 private:
  /// Waits for the picture.
  virtual void draw(const glm::vec3& eye, const glm::vec3& target) = 0;
  virtual Image readPixels() = 0;

  Level::Views views_;
  int frame_ = 0;
};

enum class IrrlichtNodes : std::uint8_t { Octree, StaticBuffers };

/// Not defined if Irrlicht was absent at build time.
std::unique_ptr<Contender> createIrrlichtPeer(const Level& level, IrrlichtNodes nodes, Size size);

}  // namespace marsh::bench
