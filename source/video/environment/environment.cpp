#include <algorithm>
#include <utility>

#include "core/fail.h"
#include "core/finite.h"
#include "video/environment/environment_data.h"
#include "video/environment/light_grid.h"

namespace marsh {
namespace {

EnvironmentMaps view(const EncodedMaps& maps) {
  return {maps.size, maps.texels, maps.scale};
}

}  // namespace

Ref<Environment> Environment::create(FloatImage panorama) {
  const Size size = panorama.size;
  if (size.isEmpty()) fail("Environment::create: the panorama is empty");
  if (size.getArea() != panorama.pixels.size()) {
    fail("Environment::create: the panorama has {} pixels for a size of {}x{}", panorama.pixels.size(), size.width,
         size.height);
  }
  const auto bad = std::ranges::find_if(panorama.pixels, [](const glm::vec3& pixel) {
    return !isFinite(pixel) || std::min({pixel.r, pixel.g, pixel.b}) < 0.0f;
  });
  if (bad != panorama.pixels.end()) {
    const auto index = bad - panorama.pixels.begin();
    fail("Environment::create: pixel ({}, {}) is negative or not finite", index % size.width, index / size.width);
  }
  return {new Environment(std::move(panorama))};
}

Environment::Environment(FloatImage panorama) : data_(new EnvironmentData{std::move(panorama)}) {
  data_->meanRadiance = static_cast<float>(findMeanRadiance(data_->panorama));
}

Environment::~Environment() = default;

const EnvironmentLighting& EnvironmentData::getLighting(const Environment& environment, JobPool& jobs) {
  EnvironmentData& data = *environment.data_;
  std::call_once(data.lightingMade, [&] {
    data.lightingTexels = prefilterEnvironment(data.panorama, data.meanRadiance, jobs);
    data.lighting.maps = view(data.lightingTexels);
  });
  return data.lighting;
}

const EnvironmentMaps& EnvironmentData::getBackdrop(const Environment& environment, JobPool& jobs) {
  EnvironmentData& data = *environment.data_;
  std::call_once(data.backdropMade, [&] {
    data.backdropTexels = makeBackdrop(data.panorama, data.meanRadiance, jobs);
    data.backdrop = view(data.backdropTexels);
  });
  return data.backdrop;
}

}  // namespace marsh
