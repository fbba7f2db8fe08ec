#pragma once

#include <marshlight/core/error.h>
#include <marshlight/core/geometry.h>

#include <cstdint>
#include <memory>
#include <span>

namespace marsh {

/// An OpenGL 3.3 core context.
class GlContext {
 public:
  using Function = void (*)();

  virtual ~GlContext() = default;

  /// Binds the context to the calling thread. Cheap when it is bound already.
  virtual void makeCurrent() = 0;
  /// The address of an OpenGL function, or null.
  virtual Function getFunction(const char* name) = 0;
  /// False while there is no default framebuffer: the context is headless, or its window has gone.
  [[nodiscard]] virtual bool hasWindow() const = 0;
  virtual void swapBuffers() = 0;
};

/// The system's Vulkan loader, and the way from it to a window.
class VulkanPlatform {
 public:
  using Function = void (*)();

  virtual ~VulkanPlatform() = default;

  /// The loader's `vkGetInstanceProcAddr`. It stays valid while this object lives.
  [[nodiscard]] virtual Function getLoaderEntry() const = 0;
  /// The instance extensions that `createSurface` needs, `VK_KHR_surface` included. Empty for a headless device.
  [[nodiscard]] virtual std::span<const char* const> getInstanceExtensions() const = 0;
  /// False while there is nothing to present to: the device is headless, or its window has gone.
  [[nodiscard]] virtual bool hasWindow() const = 0;
  /// Makes a `VkSurfaceKHR` for the window from a `VkInstance`, or throws `Error`. The caller destroys it.
  virtual std::uint64_t createSurface(void* instance) = 0;
  /// Called once an instance exists, which is when the loader has loaded its drivers.
  virtual void keepDriversLoaded() {}
};

/// Shows blocks of pixels in a window.
class PixelPresenter {
 public:
  virtual ~PixelPresenter() = default;

  /// `pixels` are 0xAARRGGBB in sRGB, in rows from the top with no padding. They may change once this returns.
  virtual void present(std::span<const std::uint32_t> pixels, Size size) = 0;
};

/// All that a device offers to drivers. A service that cannot be had throws `Error` with the cause.
class Surface {
 public:
  virtual ~Surface() = default;

  virtual std::unique_ptr<GlContext> createGlContext() = 0;
  /// A device that has no Vulkan need not override this.
  virtual std::unique_ptr<VulkanPlatform> createVulkanPlatform() { throw Error("this device offers no Vulkan"); }
  /// Null where there is no window.
  virtual std::unique_ptr<PixelPresenter> createPixelPresenter() = 0;
};

}  // namespace marsh
