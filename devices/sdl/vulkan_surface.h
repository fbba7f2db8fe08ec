#pragma once

#include <marshlight/video/surface.h>

#include "sdl/window.h"

namespace marsh::sdl {

std::unique_ptr<VulkanPlatform> createVulkanPlatform(AppWindow& window);

}  // namespace marsh::sdl
