#include "vulkan/swapchain.h"

#include <algorithm>

#include "core/fail.h"

namespace marsh::vulkan {
namespace {

/// A window that nobody sees may never give an image back. The program goes on without it.
constexpr std::uint64_t kAcquireNanoseconds = 1'000'000'000;
constexpr ImageUse kPresented{VK_IMAGE_LAYOUT_PRESENT_SRC_KHR, VK_PIPELINE_STAGE_BOTTOM_OF_PIPE_BIT};

/// Best first. Float formats are left out, since a window may take them for linear light.
constexpr std::array kFormats = {VK_FORMAT_B8G8R8A8_SRGB,
                                 VK_FORMAT_R8G8B8A8_SRGB,
                                 VK_FORMAT_B8G8R8A8_UNORM,
                                 VK_FORMAT_R8G8B8A8_UNORM,
                                 VK_FORMAT_A2R10G10B10_UNORM_PACK32,
                                 VK_FORMAT_A2B10G10R10_UNORM_PACK32,
                                 VK_FORMAT_R5G6B5_UNORM_PACK16};

VkExtent2D chooseExtent(const VkSurfaceCapabilitiesKHR& window, Size screen) {
  if (window.currentExtent.width != UINT32_MAX) return window.currentExtent;
  // As on Wayland, where the swapchain gives the window its size.
  const auto [width, height] = toExtent(screen);
  return {std::min(std::max(width, window.minImageExtent.width), window.maxImageExtent.width),
          std::min(std::max(height, window.minImageExtent.height), window.maxImageExtent.height)};
}

/// The bits that leave a picture as it is, opaque and unrotated, are the lowest.
template <class Bit>
Bit lowestBit(VkFlags flags) {
  return static_cast<Bit>(flags & (~flags + 1));
}

VkOffset3D farCorner(VkExtent2D extent) {
  return {static_cast<std::int32_t>(extent.width), static_cast<std::int32_t>(extent.height), 1};
}

}  // namespace

Swapchain::Swapchain(Instance& instance, Gpu& gpu, Frames& frames, bool vsync)
    : instance_(instance), gpu_(gpu), frames_(frames) {
  const auto window = getCapabilities();
  if (!window || !(window->supportedUsageFlags & VK_IMAGE_USAGE_TRANSFER_DST_BIT)) {
    fail("Vulkan cannot copy pictures to this window");
  }
  chooseFormat();
  if (!vsync) {
    const auto modes =
        enumerate<VkPresentModeKHR>("reach the window", instance.vkGetPhysicalDeviceSurfacePresentModesKHR,
                                    gpu.adapter.handle, instance.getSurface());
    for (const VkPresentModeKHR better : {VK_PRESENT_MODE_MAILBOX_KHR, VK_PRESENT_MODE_IMMEDIATE_KHR}) {
      if (std::ranges::count(modes, better) != 0) mode_ = better;
    }
  }
  for (Owned<VkSemaphore>& semaphore : acquired_) semaphore = makeSemaphore();
  // Now rather than at the first frame, so that Auto can still turn to another driver.
  if (rebuild()) screenSize_ = {static_cast<int>(extent_.width), static_cast<int>(extent_.height)};
}

VkFormat Swapchain::getScreenBlitFormat() const {
  const bool encodes = format_.format == VK_FORMAT_B8G8R8A8_SRGB || format_.format == VK_FORMAT_R8G8B8A8_SRGB;
  return encodes ? VK_FORMAT_UNDEFINED : VK_FORMAT_R8G8B8A8_UNORM;
}

void Swapchain::present(GpuImage& screen) {
  if (std::exchange(screenSize_, screen.size) != screen.size) isStale_ = true;
  frames_.record();
  VkSemaphore acquired = *acquired_[frames_.getSerial() % kFramesInFlight];
  const std::optional<std::uint32_t> index = acquire(acquired);
  if (!index) {
    frames_.submit();
    return;
  }
  const Slot& slot = slots_[*index];
  recordCopy(screen, slot.image);
  frames_.submit(acquired, *slot.drawn);

  const VkPresentInfoKHR info{.sType = VK_STRUCTURE_TYPE_PRESENT_INFO_KHR,
                              .waitSemaphoreCount = 1,
                              .pWaitSemaphores = &*slot.drawn,
                              .swapchainCount = 1,
                              .pSwapchains = &*swapchain_,
                              .pImageIndices = &*index};
  const VkResult result = gpu_.vkQueuePresentKHR(gpu_.presentQueue, &info);
  succeeded(result, "show a frame");
  if (result == VK_SUBOPTIMAL_KHR) answerSuboptimal();
  wasSuboptimal_ = result == VK_SUBOPTIMAL_KHR;
}

void Swapchain::chooseFormat() {
  const auto offers = enumerate<VkSurfaceFormatKHR>("reach the window", instance_.vkGetPhysicalDeviceSurfaceFormatsKHR,
                                                    gpu_.adapter.handle, instance_.getSurface());
  for (const VkFormat format : kFormats) {
    for (const VkSurfaceFormatKHR& offer : offers) {
      if (offer.format != format || offer.colorSpace != VK_COLOR_SPACE_SRGB_NONLINEAR_KHR) continue;
      if (!supports(instance_, gpu_.adapter.handle, format, VK_FORMAT_FEATURE_BLIT_DST_BIT)) continue;
      format_ = offer;
      return;
    }
  }
  fail("Vulkan offers no sRGB format for this window");
}

Owned<VkSemaphore> Swapchain::makeSemaphore() {
  const VkSemaphoreCreateInfo info{.sType = VK_STRUCTURE_TYPE_SEMAPHORE_CREATE_INFO};
  return gpu_.make(gpu_.vkCreateSemaphore, gpu_.vkDestroySemaphore, info, "make a semaphore");
}

std::optional<VkSurfaceCapabilitiesKHR> Swapchain::getCapabilities() {
  VkSurfaceCapabilitiesKHR window{};
  const VkResult result =
      instance_.vkGetPhysicalDeviceSurfaceCapabilitiesKHR(gpu_.adapter.handle, instance_.getSurface(), &window);
  if (!succeeded(result, "reach the window")) return std::nullopt;
  return window;
}

bool Swapchain::rebuild() {
  constexpr std::string_view kAction = "make a swapchain";
  gpu_.check(gpu_.vkDeviceWaitIdle(gpu_.device), kAction);
  if (std::exchange(isSurfaceLost_, false)) {
    swapchain_ = {};
    instance_.dropSurface();
  }
  const auto window = getCapabilities();
  if (!window) return false;
  extent_ = chooseExtent(*window, screenSize_);
  if (extent_.width == 0 || extent_.height == 0) return false;

  // The old one is spent even if no new one is made.
  const Owned<VkSwapchainKHR> old = std::move(swapchain_);
  const std::array families = {gpu_.adapter.graphicsFamily, gpu_.adapter.presentFamily};
  const VkSwapchainCreateInfoKHR info{
      .sType = VK_STRUCTURE_TYPE_SWAPCHAIN_CREATE_INFO_KHR,
      .surface = instance_.getSurface(),
      .minImageCount = std::min(std::max(window->minImageCount, 3U),
                                window->maxImageCount == 0 ? UINT32_MAX : window->maxImageCount),
      .imageFormat = format_.format,
      .imageColorSpace = format_.colorSpace,
      .imageExtent = extent_,
      .imageArrayLayers = 1,
      .imageUsage = VK_IMAGE_USAGE_TRANSFER_DST_BIT,
      .imageSharingMode = families[0] == families[1] ? VK_SHARING_MODE_EXCLUSIVE : VK_SHARING_MODE_CONCURRENT,
      .queueFamilyIndexCount = countOf(families),
      .pQueueFamilyIndices = families.data(),
      .preTransform = lowestBit<VkSurfaceTransformFlagBitsKHR>(window->supportedTransforms),
      .compositeAlpha = lowestBit<VkCompositeAlphaFlagBitsKHR>(window->supportedCompositeAlpha),
      .presentMode = mode_,
      .clipped = VK_TRUE,
      .oldSwapchain = *old};
  VkSwapchainKHR swapchain = VK_NULL_HANDLE;
  if (!succeeded(gpu_.vkCreateSwapchainKHR(gpu_.device, &info, nullptr, &swapchain), kAction)) return false;
  swapchain_ = {gpu_.device, swapchain, gpu_.vkDestroySwapchainKHR};
  slots_.clear();
  for (VkImage image : enumerate<VkImage>(kAction, gpu_.vkGetSwapchainImagesKHR, gpu_.device, swapchain)) {
    slots_.push_back({image, makeSemaphore()});
  }
  isStale_ = false;
  return true;
}

std::optional<std::uint32_t> Swapchain::acquire(VkSemaphore acquired) {
  // A program that draws only on demand needs this very frame, so one that is out of date gets a second try.
  for (int attempt = 0; attempt < 2 && instance_.hasWindow(); ++attempt) {
    if (isStale_ && !rebuild()) continue;
    std::uint32_t index = 0;
    const VkResult result =
        gpu_.vkAcquireNextImageKHR(gpu_.device, *swapchain_, kAcquireNanoseconds, acquired, VK_NULL_HANDLE, &index);
    if (result == VK_TIMEOUT || result == VK_NOT_READY) break;
    if (succeeded(result, "show a frame")) return index;
  }
  return std::nullopt;
}

void Swapchain::recordCopy(GpuImage& screen, VkImage image) {
  VkCommandBuffer commands = frames_.record();
  // The submission waits for the image at this stage, so its change of layout must too.
  TrackedImage window{.handle = image, .last = {.stages = kCopiedTo.stages}};
  screen.prepare(gpu_, commands, kCopiedFrom);
  window.prepare(gpu_, commands, kCopiedTo);
  const VkImageBlit blit{
      colorLevel(0), {{}, farCorner(toExtent(screen.size))}, colorLevel(0), {{}, farCorner(extent_)}};
  gpu_.vkCmdBlitImage(commands, screen.handle, kCopiedFrom.layout, image, kCopiedTo.layout, 1, &blit,
                      VK_FILTER_NEAREST);
  window.prepare(gpu_, commands, kPresented);
}

bool Swapchain::succeeded(VkResult result, std::string_view action) {
  if (result >= 0) return true;
  isStale_ = true;
  if (result == VK_ERROR_SURFACE_LOST_KHR) {
    isSurfaceLost_ = true;
  } else if (result != VK_ERROR_OUT_OF_DATE_KHR) {
    gpu_.check(result, action);
  }
  return false;
}

// Some windows are suboptimal for ever. If one new swapchain has not helped, only a new size is worth another.
void Swapchain::answerSuboptimal() {
  const auto window = getCapabilities();
  if (!window) return;
  const VkExtent2D wanted = chooseExtent(*window, screenSize_);
  isStale_ = !wasSuboptimal_ || wanted.width != extent_.width || wanted.height != extent_.height;
}

}  // namespace marsh::vulkan
