#include "sdl/mouse.h"

#include <array>

#include "sdl/keyboard.h"
#include "sdl/x11_companion.h"

namespace marsh::sdl {
namespace {

// In the order of CursorShape.
constexpr std::array kShapes = {SDL_SYSTEM_CURSOR_ARROW,     SDL_SYSTEM_CURSOR_IBEAM,  SDL_SYSTEM_CURSOR_HAND,
                                SDL_SYSTEM_CURSOR_CROSSHAIR, SDL_SYSTEM_CURSOR_WAIT,   SDL_SYSTEM_CURSOR_SIZEALL,
                                SDL_SYSTEM_CURSOR_SIZEWE,    SDL_SYSTEM_CURSOR_SIZENS, SDL_SYSTEM_CURSOR_SIZENWSE,
                                SDL_SYSTEM_CURSOR_SIZENESW,  SDL_SYSTEM_CURSOR_NO};

SDL_Cursor* createCursor(const Session& sdl, const CursorLook& look) {
  const auto [width, height] = look.image.getSize();
  if (width == 0) return sdl.SDL_CreateSystemCursor(kShapes.at(static_cast<std::size_t>(look.shape)));
  Image image = look.image;
  Color* pixels = image.getPixels().data();
  // SDL does this itself on Wayland alone. Only the place of alpha in the format matters.
  if (sdl.runsOn("x11")) {
    sdl.SDL_PremultiplyAlpha(width, height, SDL_PIXELFORMAT_ARGB8888, pixels, width * 4, SDL_PIXELFORMAT_ARGB8888,
                             pixels, width * 4);
  }
  const Owned<SDL_Surface> surface(
      sdl.SDL_CreateRGBSurfaceWithFormatFrom(pixels, width, height, 32, width * 4, SDL_PIXELFORMAT_RGBA32),
      sdl.SDL_FreeSurface);
  SDL_Cursor* cursor = sdl.SDL_CreateColorCursor(surface.get(), look.hotspot.x, look.hotspot.y);
  sdl.check(cursor != nullptr, "make a cursor");
  return cursor;
}

}  // namespace

Mouse::~Mouse() {
  if (window_.isServerLost()) sdl_.abandon(cursor_);
}

Event Mouse::makeEvent(EventType type, int x, int y) const {
  return {.type = type, .position = window_.toPixels({x, y}), .modifiers = translateModifiers(sdl_.SDL_GetModState())};
}

void Mouse::handle(const SDL_Event& event) {
  switch (event.type) {
    case SDL_MOUSEMOTION: {
      Event moved = makeEvent(EventType::MouseMoved, event.motion.x, event.motion.y);
      if (held_) {
        moved.delta = {event.motion.xrel, event.motion.yrel};
      } else {
        position_ = {event.motion.x, event.motion.y};
      }
      events_.push(moved);
      break;
    }
    case SDL_MOUSEBUTTONDOWN:
    case SDL_MOUSEBUTTONUP:
      handleButton(event.button);
      break;
    case SDL_MOUSEWHEEL: {
      Event turned = makeEvent(EventType::MouseWheel, event.wheel.mouseX, event.wheel.mouseY);
      turned.wheel = {event.wheel.preciseX, event.wheel.preciseY};
      events_.push(turned);
      break;
    }
    case SDL_WINDOWEVENT:
      if (event.window.event == SDL_WINDOWEVENT_ENTER) events_.push({.type = EventType::MouseEntered});
      if (event.window.event == SDL_WINDOWEVENT_LEAVE) events_.push({.type = EventType::MouseLeft});
      break;
    default:
      break;
  }
}

void Mouse::handleButton(const SDL_MouseButtonEvent& button) {
  constexpr std::array kButtons = {MouseButton::Left, MouseButton::Middle, MouseButton::Right, MouseButton::Back,
                                   MouseButton::Forward};
  if (button.button < SDL_BUTTON_LEFT || button.button > SDL_BUTTON_X2) return;
  Event event = makeEvent(button.state == SDL_PRESSED ? EventType::MouseDown : EventType::MouseUp, button.x, button.y);
  event.button = kButtons[button.button - SDL_BUTTON_LEFT];
  if (const X11Companion* x11 = window_.getX11()) event.time = x11->getClickTime();
  events_.push(event);
}

void Mouse::setCursor(const CursorLook& look) {
  if (window_.isServerLost()) return;
  visible_ = look.visible;
  if (visible_) cursor_.reset(createCursor(sdl_, look));
  if (!sdl_.SDL_GetMouseFocus() || sdl_.SDL_GetMouseFocus() == window_.get()) applyCursor();
}

void Mouse::applyCursor() const {
  SDL_Cursor* wanted = cursor_ ? cursor_.get() : sdl_.SDL_GetDefaultCursor();
  if (sdl_.SDL_GetCursor() != wanted) sdl_.SDL_SetCursor(wanted);
  sdl_.SDL_ShowCursor(visible_ ? SDL_ENABLE : SDL_DISABLE);
}

bool Mouse::setRelative(bool relative) {
  if (window_.isServerLost()) return false;
  // Otherwise the pointer would come back wherever its unseen motion has led.
  if (held_ && sdl_.SDL_GetKeyboardFocus() == window_.get()) {
    sdl_.SDL_WarpMouseInWindow(window_.get(), position_.x, position_.y);
  }
  held_ = sdl_.SDL_SetRelativeMouseMode(relative ? SDL_TRUE : SDL_FALSE) == 0 && relative;
  return held_;
}

void Mouse::reclaim() const {
  if (sdl_.SDL_GetMouseFocus() == window_.get()) applyCursor();
  if (held_ && sdl_.SDL_GetKeyboardFocus() == window_.get()) sdl_.SDL_SetRelativeMouseMode(SDL_TRUE);
}

}  // namespace marsh::sdl
