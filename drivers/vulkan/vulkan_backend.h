#pragma once

#include <marshlight/video/surface.h>

#include <memory>

#include "video/backend.h"

namespace marsh {

class Logger;

struct VulkanOptions {
  bool vsync = true;
  /// Refuses devices that draw on the CPU.
  bool gpuOnly = false;
};

/// Throws Error with the cause, and then leaves the window fit for another driver.
std::unique_ptr<Backend> createVulkanBackend(std::unique_ptr<VulkanPlatform> platform, Logger& logger,
                                             const VulkanOptions& options);

}  // namespace marsh
