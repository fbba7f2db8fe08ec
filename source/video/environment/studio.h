#pragma once

#include <marshlight/core/geometry.h>

namespace marsh {

/// The light that arrives from `direction` in the built-in studio: a grey room with soft boxes on all sides.
glm::vec3 studioRadiance(const glm::vec3& direction);

}  // namespace marsh
