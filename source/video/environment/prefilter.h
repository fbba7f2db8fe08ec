#pragma once

#include <marshlight/core/geometry.h>

#include <array>
#include <functional>
#include <vector>

namespace marsh {

/// The light that arrives from a unit direction.
using RadianceFunction = std::function<glm::vec3(const glm::vec3& direction)>;

/// An environment as shaders/interface.h lays it out.
struct PrefilteredEnvironment {
  /// The column of octahedral maps, row by row.
  std::vector<glm::vec3> radiance;
  std::array<glm::vec3, 9> irradiance{};
};

/// Convolves `radiance` with the GGX lobe of each level, and with the cosine. The sums run over the whole sphere
/// rather than over random samples, so a small bright light leaves no noise.
PrefilteredEnvironment prefilterEnvironment(const RadianceFunction& radiance);

}  // namespace marsh
