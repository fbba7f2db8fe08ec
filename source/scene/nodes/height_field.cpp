#include "scene/nodes/height_field.h"

#include <algorithm>

#include "scene/nodes/node_checks.h"

namespace marsh {
namespace {

constexpr int kMaxSmoothing = 100;

void check(const HeightMap& map, const TerrainOptions& options) {
  const auto [width, height] = map.size;
  if (std::min(width, height) < 2 || std::max(width, height) > kMaxTerrainSide) {
    fail("TerrainNode: the map is {}x{}, but its sides must be from 2 to {}", width, height, kMaxTerrainSide);
  }
  if (map.heights.size() != map.size.getArea()) {
    fail("TerrainNode: {} heights for a map of {}x{}", map.heights.size(), width, height);
  }
  for (const float spacing : {options.spacing.x, options.spacing.y}) {
    checkPositive("TerrainNode: the spacing", spacing);
    checkFiniteNumber("TerrainNode: the spacing times the samples", spacing * kMaxTerrainSide);
  }
  checkFiniteNumber("TerrainNode: the height scale", options.heightScale);
  if (options.smoothing < 0 || options.smoothing > kMaxSmoothing) {
    fail("TerrainNode: the smoothing must be from 0 to {}, not {}", kMaxSmoothing, options.smoothing);
  }
}

float blur(float before, float middle, float after) {
  return before * 0.25f + middle * 0.5f + after * 0.25f;
}

}  // namespace

HeightMap HeightMap::fromImage(const Image& image) {
  HeightMap map{image.getSize(), std::vector<float>(image.getPixels().size())};
  std::ranges::transform(image.getPixels(), map.heights.begin(),
                         [](Color color) { return static_cast<float>(color.r + color.g + color.b) / 765.0f; });
  return map;
}

HeightField::HeightField(HeightMap map, const TerrainOptions& options) : spacing_(options.spacing) {
  check(map, options);
  last_ = {map.size.width - 1, map.size.height - 1};
  heights_ = std::move(map.heights);
  for (float& height : heights_) {
    height *= options.heightScale;
    if (!std::isfinite(height)) [[unlikely]] {
      const auto index = &height - heights_.data();
      fail("TerrainNode: the height in column {} of row {} is not finite", index % map.size.width,
           index / map.size.width);
    }
  }
  for (int pass = 0; pass < options.smoothing; ++pass) smooth();
}

// An edge is blurred only along itself, so that a slope stays a slope and two terrains that meet still do.
void HeightField::smooth() {
  const std::size_t width = last_.x + 1;
  const auto getRow = [&](int row) { return std::span(heights_).subspan(row * width, width); };
  for (int row = 0; row <= last_.y; ++row) {
    const std::span line = getRow(row);
    float before = line[0];
    for (int x = 1; x < last_.x; ++x) before = std::exchange(line[x], blur(before, line[x], line[x + 1]));
  }
  std::vector<float> above(getRow(0).begin(), getRow(0).end());
  for (int row = 1; row < last_.y; ++row) {
    const std::span line = getRow(row);
    const std::span below = getRow(row + 1);
    for (std::size_t x = 0; x < width; ++x) above[x] = std::exchange(line[x], blur(above[x], line[x], below[x]));
  }
}

glm::vec3 HeightField::getNormal(glm::ivec2 sample) const {
  const glm::ivec2 low = glm::max(sample - 1, 0);
  const glm::ivec2 high = glm::min(sample + 1, last_);
  const glm::vec2 rise(getHeight({high.x, sample.y}) - getHeight({low.x, sample.y}),
                       getHeight({sample.x, high.y}) - getHeight({sample.x, low.y}));
  const glm::vec2 slope = rise / (glm::vec2(high - low) * spacing_);
  return glm::normalize(glm::vec3(-slope.x, 1.0f, -slope.y));
}

}  // namespace marsh
