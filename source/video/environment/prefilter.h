#pragma once

#include <marshlight/assets/float_image.h>

#include <vector>

namespace marsh {

class JobPool;

/// Octahedral maps as shaders/interface.h lays them out.
struct EncodedMaps {
  Size size{};
  /// RGBA words, which hold square roots.
  std::vector<char16_t> texels{};
  /// The radiance of a texel at full scale.
  float scale = 0.0f;
};

// `mean` is the panorama's `findMeanRadiance`. The results are the same for any number of threads.

/// Convolves a panorama with the GGX lobe of each level. The last lobe is the cosine, so that map is the irradiance.
EncodedMaps prefilterEnvironment(const FloatImage& panorama, float mean, JobPool& jobs);
/// One large map to look at, with the range that a display can show.
EncodedMaps makeBackdrop(const FloatImage& panorama, float mean, JobPool& jobs);

}  // namespace marsh
