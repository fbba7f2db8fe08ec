#include "common/wgl_context.h"

#include <array>
#include <cstdint>

#include "common/shared_library.h"
#include "core/fail.h"

namespace marsh::win32 {
namespace {

struct Wgl {
  SharedLibrary library{"opengl32.dll"};
  MARSH_IMPORT(wglCreateContext);
  MARSH_IMPORT(wglDeleteContext);
  MARSH_IMPORT(wglGetCurrentContext);
  MARSH_IMPORT(wglGetCurrentDC);
  MARSH_IMPORT(wglGetProcAddress);
  MARSH_IMPORT(wglMakeCurrent);
};

class WglContext final : public GlContext {
 public:
  WglContext(HWND window, bool vsync) : window_(window), vsync_(vsync) {
    if (window_) pixelFormat_ = GetPixelFormat(getDeviceContext(window_).get());
    if (pixelFormat_ == 0) pixelFormat_ = ChoosePixelFormat(hidden_.get(), &format_);
    setPixelFormat(hidden_.get());
    // Only a context of the old kind can look up the function that makes a core one.
    const Context old(wgl_.wglCreateContext(hidden_.get()), {wgl_});
    if (!old || !wgl_.wglMakeCurrent(hidden_.get(), old.get())) failWithLastError("make an OpenGL context");
    const auto create = find<HGLRC(WINAPI*)(HDC, HGLRC, const int*)>("wglCreateContextAttribsARB");
    if (!create) fail("Windows offers only its own OpenGL 1.1 here; install the GPU's driver");

    constexpr int kMajorVersion = 0x2091;
    constexpr int kMinorVersion = 0x2092;
    constexpr int kProfileMask = 0x9126;
    constexpr int kCoreProfile = 1;
    constexpr std::array kAttributes = {kMajorVersion, 3, kMinorVersion, 3, kProfileMask, kCoreProfile, 0};
    context_.reset(create(hidden_.get(), nullptr, kAttributes.data()));
    if (!context_) fail("the GPU's driver gives no OpenGL 3.3 core context (WGL error {:#x})", GetLastError());
    bind(hidden_.get());
  }

  void makeCurrent() override { bind(shown_ && IsWindow(window_) ? shown_.get() : hidden_.get()); }
  Function getFunction(const char* name) override { return find<Function>(name); }

  [[nodiscard]] bool hasWindow() const override {
    if (!IsWindow(window_)) return false;
    if (!shown_) moveToWindow();
    return true;
  }

  void swapBuffers() override { SwapBuffers(shown_.get()); }

 private:
  struct DeleteContext {
    const Wgl& wgl;
    void operator()(HGLRC context) const {
      if (wgl.wglGetCurrentContext() == context) wgl.wglMakeCurrent(nullptr, nullptr);
      wgl.wglDeleteContext(context);
    }
  };
  using Context = std::unique_ptr<std::remove_pointer_t<HGLRC>, DeleteContext>;

  template <class Pointer>
  Pointer find(const char* name) const {
    auto address = reinterpret_cast<std::intptr_t>(wgl_.wglGetProcAddress(name));
    // OpenGL 1.1 is only in the library itself, and some drivers report a miss as a small number.
    if (address >= -1 && address <= 3) {
      address = reinterpret_cast<std::intptr_t>(GetProcAddress(GetModuleHandleW(L"opengl32.dll"), name));
    }
    return toPointer<Pointer>(address);
  }

  void moveToWindow() const {
    DeviceContext target = getDeviceContext(window_);
    setPixelFormat(target.get());
    bind(target.get());
    shown_ = std::move(target);
    if (const auto setInterval = find<BOOL(WINAPI*)(int)>("wglSwapIntervalEXT")) setInterval(vsync_ ? 1 : 0);
  }

  void setPixelFormat(HDC target) const {
    if (pixelFormat_ != 0 && GetPixelFormat(target) == pixelFormat_) return;
    if (!SetPixelFormat(target, pixelFormat_, &format_)) failWithLastError("give a window an OpenGL pixel format");
  }

  void bind(HDC target) const {
    if (wgl_.wglGetCurrentContext() == context_.get() && wgl_.wglGetCurrentDC() == target) return;
    if (!wgl_.wglMakeCurrent(target, context_.get())) {
      failWithLastError("bind the OpenGL context, which another thread may be using");
    }
  }

  static PIXELFORMATDESCRIPTOR describeFormat() {
    PIXELFORMATDESCRIPTOR format{};
    format.nSize = sizeof format;
    format.nVersion = 1;
    format.dwFlags = PFD_DRAW_TO_WINDOW | PFD_SUPPORT_OPENGL | PFD_DOUBLEBUFFER;
    format.iPixelType = PFD_TYPE_RGBA;
    format.cColorBits = 24;
    return format;
  }

  Wgl wgl_;
  HWND window_;
  PIXELFORMATDESCRIPTOR format_ = describeFormat();
  int pixelFormat_ = 0;
  bool vsync_;
  OwnedWindow hiddenWindow_ = createWindow(L"MarshlightOpenGL", DefWindowProcW, WS_POPUP);
  DeviceContext hidden_ = getDeviceContext(hiddenWindow_.get());
  mutable DeviceContext shown_;
  Context context_{nullptr, {wgl_}};
};

}  // namespace

std::unique_ptr<GlContext> createWglContext(HWND window, bool vsync) {
  return std::make_unique<WglContext>(window, vsync);
}

}  // namespace marsh::win32
