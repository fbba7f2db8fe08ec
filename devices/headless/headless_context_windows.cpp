#include "common/wgl_context.h"
#include "headless/headless_context.h"

namespace marsh {

std::unique_ptr<GlContext> createHeadlessContext() {
  return win32::createWglContext(nullptr, false);
}

}  // namespace marsh
