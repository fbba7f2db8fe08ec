#pragma once

#include <marshlight/core/geometry.h>

#include <algorithm>
#include <cmath>
#include <numbers>

#include "core/job_pool.h"

namespace marsh {

/// Calls `visit(index, place)` for each texel of an octahedral map with an even `side`, from any of the threads.
/// `place` is where its direction lies in a panorama of `size`, in pixels from the centre of the first.
template <class Visit>
void forEachTexel(int side, Size size, JobPool& jobs, const Visit& visit) {
  // A row of the map crosses many of the panorama's, so only squares of it stay in the cache.
  constexpr int kTile = 32;
  const int half = side / 2;
  const int tiles = (half + kTile - 1) / kTile;
  const auto width = static_cast<float>(size.width);
  const glm::vec2 perRadian = glm::vec2(width / 2.0f, size.height) * std::numbers::inv_pi_v<float>;
  jobs.forEach(static_cast<std::size_t>(tiles) * tiles, [&](std::size_t tile, int) {
    const int left = static_cast<int>(tile) % tiles * kTile;
    const int top = static_cast<int>(tile) / tiles * kTile;
    for (int y = top; y < std::min(top + kTile, half); ++y) {
      for (int x = left; x < std::min(left + kTile, half); ++x) {
        // The angles are found once for the four quarters. Whole numbers keep the mirrored edges exactly alike.
        const int up = side - 3 - 2 * (x + y);
        const glm::vec2 level(2 * x + 1 + std::min(up, 0), 2 * y + 1 + std::min(up, 0));
        const float radius = std::sqrt(level.x * level.x + level.y * level.y);
        const float across = std::atan2(level.y, level.x) * perRadian.x;
        const float down = std::atan2(radius, static_cast<float>(up)) * perRadian.y - 0.5f;
        const auto at = [&](int column, int row) { return static_cast<std::size_t>(row) * side + column; };
        visit(at(half + x, half + y), glm::vec2(width / 2.0f + across - 0.5f, down));
        visit(at(half + x, half - 1 - y), glm::vec2(width / 2.0f - across - 0.5f, down));
        visit(at(half - 1 - x, half + y), glm::vec2(width - across - 0.5f, down));
        visit(at(half - 1 - x, half - 1 - y), glm::vec2(across - 0.5f, down));
      }
    }
  });
}

/// Stores radiance from 0 to 1 as the RGBA words of a map.
inline void encodeTexel(const glm::vec3& radiance, char16_t* words) {
  for (int channel = 0; channel < 3; ++channel) {
    // NOLINTNEXTLINE(bugprone-incorrect-roundings): it is never negative, and lround is slow.
    words[channel] = static_cast<char16_t>(std::sqrt(std::min(1.0f, radiance[channel])) * 65535.0f + 0.5f);
  }
  words[3] = 0xffff;
}

}  // namespace marsh
