#include "video/environment/prefilter.h"

#include <marshlight/assets/image.h>

#include <glm/common.hpp>

#include <algorithm>
#include <array>
#include <limits>

#include "shaders/interface.h"
#include "video/environment/lobe_blur.h"
#include "video/environment/mirror_map.h"
#include "video/environment/octahedral_map.h"

namespace marsh {
namespace {

constexpr int kSide = shaders::kEnvironmentSide;
constexpr int kLevels = shaders::kEnvironmentLevels;
constexpr int kMaxBackdropSide = 4096;

/// The brightest texel, in means. With square roots in 15 bits, that leaves 500 steps for the light below the mean.
constexpr float kCeiling = 4096.0f;
/// A backdrop lights nothing, so it is simply cut off, well above white.
constexpr float kBackdropCeiling = 256.0f;
/// Light is measured in means, as far as these allow, which keeps the sums within a float.
constexpr float kSmallestUnit = 1e-30f;
constexpr float kLargestUnit = 1e20f;

float getPeak(const glm::vec3& radiance) {
  return std::max({radiance.r, radiance.g, radiance.b});
}

float toScale(float peak, float unit) {
  return std::min(peak * unit, std::numeric_limits<float>::max());
}

std::array<float, 4> getCatmullRomWeights(float t) {
  const float rest = 1.0f - t;
  const float before = -0.5f * t * rest * rest;
  const float after = -0.5f * t * t * rest;
  return {before, rest - 2.0f * before + after, t - 2.0f * after + before, after};
}

/// A cubic, since a linear filter would widen the lobe. The width is a power of two.
glm::vec3 sampleCubic(const FloatImage& panorama, const glm::vec2& place) {
  const auto [width, height] = panorama.size;
  const glm::ivec2 corner = glm::ivec2(place + 1.0f) - 1;
  const std::array across = getCatmullRomWeights(place.x - static_cast<float>(corner.x));
  const std::array down = getCatmullRomWeights(place.y - static_cast<float>(corner.y));
  glm::vec3 sum(0.0f);
  glm::vec3 darkest(std::numeric_limits<float>::max());
  for (int y = 0; y < 4; ++y) {
    // Past a pole, the rows come back down on its far side.
    const int wanted = corner.y - 1 + y;
    const int row = std::min(std::max(wanted, -1 - wanted), 2 * height - 1 - wanted);
    const int first = corner.x - 1 + (row == wanted ? width : width / 2);
    const glm::vec3* const pixels = &panorama.pixels[row * width];
    const auto at = [&](int x) { return pixels[(first + x) & (width - 1)]; };
    sum += (at(0) * across[0] + at(1) * across[1] + at(2) * across[2] + at(3) * across[3]) * down[y];
    if (y == 1 || y == 2) darkest = glm::min(darkest, glm::min(at(1), at(2)));
  }
  // Where a sun's light ends, a cubic dips below the shade.
  return glm::max(sum, darkest);
}

glm::vec3 sampleLinear(const FloatImage& panorama, const glm::vec2& place) {
  const auto [width, height] = panorama.size;
  const glm::ivec2 corner = glm::ivec2(place + 1.0f) - 1;
  // Rounding may put the corner a hair past the place, and beside a sun a negative share would be negative light.
  const glm::vec2 share = glm::max(place - glm::vec2(corner), 0.0f);
  const int left = corner.x < 0 ? width - 1 : corner.x;
  const int right = left + 1 == width ? 0 : left + 1;
  const auto readRow = [&](int row) {
    const glm::vec3* const pixels = &panorama.pixels[static_cast<std::size_t>(row) * panorama.size.width];
    return glm::mix(pixels[left], pixels[right], share.x);
  };
  return glm::mix(readRow(std::max(corner.y, 0)), readRow(std::min(corner.y + 1, height - 1)), share.y);
}

}  // namespace

EncodedMaps prefilterEnvironment(const FloatImage& panorama, float mean, JobPool& jobs) {
  const float unit = std::clamp(mean, kSmallestUnit, kLargestUnit);
  const LightGrid fine = gatherLight(panorama, 1.0f / unit, {8 * kSide, 4 * kSide}, jobs);
  std::vector<glm::vec3> radiance = makeMirrorMap(fine, kCeiling * std::max(mean / unit, 1.0f), jobs);
  radiance.resize(std::size_t{kSide} * kSide * kLevels);

  // Cells only have to be small beside the lobe, which widens with the square of the roughness.
  LightGrid grid = shrink(fine, {2 * kSide, kSide}, jobs);
  for (int level = 1; level < kLevels; ++level) {
    if (level == 2) grid = shrink(grid, {kSide, kSide / 2}, jobs);
    const FloatImage blurred = blurWithLobe(grid, static_cast<float>(level) / (kLevels - 1), jobs);
    glm::vec3* const map = &radiance[level * kSide * kSide];
    forEachTexel(kSide, blurred.size, jobs,
                 [&](std::size_t index, const glm::vec2& place) { map[index] = sampleCubic(blurred, place); });
  }

  float peak = 1.0f;
  for (const glm::vec3& texel : radiance) peak = std::max(peak, getPeak(texel));
  EncodedMaps maps{{kSide, kSide * kLevels}, std::vector<char16_t>(radiance.size() * 4), toScale(peak, unit)};
  for (std::size_t index = 0; index < radiance.size(); ++index) {
    encodeTexel(radiance[index] / peak, &maps.texels[index * 4]);
  }
  return maps;
}

EncodedMaps makeBackdrop(const FloatImage& panorama, float mean, JobPool& jobs) {
  // With a side of three quarters of the panorama's width, no texel is larger than a pixel on its equator. A small
  // panorama is seen enlarged, and needs twice that to hide the grain of the map.
  const int detail = std::max(panorama.size.width, 2 * panorama.size.height);
  const int enough = std::min(detail, kMaxImageSide) * 3 / 8 * 2;
  const int side = std::min(std::max(enough, std::clamp(2 * enough, kSide, kMaxBackdropSide / 2)), kMaxBackdropSide);
  EncodedMaps maps{{side, side}, {}, toScale(kBackdropCeiling, std::max(mean, kSmallestUnit))};
  maps.texels.resize(maps.size.getArea() * 4);
  forEachTexel(side, panorama.size, jobs, [&](std::size_t index, const glm::vec2& place) {
    const glm::vec3 radiance = sampleLinear(panorama, place);
    encodeTexel(radiance / std::max(getPeak(radiance), maps.scale), &maps.texels[index * 4]);
  });
  return maps;
}

}  // namespace marsh
