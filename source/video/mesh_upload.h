#pragma once

#include "video/backend.h"

namespace marsh {

/// Interleaves the attributes that `data` has, position first, and hands them to `backend`. `data` is not empty.
GeometryHandle uploadMesh(Backend& backend, const MeshData& data);

}  // namespace marsh
