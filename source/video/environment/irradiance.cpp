#include "video/environment/irradiance.h"

#include <numbers>

namespace marsh {

// Up to the second band of the spherical harmonics, max(c, 0) is 3/32 + c/2 + 15/32 c^2. Here c is the dot product of
// the normal and d, multiplied out and gathered by the normal's terms.
std::array<glm::vec3, 9> fitIrradiance(const LightGrid& grid) {
  constexpr float kSquare = 15.0f / 32.0f;
  std::array<glm::vec3, 9> terms{};
  const std::vector<glm::vec3> directions = tabulateDirections(grid.size);
  for (std::size_t cell = 0; cell < directions.size(); ++cell) {
    const glm::vec3 d = directions[cell];
    const float across = (d.x * d.x + d.y * d.y) / 2.0f;
    const std::array factors = {3.0f / 32.0f + kSquare * across,
                                d.x / 2.0f,
                                d.y / 2.0f,
                                d.z / 2.0f,
                                2.0f * kSquare * d.x * d.y,
                                2.0f * kSquare * d.y * d.z,
                                2.0f * kSquare * d.z * d.x,
                                kSquare * (d.z * d.z - across),
                                kSquare * (d.x * d.x - d.y * d.y) / 2.0f};
    for (std::size_t term = 0; term < terms.size(); ++term) {
      terms[term] += glm::vec3(grid.cells[cell]) * (factors[term] * std::numbers::inv_pi_v<float>);
    }
  }
  return terms;
}

}  // namespace marsh
