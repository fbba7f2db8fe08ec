#include "headless/headless_device.h"

#include "headless/egl_context.h"

namespace marsh {

std::unique_ptr<GlContext> HeadlessDevice::createGlContext() {
  return createEglContext();
}

bool HeadlessDevice::waitForPlatformEvents(double timeoutSeconds) {
  sleep(timeoutSeconds);
  return false;
}

}  // namespace marsh
