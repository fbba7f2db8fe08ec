#include "win32/surfaces.h"

#include <vulkan/vulkan_core.h>
#include <vulkan/vulkan_win32.h>

#include <array>

#include "common/vulkan_loader.h"

namespace marsh::win32 {
namespace {

constexpr std::array kExtensions = {VK_KHR_SURFACE_EXTENSION_NAME, VK_KHR_WIN32_SURFACE_EXTENSION_NAME};

class GdiPresenter final : public PixelPresenter {
 public:
  explicit GdiPresenter(HWND window) : window_(window) {}

  void present(std::span<const std::uint32_t> pixels, Size size) override {
    const DeviceContext target = getDeviceContext(window_);
    if (!target) return;
    BITMAPINFO info{};
    info.bmiHeader.biSize = sizeof info.bmiHeader;
    info.bmiHeader.biWidth = size.width;
    info.bmiHeader.biHeight = -size.height;  // From the top down.
    info.bmiHeader.biPlanes = 1;
    info.bmiHeader.biBitCount = 32;
    SetDIBitsToDevice(target.get(), 0, 0, size.width, size.height, 0, 0, 0, size.height, pixels.data(), &info,
                      DIB_RGB_COLORS);
  }

 private:
  HWND window_;
};

class Win32Vulkan final : public VulkanLoader {
 public:
  explicit Win32Vulkan(HWND window) : window_(window) {}

  [[nodiscard]] std::span<const char* const> getInstanceExtensions() const override { return kExtensions; }
  [[nodiscard]] bool hasWindow() const override { return IsWindow(window_); }

  std::uint64_t createSurface(void* instance) override {
    VkWin32SurfaceCreateInfoKHR info{};
    info.sType = VK_STRUCTURE_TYPE_WIN32_SURFACE_CREATE_INFO_KHR;
    info.hinstance = toPointer<HINSTANCE>(GetWindowLongPtrW(window_, GWLP_HINSTANCE));
    info.hwnd = window_;
    return createSurfaceWith("vkCreateWin32SurfaceKHR", instance, &info);
  }

 private:
  HWND window_;
};

}  // namespace

std::unique_ptr<PixelPresenter> createPresenter(HWND window) {
  return std::make_unique<GdiPresenter>(window);
}

std::unique_ptr<VulkanPlatform> createVulkanPlatform(HWND window) {
  return std::make_unique<Win32Vulkan>(window);
}

}  // namespace marsh::win32
