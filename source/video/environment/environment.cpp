#include <glm/common.hpp>

#include <algorithm>
#include <numbers>
#include <utility>

#include "core/fail.h"
#include "core/finite.h"
#include "core/job_pool.h"
#include "video/baked_lighting.h"
#include "video/environment/environment_data.h"
#include "video/environment/prefilter.h"
#include "video/octahedral.h"

namespace marsh {
namespace {

constexpr float kBrightestBackdrop = 64.0f;
constexpr int kLargestBackdrop = 4096;

glm::vec3 readPanorama(const FloatImage& panorama, const glm::vec3& direction) {
  const auto [width, height] = panorama.size;
  const glm::vec2 place(std::atan2(direction.z, direction.x) * (0.5f * std::numbers::inv_pi_v<float>)+0.5f,
                        std::acos(std::clamp(direction.y, -1.0f, 1.0f)) * std::numbers::inv_pi_v<float>);
  const glm::vec2 exact = place * glm::vec2(width, height) - 0.5f;
  const glm::ivec2 corner(glm::floor(exact));
  const glm::vec2 weight = exact - glm::vec2(corner);
  const auto readRow = [&](int y) {
    const glm::vec3* row = panorama.pixels.data() + std::ptrdiff_t{std::clamp(y, 0, height - 1)} * width;
    return glm::mix(row[(corner.x + width) % width], row[(corner.x + 1) % width], weight.x);
  };
  return glm::mix(readRow(corner.y), readRow(corner.y + 1), weight.y);
}

void encodeTexel(const glm::vec3& radiance, float scale, char16_t* texel) {
  const glm::vec4 words(glm::sqrt(glm::min(radiance / scale, 1.0f)) * 65535.0f + 0.5f, 65535.0f);
  for (int channel = 0; channel < 4; ++channel) texel[channel] = static_cast<char16_t>(words[channel]);
}

float findBrightest(std::span<const glm::vec3> texels) {
  float brightest = 1e-20f;
  for (const glm::vec3& texel : texels) brightest = std::max({brightest, texel.r, texel.g, texel.b});
  return brightest;
}

}  // namespace

Ref<Environment> Environment::create(FloatImage panorama) {
  const Size size = panorama.size;
  if (size.isEmpty() || size.getArea() != panorama.pixels.size()) {
    fail("Environment::create: the panorama has {} pixels for a size of {}x{}", panorama.pixels.size(), size.width,
         size.height);
  }
  for (const glm::vec3& pixel : panorama.pixels) {
    if (!isFinite(pixel) || std::min({pixel.r, pixel.g, pixel.b}) < 0.0f) {
      fail("Environment::create: pixel {} is negative or not finite", &pixel - panorama.pixels.data());
    }
  }
  return {new Environment(std::move(panorama))};
}

Environment::Environment(FloatImage panorama) : data_(new EnvironmentData{std::move(panorama)}) {}

Environment::~Environment() = default;

const EnvironmentLighting& EnvironmentData::getLighting(const Environment& environment, JobPool& /*jobs*/) {
  EnvironmentData& data = *environment.data_;
  std::call_once(data.lightingMade, [&] {
    const PrefilteredEnvironment light =
        prefilterEnvironment([&](const glm::vec3& direction) { return readPanorama(data.panorama, direction); });
    const float scale = findBrightest(light.radiance);
    data.lightingTexels.resize(4 * light.radiance.size());
    for (std::size_t index = 0; index < light.radiance.size(); ++index) {
      encodeTexel(light.radiance[index], scale, &data.lightingTexels[4 * index]);
    }
    data.lighting.maps = {kEnvironmentSize, data.lightingTexels, scale};
    std::ranges::transform(light.irradiance, data.lighting.irradiance.begin(),
                           [](const glm::vec3& term) { return std::array{term.r, term.g, term.b}; });
  });
  return data.lighting;
}

const EnvironmentMaps& EnvironmentData::getBackdrop(const Environment& environment, JobPool& jobs) {
  EnvironmentData& data = *environment.data_;
  std::call_once(data.backdropMade, [&] {
    const int side = std::clamp(data.panorama.size.width, shaders::kEnvironmentSide, kLargestBackdrop);
    const float scale = std::min(findBrightest(data.panorama.pixels), kBrightestBackdrop);
    const auto count = static_cast<std::size_t>(side);
    data.backdropTexels.resize(4 * count * count);
    jobs.forEach(count, [&](std::size_t y, int /*thread*/) {
      for (std::size_t x = 0; x < count; ++x) {
        const glm::vec3 point = toOctahedron(glm::vec2(x, y) * (2.0f / static_cast<float>(side - 1)) - 1.0f);
        encodeTexel(readPanorama(data.panorama, glm::normalize(point)), scale,
                    &data.backdropTexels[4 * (y * count + x)]);
      }
    });
    data.backdrop = {{side, side}, data.backdropTexels, scale};
  });
  return data.backdrop;
}

}  // namespace marsh
