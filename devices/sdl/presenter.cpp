#include "sdl/presenter.h"

#include <algorithm>

#include "sdl/gl_context.h"

namespace marsh::sdl {
namespace {

constexpr Uint32 kFormat = SDL_PIXELFORMAT_XRGB8888;

/// Copies into the window's own memory, which SDL shares with the X server.
class SurfacePresenter final : public PixelPresenter {
 public:
  explicit SurfacePresenter(AppWindow& window) : sdl_(window.getSession()), window_(window) { window_.prepareFor(0); }

  void present(std::span<const std::uint32_t> pixels, Size size) override {
    if (!window_.isAlive()) return;
    const SDL_Surface* target = sdl_.SDL_GetWindowSurface(window_.get());
    const bool shown = target &&
                       sdl_.SDL_ConvertPixels(std::min(size.width, target->w), std::min(size.height, target->h),
                                              kFormat, pixels.data(), size.width * 4, target->format->format,
                                              target->pixels, target->pitch) == 0 &&
                       sdl_.SDL_UpdateWindowSurface(window_.get()) == 0;
    sdl_.check(shown, "show a frame");
  }

 private:
  const Session& sdl_;
  AppWindow& window_;
};

/// Goes through a texture, since SDL2 has no memory surface for the other window systems.
class TexturePresenter final : public PixelPresenter {
 public:
  explicit TexturePresenter(AppWindow& window) : sdl_(window.getSession()), window_(window) {
    sdl_.SDL_GL_ResetAttributes();
    window.prepareFor(SDL_WINDOW_OPENGL);
    renderer_.reset(sdl_.SDL_CreateRenderer(window.get(), -1, 0));
    sdl_.check(renderer_ != nullptr, "show pixels in a window");
    binding_.adopt();
  }

  ~TexturePresenter() override { binding_.reconcile(); }

  void present(std::span<const std::uint32_t> pixels, Size size) override {
    if (!window_.isAlive()) return;
    binding_.reconcile();
    if (!texture_ || size != size_) {
      texture_.reset(
          sdl_.SDL_CreateTexture(renderer_.get(), kFormat, SDL_TEXTUREACCESS_STATIC, size.width, size.height));
      size_ = size;
    }
    sdl_.check(texture_ && sdl_.SDL_UpdateTexture(texture_.get(), nullptr, pixels.data(), size.width * 4) == 0 &&
                   sdl_.SDL_RenderCopy(renderer_.get(), texture_.get(), nullptr, nullptr) == 0,
               "show a frame");
    sdl_.SDL_RenderPresent(renderer_.get());
  }

 private:
  const Session& sdl_;
  AppWindow& window_;
  GlBinding binding_{sdl_};
  Owned<SDL_Renderer> renderer_{nullptr, sdl_.SDL_DestroyRenderer};
  Owned<SDL_Texture> texture_{nullptr, sdl_.SDL_DestroyTexture};
  Size size_;
};

}  // namespace

std::unique_ptr<PixelPresenter> createPresenter(AppWindow& window) {
  if (window.getSession().runsOn("x11")) return std::make_unique<SurfacePresenter>(window);
  return std::make_unique<TexturePresenter>(window);
}

}  // namespace marsh::sdl
