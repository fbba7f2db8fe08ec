#pragma once

#include <marshlight/scene/node.h>

#include "scene/lanes.h"

namespace marsh {

/// Where a node is, relative to its parent.
struct Placement {
  Node* parent = nullptr;
  glm::quat rotation{1.0f, 0.0f, 0.0f, 0.0f};
  glm::vec3 position{0.0f};
  glm::vec3 scale{1.0f};
  bool visible = true;
  /// The world transform and `visibleInTree` are out of date. If so, they are in every descendant too.
  bool stale = false;
  bool visibleInTree = true;
};

/// What a node owns while it is not a row of a MeshBlock.
struct LoosePlacement : Placement {
  glm::mat4x3 world{1.0f};
};

/// A world transform with a column in each register. The fourth lanes mean nothing.
struct WorldColumns {
  Float4 x, y, z, origin;

  static WorldColumns load(const glm::mat4x3& matrix) {
    const auto loadAt = [&](int first) {
      Float4 lanes;
      std::memcpy(&lanes, reinterpret_cast<const float*>(&matrix) + first, sizeof lanes);
      return lanes;
    };
    const Float4 last = loadAt(8);
    return {loadAt(0), loadAt(3), loadAt(6), __builtin_shufflevector(last, last, 1, 2, 3, 3)};
  }

  void store(glm::mat4x3& matrix) const {
    const auto storeAt = [&](int first, Float4 lanes) {
      std::memcpy(reinterpret_cast<float*>(&matrix) + first, &lanes, sizeof lanes);
    };
    storeAt(0, x);
    storeAt(3, y);
    storeAt(6, z);
    storeAt(8, __builtin_shufflevector(z, origin, 2, 4, 5, 6));
  }
};

/// What a child takes from its parent.
struct Inheritance {
  WorldColumns world = {{1, 0, 0, 0}, {0, 1, 0, 0}, {0, 0, 1, 0}, {0, 0, 0, 0}};
  bool visible = true;
};

/// Brings a stale placement and its world transform up to date.
inline void refresh(Placement& placement, glm::mat4x3& world, const Inheritance& parent) {
  const glm::quat& q = placement.rotation;
  // Dividing by the squared length here spares every setter a square root.
  const float twice = 2.0f / ((q.x * q.x + q.y * q.y) + (q.z * q.z + q.w * q.w));
  const float x = q.x * twice;
  const float y = q.y * twice;
  const float z = q.z * twice;
  const auto turn = [&](float alongX, float alongY, float alongZ) {
    return parent.world.x * alongX + parent.world.y * alongY + parent.world.z * alongZ;
  };
  const WorldColumns result = {
      turn(1.0f - (q.y * y + q.z * z), q.x * y + q.w * z, q.x * z - q.w * y) * placement.scale.x,
      turn(q.x * y - q.w * z, 1.0f - (q.x * x + q.z * z), q.y * z + q.w * x) * placement.scale.y,
      turn(q.x * z + q.w * y, q.y * z - q.w * x, 1.0f - (q.x * x + q.y * y)) * placement.scale.z,
      turn(placement.position.x, placement.position.y, placement.position.z) + parent.world.origin};
  result.store(world);
  placement.visibleInTree = placement.visible && parent.visible;
  placement.stale = false;
}

}  // namespace marsh
