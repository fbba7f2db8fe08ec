#pragma once

#include <marshlight/video/surface.h>

#include <memory>

#include "common/windows_api.h"

namespace marsh::win32 {

std::unique_ptr<PixelPresenter> createPresenter(HWND window);
/// Throws Error if no Vulkan loader is installed.
std::unique_ptr<VulkanPlatform> createVulkanPlatform(HWND window);

}  // namespace marsh::win32
