#pragma once

#include "video/environment/light_grid.h"

namespace marsh {

/// For the direction of each cell, the mean radiance under the GGX lobe of a surface that faces there and is seen from
/// there. The sums run over every cell rather than over random samples, so a small bright light leaves no noise. The
/// grid's sides are powers of two, and its cells are small beside the lobe.
FloatImage blurWithLobe(const LightGrid& grid, float roughness, JobPool& jobs);

}  // namespace marsh
