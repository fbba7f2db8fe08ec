#pragma once

#include <optional>

#include "vulkan/frames.h"

namespace marsh::vulkan {

/// Copies the screen to the window, and follows the window's changes.
class Swapchain {
 public:
  /// Throws Error if the window cannot take the screen. It leaves the window alone until the first frame.
  Swapchain(Instance& instance, Gpu& gpu, Frames& frames, bool vsync);

  /// What ImageDescription::blitFormat must be for the screen, so that its sRGB bytes reach the window as they are.
  [[nodiscard]] VkFormat getScreenBlitFormat() const;
  /// Submits the open commands, and shows `screen` after them unless the window has no area or has gone.
  void present(GpuImage& screen);

 private:
  struct Slot {
    VkImage image = VK_NULL_HANDLE;
    /// One for each image, since only acquiring an image again shows that its presentation is over.
    Owned<VkSemaphore> drawn;
  };

  void chooseFormat();
  Owned<VkSemaphore> makeSemaphore();
  /// Empty if the surface is lost.
  std::optional<VkSurfaceCapabilitiesKHR> getCapabilities();
  bool rebuild();
  std::optional<std::uint32_t> acquire(VkSemaphore acquired);
  void recordCopy(GpuImage& screen, VkImage image);
  /// Notes what `result` says about the window, and throws for other errors.
  bool succeeded(VkResult result, std::string_view action);
  void answerSuboptimal();

  Instance& instance_;
  Gpu& gpu_;
  Frames& frames_;
  VkSurfaceFormatKHR format_{};
  VkPresentModeKHR mode_ = VK_PRESENT_MODE_FIFO_KHR;
  std::array<Owned<VkSemaphore>, kFramesInFlight> acquired_;
  std::vector<Slot> slots_;
  Owned<VkSwapchainKHR> swapchain_;
  VkExtent2D extent_{};
  Size screenSize_;
  bool isStale_ = true;
  bool isSurfaceLost_ = false;
  bool wasSuboptimal_ = false;
};

}  // namespace marsh::vulkan
