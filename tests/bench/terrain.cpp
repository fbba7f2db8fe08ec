#include "bench/terrain.h"

#include <algorithm>
#include <cmath>

namespace marsh::bench {

Terrain makeTerrain(const Settings& settings) {
  constexpr std::size_t kFrames = 256;
  const auto cells = static_cast<std::uint32_t>(std::max(2.0, 500.0 * std::sqrt(settings.scale)));
  const auto side = static_cast<float>(cells);
  std::mt19937 random(settings.seed);
  std::uniform_real_distribution<float> unit;

  Terrain terrain;
  for (std::uint32_t row = 0; row <= cells; ++row) {
    for (std::uint32_t column = 0; column <= cells; ++column) {
      const glm::vec2 at(column, row);
      const float height = 14.0f * std::sin(0.031f * at.x) * std::cos(0.023f * at.y) +
                           4.0f * std::sin(0.11f * at.x + 0.17f * at.y) + 0.5f * unit(random);
      terrain.mesh.positions.emplace_back(at.x, height, at.y);
      if (row == cells || column == cells) continue;
      const std::uint32_t vertex = row * (cells + 1) + column;
      const std::uint32_t next = vertex + cells + 1;
      terrain.mesh.indices.insert(terrain.mesh.indices.end(), {vertex, next, vertex + 1, vertex + 1, next, next + 1});
    }
  }
  for (std::size_t ray = 0; ray < kFrames * Terrain::kRaysPerFrame; ++ray) {
    terrain.rays.push_back(
        {{side * unit(random), 100.0f, side * unit(random)}, {side * unit(random), -20.0f, side * unit(random)}});
  }
  return terrain;
}

}  // namespace marsh::bench
