#pragma once

#include <marshlight/video/surface.h>

#include <memory>

#include "x11/window.h"

namespace marsh::x11 {

/// Presents through shared memory where the server can reach it, and through the socket where not.
std::unique_ptr<PixelPresenter> createPresenter(TopWindow& window, Logger& logger);

}  // namespace marsh::x11
