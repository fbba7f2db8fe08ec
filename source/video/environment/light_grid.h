#pragma once

#include <marshlight/assets/float_image.h>

#include <vector>

namespace marsh {

class JobPool;

/// The light of a panorama, in cells that are laid out as its pixels are. A cell holds radiance times solid angle, and
/// then the solid angle, so that cells of any size can be added up.
struct LightGrid {
  Size size{};
  std::vector<glm::vec4> cells{};
};

/// The height and the radius of the circle of directions that a row of a panorama is centred on.
glm::vec2 getLatitude(int row, int rows);
/// For each column of a panorama, its x and z on the equator.
std::vector<glm::vec2> tabulateLongitudes(int columns);
/// The direction of each pixel of a panorama.
std::vector<glm::vec3> tabulateDirections(Size size);

/// The mean radiance of the brightest channel, over the sphere.
double findMeanRadiance(const FloatImage& panorama);

// Both calls keep all of the light, and the place of its centre.

/// Resamples a panorama of any size, and multiplies its radiance by `factor`.
LightGrid gatherLight(const FloatImage& panorama, float factor, Size size, JobPool& jobs);
/// `size` is no larger than the grid's.
LightGrid shrink(const LightGrid& grid, Size size, JobPool& jobs);

}  // namespace marsh
