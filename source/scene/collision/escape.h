#pragma once

#include "scene/collision/surroundings.h"

// Each of these returns the new centre of an embedded ellipsoid, or `center` if it is free or there is no way out.

namespace marsh::collision {

/// Takes a centre that is inside a closed, single-sided mesh out of it, in any direction but down.
glm::dvec3 leaveSolids(Surroundings& surroundings, const glm::dvec3& center, const glm::dvec3& up);

/// Moves the ellipsoid clear of the triangles that cut it, without taking its centre through the front of any.
glm::dvec3 leaveTriangles(Surroundings& surroundings, const glm::dvec3& center);

}  // namespace marsh::collision
