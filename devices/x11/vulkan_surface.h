#pragma once

#include <marshlight/video/surface.h>

#include <memory>

#include "x11/window.h"

namespace marsh::x11 {

/// Throws Error if no Vulkan loader is installed.
std::unique_ptr<VulkanPlatform> createVulkanPlatform(TopWindow& window);

}  // namespace marsh::x11
