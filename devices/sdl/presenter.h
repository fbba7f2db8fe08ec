#pragma once

#include <marshlight/video/surface.h>

#include "sdl/window.h"

namespace marsh::sdl {

std::unique_ptr<PixelPresenter> createPresenter(AppWindow& window);

}  // namespace marsh::sdl
