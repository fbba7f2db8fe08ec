#pragma once

#ifndef _WIN32
#include "device/scoped_variable.h"
#endif

namespace marsh::test {

/// Vulkan devices that are opened while this lives run as users have them, with no layers.
class [[maybe_unused]] Unvalidated {
#ifndef _WIN32
  ScopedVariable layers_{"VK_INSTANCE_LAYERS", nullptr};
#endif
};

}  // namespace marsh::test
