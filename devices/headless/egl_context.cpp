#include "headless/headless_context.h"

#include <EGL/egl.h>
#include <EGL/eglext.h>

#include <algorithm>
#include <array>
#include <vector>

#include "common/current_context.h"
#include "common/gl_extensions.h"
#include "common/shared_library.h"
#include "core/fail.h"

namespace marsh {
namespace {

struct Egl {
  SharedLibrary library{kEglLibrary};
  MARSH_IMPORT(eglBindAPI);
  MARSH_IMPORT(eglChooseConfig);
  MARSH_IMPORT(eglCreateContext);
  MARSH_IMPORT(eglDestroyContext);
  MARSH_IMPORT(eglGetCurrentContext);
  MARSH_IMPORT(eglGetError);
  MARSH_IMPORT(eglGetPlatformDisplay);
  MARSH_IMPORT(eglGetProcAddress);
  MARSH_IMPORT(eglInitialize);
  MARSH_IMPORT(eglMakeCurrent);
  MARSH_IMPORT(eglQueryString);
};

std::vector<EGLDeviceEXT> listDevicesGpusFirst(const Egl& egl) {
  const auto queryDevices = reinterpret_cast<PFNEGLQUERYDEVICESEXTPROC>(egl.eglGetProcAddress("eglQueryDevicesEXT"));
  const auto queryString =
      reinterpret_cast<PFNEGLQUERYDEVICESTRINGEXTPROC>(egl.eglGetProcAddress("eglQueryDeviceStringEXT"));
  EGLint count = 0;
  if (!queryDevices || !queryString || !queryDevices(0, nullptr, &count) || count == 0) return {};
  std::vector<EGLDeviceEXT> devices(count);
  if (!queryDevices(count, devices.data(), &count)) return {};
  devices.resize(count);
  std::ranges::stable_partition(devices, [&](EGLDeviceEXT device) {
    return !hasExtension(queryString(device, EGL_EXTENSIONS), "EGL_MESA_device_software");
  });
  return devices;
}

/// The displays that need no window system, the best first.
std::vector<EGLDisplay> listDisplays(const Egl& egl) {
  std::vector<EGLDisplay> displays;
  const char* platforms = egl.eglQueryString(EGL_NO_DISPLAY, EGL_EXTENSIONS);
  if (hasExtension(platforms, "EGL_EXT_platform_device")) {
    for (EGLDeviceEXT device : listDevicesGpusFirst(egl)) {
      displays.push_back(egl.eglGetPlatformDisplay(EGL_PLATFORM_DEVICE_EXT, device, nullptr));
    }
  }
  if (hasExtension(platforms, "EGL_MESA_platform_surfaceless")) {
    displays.push_back(egl.eglGetPlatformDisplay(EGL_PLATFORM_SURFACELESS_MESA, nullptr, nullptr));
  }
  return displays;
}

/// Null on failure, with the reason in eglGetError.
EGLContext createCoreContext(const Egl& egl, EGLDisplay display) {
  constexpr std::array kConfig = {EGL_RENDERABLE_TYPE, EGL_OPENGL_BIT, EGL_SURFACE_TYPE, EGL_PBUFFER_BIT, EGL_NONE};
  constexpr std::array kVersion = {
      EGL_CONTEXT_MAJOR_VERSION,           3,       EGL_CONTEXT_MINOR_VERSION, 3, EGL_CONTEXT_OPENGL_PROFILE_MASK,
      EGL_CONTEXT_OPENGL_CORE_PROFILE_BIT, EGL_NONE};
  EGLConfig config = nullptr;
  EGLint count = 0;
  const bool ready = egl.eglInitialize(display, nullptr, nullptr) && egl.eglBindAPI(EGL_OPENGL_API) &&
                     egl.eglChooseConfig(display, kConfig.data(), &config, 1, &count);
  return ready ? egl.eglCreateContext(display, config, EGL_NO_CONTEXT, kVersion.data()) : EGL_NO_CONTEXT;
}

class EglContext final : public GlContext {
 public:
  EglContext() {
    EGLint error = EGL_SUCCESS;
    for (EGLDisplay display : listDisplays(egl_)) {
      display_ = display;
      context_ = createCoreContext(egl_, display);
      if (context_) return;
      error = egl_.eglGetError();
    }
    if (error == EGL_SUCCESS) fail("{} found no OpenGL implementation; install Mesa or the GPU's driver", kEglLibrary);
    fail("no EGL device gives an OpenGL 3.3 core context (EGL error {:#x})", error);
  }

  // The display is not terminated: the whole process shares it, and EGL does not count its users.
  ~EglContext() override {
    if (isCurrent()) bind(EGL_NO_CONTEXT);
    egl_.eglDestroyContext(display_, context_);
  }

  void makeCurrent() override {
    if (isCurrent() || bind(context_) || (releaseCurrentGlxContext() && bind(context_))) return;
    fail("cannot bind the OpenGL context (EGL error {:#x}); is another thread using the device?", egl_.eglGetError());
  }

  Function getFunction(const char* name) override { return egl_.eglGetProcAddress(name); }
  [[nodiscard]] bool hasWindow() const override { return false; }
  void swapBuffers() override {}

 private:
  [[nodiscard]] bool isCurrent() const { return egl_.eglGetCurrentContext() == context_; }
  bool bind(EGLContext context) { return egl_.eglMakeCurrent(display_, EGL_NO_SURFACE, EGL_NO_SURFACE, context); }

  Egl egl_;
  EGLDisplay display_ = EGL_NO_DISPLAY;
  EGLContext context_ = EGL_NO_CONTEXT;
};

}  // namespace

std::unique_ptr<GlContext> createHeadlessContext() {
  return std::make_unique<EglContext>();
}

}  // namespace marsh
