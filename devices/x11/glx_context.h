#pragma once

#include <marshlight/video/surface.h>

#include <memory>

#include "x11/window.h"

namespace marsh::x11 {

/// Throws Error with the cause, and then leaves the window fit for another driver.
std::unique_ptr<GlContext> createGlxContext(TopWindow& window, bool vsync);

}  // namespace marsh::x11
