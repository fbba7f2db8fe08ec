#pragma once

#include <gtest/gtest.h>
#include <marshlight/core/logger.h>
#include <marshlight/video/video_driver.h>

#include <functional>
#include <map>
#include <string>

#include "core/job_pool.h"
#include "vulkan/api.h"
#include "vulkan/vulkan_backend.h"

namespace marsh::test {

/// Runs the Vulkan driver on the real loader, with some of its functions replaced. A warning in the log fails the test.
class PatchedVulkan : public testing::Test {
 public:
  PatchedVulkan();
  ~PatchedVulkan() override;

  /// With a window, the test must replace every function of the surface and swapchain.
  static std::unique_ptr<VulkanPlatform> makePlatform();
  std::unique_ptr<VideoDriver> open(Size size = {16, 16}, const VulkanOptions& options = {});

  /// Sends calls to `replacement(real, arguments...)`, for devices that are opened afterwards.
  template <class Pointer, class Replacement>
  void patch(const char* name, Replacement replacement) {
    Patch<Pointer, Replacement>::install(patches_[name], std::move(replacement));
  }

  bool hasWindow = false;
  int surfacesMade = 0;
  std::function<void(std::string_view)> onMessage = [](std::string_view message) { ADD_FAILURE() << message; };
  Logger logger{LogLevel::Warning, [this](LogLevel, std::string_view message) { onMessage(message); }};
  JobPool jobs{1};

  /// Loads a function of the last device that was opened, past any patch.
  static PFN_vkVoidFunction findReal(const char* name);

 private:
  struct Slot {
    PFN_vkVoidFunction replacement = nullptr;
    PFN_vkVoidFunction* real = nullptr;
  };

  template <class Pointer, class Tag>
  struct Patch;
  template <class Result, class... Arguments, class Tag>
  struct Patch<Result(VKAPI_PTR*)(Arguments...), Tag> {
    using Pointer = Result(VKAPI_PTR*)(Arguments...);
    static inline PFN_vkVoidFunction real = nullptr;
    static inline std::function<Result(Pointer, Arguments...)> body;

    static VKAPI_ATTR Result VKAPI_CALL call(Arguments... arguments) {
      return body(reinterpret_cast<Pointer>(real), arguments...);
    }
    static void install(Slot& slot, decltype(body) replacement) {
      body = std::move(replacement);
      slot = {reinterpret_cast<PFN_vkVoidFunction>(call), &real};
    }
  };

  friend class PatchedPlatform;
  static PFN_vkVoidFunction substitute(const char* name, PFN_vkVoidFunction real);

  std::map<std::string, Slot> patches_;
};

}  // namespace marsh::test

#define MARSHLIGHT_PATCH(name, ...) patch<PFN_##name>(#name, __VA_ARGS__)
#define MARSHLIGHT_REAL(name) reinterpret_cast<PFN_##name>(::marsh::test::PatchedVulkan::findReal(#name))
