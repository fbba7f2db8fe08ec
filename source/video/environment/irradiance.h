#pragma once

#include <array>

#include "video/environment/light_grid.h"

namespace marsh {

/// The polynomial of shaders/interface.h. It is cheaper to evaluate than a map, but suits only soft light: around a sun
/// it rings.
std::array<glm::vec3, 9> fitIrradiance(const LightGrid& grid);

}  // namespace marsh
