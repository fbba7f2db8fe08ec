#include "x11/glx_context.h"

#include <GL/glx.h>

#include <array>
#include <span>
#include <utility>

#include "common/current_context.h"
#include "common/gl_extensions.h"
#include "core/fail.h"

namespace marsh::x11 {
namespace {

struct Glx {
  SharedLibrary library{kGlxLibrary};
  MARSH_IMPORT(glXChooseFBConfig);
  MARSH_IMPORT(glXCreateWindow);
  MARSH_IMPORT(glXDestroyContext);
  MARSH_IMPORT(glXDestroyWindow);
  MARSH_IMPORT(glXGetCurrentContext);
  MARSH_IMPORT(glXGetFBConfigAttrib);
  MARSH_IMPORT(glXGetProcAddressARB);
  MARSH_IMPORT(glXMakeContextCurrent);
  MARSH_IMPORT(glXQueryExtension);
  MARSH_IMPORT(glXQueryExtensionsString);
  MARSH_IMPORT(glXSwapBuffers);
};

class GlxContext final : public GlContext {
 public:
  GlxContext(TopWindow& window, bool vsync)
      : window_(window), x_(window.getConnection()), display_(x_.getDisplay()), vsync_(vsync) {
    if (!glx_.glXQueryExtension(display_, nullptr, nullptr)) fail("the X server lacks GLX");
    GLXFBConfig config = findConfig();
    SharedLibrary::keepLoaded("_dri.so");
    if (!supports("GLX_ARB_create_context_profile")) fail("GLX offers no core profile");
    // clang-format off
    constexpr std::array kVersion = {GLX_CONTEXT_MAJOR_VERSION_ARB, 3, GLX_CONTEXT_MINOR_VERSION_ARB, 3,
                                     GLX_CONTEXT_PROFILE_MASK_ARB, GLX_CONTEXT_CORE_PROFILE_BIT_ARB, 0};
    // clang-format on
    context_ = getExtension<PFNGLXCREATECONTEXTATTRIBSARBPROC>("glXCreateContextAttribsARB")(display_, config, nullptr,
                                                                                             True, kVersion.data());
    if (context_) drawable_ = glx_.glXCreateWindow(display_, config, window.getId(), nullptr);
    x_.sync();
    if (const auto error = x_.takeError(); error || !drawable_) {
      destroy();
      fail("GLX gives no OpenGL 3.3 core context ({})", error.value_or("no reason given"));
    }
  }

  ~GlxContext() override { destroy(); }

  void makeCurrent() override {
    if (isCurrent()) return;
    releaseCurrentEglContext();
    if (!glx_.glXMakeContextCurrent(display_, drawable_, drawable_, context_)) {
      x_.check("bind the OpenGL context");
      fail("cannot bind the OpenGL context");
    }
    if (!std::exchange(hasSwapInterval_, true)) setSwapInterval(vsync_ ? 1 : 0);
  }

  Function getFunction(const char* name) override { return getExtension<Function>(name); }
  // Mesa takes a random size for a window that has gone, and tries to allocate it.
  [[nodiscard]] bool hasWindow() const override { return window_.isAlive(); }
  void swapBuffers() override { glx_.glXSwapBuffers(display_, drawable_); }

 private:
  template <class Pointer>
  Pointer getExtension(const char* name) const {
    return reinterpret_cast<Pointer>(glx_.glXGetProcAddressARB(reinterpret_cast<const GLubyte*>(name)));
  }

  [[nodiscard]] bool supports(const char* extension) const {
    return hasExtension(glx_.glXQueryExtensionsString(display_, window_.getVisual().screen), extension);
  }

  /// The window's visual is fixed already, so that the same window serves whichever driver starts.
  [[nodiscard]] GLXFBConfig findConfig() const {
    constexpr std::array kWanted = {GLX_DOUBLEBUFFER, True, 0};
    int count = 0;
    GLXFBConfig* configs = glx_.glXChooseFBConfig(display_, window_.getVisual().screen, kWanted.data(), &count);
    if (!configs) fail("GLX found no OpenGL implementation; install Mesa or the GPU's driver");
    GLXFBConfig found = nullptr;
    for (GLXFBConfig config : std::span(configs, count)) {
      int visual = 0;
      glx_.glXGetFBConfigAttrib(display_, config, GLX_VISUAL_ID, &visual);
      if (!found && static_cast<VisualID>(visual) == window_.getVisual().visualid) found = config;
    }
    x_.XFree(static_cast<void*>(configs));
    if (!found) fail("GLX cannot double-buffer the window's visual {:#x}", window_.getVisual().visualid);
    return found;
  }

  void setSwapInterval(int interval) const {
    if (supports("GLX_EXT_swap_control")) {
      getExtension<PFNGLXSWAPINTERVALEXTPROC>("glXSwapIntervalEXT")(display_, drawable_, interval);
    } else if (supports("GLX_MESA_swap_control")) {
      getExtension<PFNGLXSWAPINTERVALMESAPROC>("glXSwapIntervalMESA")(interval);
    }
  }

  [[nodiscard]] bool isCurrent() const { return context_ && glx_.glXGetCurrentContext() == context_; }

  void destroy() {
    if (isCurrent()) glx_.glXMakeContextCurrent(display_, 0, 0, nullptr);
    if (drawable_) glx_.glXDestroyWindow(display_, drawable_);
    if (context_) glx_.glXDestroyContext(display_, context_);
    // What went wrong here must not be blamed on the driver that takes over the window.
    x_.sync();
    x_.takeError();
  }

  Glx glx_;
  TopWindow& window_;
  Connection& x_;
  Display* display_;
  bool vsync_;
  GLXContext context_ = nullptr;
  GLXWindow drawable_ = 0;
  bool hasSwapInterval_ = false;
};

}  // namespace

std::unique_ptr<GlContext> createGlxContext(TopWindow& window, bool vsync) {
  return std::make_unique<GlxContext>(window, vsync);
}

}  // namespace marsh::x11
