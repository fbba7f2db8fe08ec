#pragma once

#include <marshlight/core/geometry.h>

#include <vector>

namespace marsh {

/// The table of shaders/interface.h for the BRDF of pbr.frag, row by row. Blue is 0.
std::vector<glm::vec3> tabulateSpecularAlbedo();

}  // namespace marsh
