#pragma once

#include "bench/scenes.h"

namespace marsh::bench {

/// Hills, and rays from random points above them to random points beneath them.
struct Terrain {
  struct Segment {
    glm::vec3 from, to;
  };

  static constexpr std::size_t kRaysPerFrame = 200;

  /// Each frame has its own, until they run out.
  [[nodiscard]] std::span<const Segment> raysAt(int frame) const {
    return std::span(rays).subspan(static_cast<std::size_t>(frame) % (rays.size() / kRaysPerFrame) * kRaysPerFrame,
                                   kRaysPerFrame);
  }

  /// Positions and indices alone.
  MeshData mesh{};
  std::vector<Segment> rays{};
};

Terrain makeTerrain(const Settings& settings);

}  // namespace marsh::bench
