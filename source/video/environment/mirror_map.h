#pragma once

#include "video/environment/light_grid.h"

namespace marsh {

/// The octahedral map for roughness 0, from a grid that is several times finer. A light that would take a texel above
/// `ceiling` is widened until it does not, and keeps its energy.
std::vector<glm::vec3> makeMirrorMap(const LightGrid& grid, float ceiling, JobPool& jobs);

}  // namespace marsh
