#include "headless/headless_device.h"

#include "common/vulkan_loader.h"
#include "headless/headless_context.h"

namespace marsh {

std::unique_ptr<GlContext> HeadlessDevice::createGlContext() {
  return createHeadlessContext();
}

std::unique_ptr<VulkanPlatform> HeadlessDevice::createVulkanPlatform() {
  return std::make_unique<VulkanLoader>();
}

bool HeadlessDevice::waitForPlatformEvents(double timeoutSeconds) {
  sleep(timeoutSeconds);
  return false;
}

}  // namespace marsh
