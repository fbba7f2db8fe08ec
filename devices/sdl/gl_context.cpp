#include "sdl/gl_context.h"

namespace marsh::sdl {

void GlBinding::adopt() {
  getCurrent_ = findContextGetter(sdl_.SDL_GL_GetCurrentContext());
  SharedLibrary::keepLoaded("_dri.so");
}

void GlBinding::reconcile() const {
  if (!getCurrent_) return;
  const void* current = getCurrent_();
  if (!current || current != sdl_.SDL_GL_GetCurrentContext()) release();
}

void GlBinding::release() const {
  releaseCurrentEglContext();
  releaseCurrentGlxContext();
  sdl_.SDL_GL_MakeCurrent(nullptr, nullptr);
}

namespace {

class SdlGlContext final : public GlContext {
 public:
  SdlGlContext(AppWindow& window, bool vsync) : sdl_(window.getSession()), window_(window), vsync_(vsync) {
    sdl_.SDL_GL_ResetAttributes();
    sdl_.SDL_GL_SetAttribute(SDL_GL_CONTEXT_MAJOR_VERSION, 3);
    sdl_.SDL_GL_SetAttribute(SDL_GL_CONTEXT_MINOR_VERSION, 3);
    sdl_.SDL_GL_SetAttribute(SDL_GL_CONTEXT_PROFILE_MASK, SDL_GL_CONTEXT_PROFILE_CORE);
    // The driver draws into targets of its own. SDL's defaults would settle for 16-bit colour.
    sdl_.SDL_GL_SetAttribute(SDL_GL_DEPTH_SIZE, 0);
    if (sdl_.runsOn("wayland")) {
      for (const auto size : {SDL_GL_RED_SIZE, SDL_GL_GREEN_SIZE, SDL_GL_BLUE_SIZE}) sdl_.SDL_GL_SetAttribute(size, 8);
    }
    window_.prepareFor(SDL_WINDOW_OPENGL);
    context_ = sdl_.SDL_GL_CreateContext(window_.get());
    sdl_.check(context_ != nullptr, "make an OpenGL 3.3 core context");
    binding_.adopt();
    applyVsync();
  }

  ~SdlGlContext() override {
    binding_.reconcile();
    sdl_.SDL_GL_DeleteContext(context_);
  }

  void makeCurrent() override {
    binding_.reconcile();
    if (sdl_.SDL_GL_GetCurrentContext() == context_) return;
    sdl_.check(sdl_.SDL_GL_MakeCurrent(window_.get(), context_) == 0, "bind the OpenGL context");
    // There, SDL keeps one interval for all windows.
    if (sdl_.runsOn("wayland")) applyVsync();
  }

  Function getFunction(const char* name) override {
    return reinterpret_cast<Function>(sdl_.SDL_GL_GetProcAddress(name));
  }
  [[nodiscard]] bool hasWindow() const override { return window_.isAlive(); }
  void swapBuffers() override { sdl_.SDL_GL_SwapWindow(window_.get()); }

 private:
  void applyVsync() const { sdl_.SDL_GL_SetSwapInterval(vsync_ ? 1 : 0); }

  const Session& sdl_;
  AppWindow& window_;
  bool vsync_;
  GlBinding binding_{sdl_};
  SDL_GLContext context_ = nullptr;
};

}  // namespace

std::unique_ptr<GlContext> createGlContext(AppWindow& window, bool vsync) {
  return std::make_unique<SdlGlContext>(window, vsync);
}

}  // namespace marsh::sdl
