// Linked into every test program. It asks the Vulkan loader for the validation layers, which no user gets unasked.

#include <cstdlib>

#ifndef _WIN32
namespace {

[[gnu::constructor]] void enableVulkanValidation() {
  setenv("VK_INSTANCE_LAYERS", "VK_LAYER_KHRONOS_validation", 0);
  // Synchronization validation leaks in version 1.3.239, so it is left to the builds that have no LeakSanitizer.
#ifndef __SANITIZE_ADDRESS__
  setenv("VK_LAYER_ENABLES",
         "VK_VALIDATION_FEATURE_ENABLE_SYNCHRONIZATION_VALIDATION_EXT:"
         "VALIDATION_CHECK_ENABLE_SYNCHRONIZATION_VALIDATION_QUEUE_SUBMIT",
         0);
#endif
}

}  // namespace
#endif
