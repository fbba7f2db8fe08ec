#pragma once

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
  /// Null where there is no window.
  virtual std::unique_ptr<PixelPresenter> createPixelPresenter() = 0;
};

}  // namespace marsh
