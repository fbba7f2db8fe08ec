#pragma once

#include <marshlight/video/environment.h>

#include <array>
#include <mutex>
#include <span>

#include "video/environment/prefilter.h"

namespace marsh {

/// Octahedral maps as shaders/interface.h lays them out.
struct EnvironmentMaps {
  Size size{};
  /// RGBA words, which hold square roots.
  std::span<const char16_t> texels{};
  /// The radiance of a texel at full scale.
  float scale = 0.0f;
};

/// The light of an environment, in the form that shaders read.
struct EnvironmentLighting {
  /// One for each roughness.
  EnvironmentMaps maps{};
  /// All zero for a panorama, whose roughest map serves in its place.
  std::array<std::array<float, 3>, 9> irradiance{};
};

/// What drivers need of an Environment. Each part is made on first use, and lasts as long as the environment.
struct EnvironmentData {
  static const EnvironmentLighting& getLighting(const Environment& environment, JobPool& jobs);
  /// One large map to look at, with the range that a display can show.
  static const EnvironmentMaps& getBackdrop(const Environment& environment, JobPool& jobs);
  static const FloatImage& getPanorama(const Environment& environment) { return environment.data_->panorama; }

  FloatImage panorama;
  float meanRadiance = 0.0f;
  std::once_flag lightingMade{};
  EncodedMaps lightingTexels{};
  EnvironmentLighting lighting{};
  std::once_flag backdropMade{};
  EncodedMaps backdropTexels{};
  EnvironmentMaps backdrop{};
};

}  // namespace marsh
