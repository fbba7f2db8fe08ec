#pragma once

#include <marshlight/device/creation_parameters.h>

#include <string>
#include <utility>

#include "common/event_queue.h"
#include "sdl/session.h"

namespace marsh::sdl {

class X11Companion;

/// SDL's window, in pixels. SDL itself measures in points, which on Wayland may be several pixels wide.
class AppWindow {
 public:
  /// `parameters` must outlive it.
  AppWindow(const Session& sdl, const CreationParameters& parameters, EventQueue& events);
  ~AppWindow();

  [[nodiscard]] const Session& getSession() const { return sdl_; }
  [[nodiscard]] SDL_Window* get() const { return window_.get(); }
  /// Null unless SDL runs on X11.
  [[nodiscard]] X11Companion* getX11() const { return x11_.get(); }
  [[nodiscard]] bool hasFlag(Uint32 flag) const { return (sdl_.SDL_GetWindowFlags(get()) & flag) != 0; }
  [[nodiscard]] bool isHosted() const { return parameters_.nativeWindow != 0; }
  /// False once another program has destroyed it, or the server has gone.
  [[nodiscard]] bool isAlive() const;
  /// True once the X server has gone. SDL must then be left alone, since Xlib can crash on a dead connection.
  [[nodiscard]] bool isServerLost() const;

  /// SDL fixes a window's graphics API at its creation, so this replaces the window, which is still hidden, by one for
  /// `SDL_WINDOW_OPENGL`, `SDL_WINDOW_VULKAN` or neither. If that fails, the old one stays.
  void prepareFor(Uint32 api);
  void show();
  void setCaption(const std::string& caption);
  void requestSize(Size size);
  void requestState(WindowState state);

  [[nodiscard]] bool isTargetOf(const SDL_Event& event) const;
  void handle(const SDL_Event& event);
  /// Throws Error if the server has gone.
  void checkConnection() const;

  [[nodiscard]] Size getSize() const;
  [[nodiscard]] WindowState getState() const;
  [[nodiscard]] float getScale() const;
  [[nodiscard]] glm::vec2 toPixels(glm::vec2 points) const { return points * getPixelsPerPoint(); }
  [[nodiscard]] glm::ivec2 toPoints(glm::vec2 pixels) const { return pixels / getPixelsPerPoint() + 0.5f; }

 private:
  [[nodiscard]] SDL_Window* create(Uint32 api) const;
  [[nodiscard]] glm::vec2 getPixelsPerPoint() const;
  void handleQuit();

  const Session& sdl_;
  const CreationParameters& parameters_;
  EventQueue& events_;
  std::unique_ptr<X11Companion> x11_;
  Owned<SDL_Window> window_{nullptr, sdl_.SDL_DestroyWindow};
  Uint32 api_ = 0;
  bool compositorLost_ = false;
};

}  // namespace marsh::sdl
