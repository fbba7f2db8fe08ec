#pragma once

#include <marshlight/video/surface.h>

#include <memory>

namespace marsh {

/// A context that needs no window on show, on a GPU if there is one. Throws Error with the cause.
std::unique_ptr<GlContext> createHeadlessContext();

}  // namespace marsh
