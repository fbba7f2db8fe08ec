#pragma once

#include <marshlight/video/surface.h>

#include <memory>

namespace marsh {

/// A context with no display and no surface, on a GPU if there is one. Throws Error with the cause.
std::unique_ptr<GlContext> createEglContext();

}  // namespace marsh
