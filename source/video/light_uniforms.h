#pragma once

#include <marshlight/video/view.h>

#include <span>

#include "shaders/interface.h"

namespace marsh {

/// Writes `lights` into `uniforms`, whose camera and exposure are set. Lights that are dark or not finite are skipped.
/// Returns false if the rest do not all fit; then those that matter most to the view are kept.
bool writeLights(std::span<const Light> lights, shaders::ViewUniforms& uniforms);

}  // namespace marsh
