#include "win32/mouse.h"

#include <windowsx.h>

#include <algorithm>
#include <utility>

namespace marsh::win32 {
namespace {

constexpr USHORT kDesktopPage = 1;
constexpr USHORT kMouseUsage = 2;

POINT toPoint(LPARAM lParam) {
  return {GET_X_LPARAM(lParam), GET_Y_LPARAM(lParam)};
}

bool registerRawMouse(HWND target) {
  const RAWINPUTDEVICE mouse{kDesktopPage, kMouseUsage, target ? 0U : RIDEV_REMOVE, target};
  return RegisterRawInputDevices(&mouse, 1, sizeof mouse);
}

}  // namespace

bool Mouse::hold(bool held) {
  lastAbsolute_.reset();
  // A process has one target for raw input and one clip, which another device may have taken by now.
  if (!held && ownsRawInput()) {
    registerRawMouse(nullptr);
    ClipCursor(nullptr);
  }
  held_ = held && GetFocus() == window_ && registerRawMouse(window_);
  clip();
  return held_;
}

Answer Mouse::handle(const Message& message) {
  const POINT point = toPoint(message.lParam);
  switch (message.id) {
    case WM_MOUSEMOVE:
      move(point);
      return 0;
    case WM_MOUSELEAVE:
      if (buttons_.none()) setInside(false);
      return 0;
    case WM_LBUTTONDOWN:
    case WM_LBUTTONUP:
      changeButton(MouseButton::Left, message.id == WM_LBUTTONDOWN, point);
      return 0;
    case WM_RBUTTONDOWN:
    case WM_RBUTTONUP:
      changeButton(MouseButton::Right, message.id == WM_RBUTTONDOWN, point);
      return 0;
    case WM_MBUTTONDOWN:
    case WM_MBUTTONUP:
      changeButton(MouseButton::Middle, message.id == WM_MBUTTONDOWN, point);
      return 0;
    case WM_XBUTTONDOWN:
    case WM_XBUTTONUP:
      changeButton(GET_XBUTTON_WPARAM(message.wParam) == XBUTTON1 ? MouseButton::Back : MouseButton::Forward,
                   message.id == WM_XBUTTONDOWN, point);
      return TRUE;
    case WM_CAPTURECHANGED:
      if (toPointer<HWND>(message.lParam) != window_) releaseButtons();
      return 0;
    case WM_KILLFOCUS:
      if (GetCapture() == window_) ReleaseCapture();
      return {};
    case WM_MOUSEWHEEL:
    case WM_MOUSEHWHEEL:
      turnWheel(message);
      return 0;
    case WM_INPUT:
      if (held_) readRawMotion(toPointer<HRAWINPUT>(message.lParam));
      return {};
    case WM_ENTERSIZEMOVE:
    case WM_EXITSIZEMOVE:
      sizing_ = message.id == WM_ENTERSIZEMOVE;
      if (held_ && sizing_) ClipCursor(nullptr);
      [[fallthrough]];
    case WM_MOVE:
    case WM_SIZE:
      clip();
      return {};
    default:
      return {};
  }
}

Event Mouse::makeEvent(EventType type) const {
  return {.type = type, .position = {position_.x, position_.y}, .modifiers = keyboard_.getModifiers()};
}

void Mouse::move(POINT position) {
  if (held_) return;
  RECT inside{};
  GetClientRect(window_, &inside);
  const bool moved = position.x != position_.x || position.y != position_.y;
  const bool wasInside = inside_;
  position_ = position;
  setInside(PtInRect(&inside, position));
  // Windows repeats the last position whenever windows change.
  if (moved || (inside_ && !wasInside)) events_.push(makeEvent(EventType::MouseMoved));
}

void Mouse::setInside(bool inside) {
  if (std::exchange(inside_, inside) == inside) return;
  events_.push(makeEvent(inside ? EventType::MouseEntered : EventType::MouseLeft));
  TRACKMOUSEEVENT tracking{sizeof tracking, TME_LEAVE, window_, 0};
  if (inside) TrackMouseEvent(&tracking);
}

void Mouse::changeButton(MouseButton button, bool down, POINT position) {
  position_ = position;
  Event event = makeEvent(down ? EventType::MouseDown : EventType::MouseUp);
  event.button = button;
  event.time = static_cast<DWORD>(GetMessageTime()) / 1000.0;
  events_.push(event);
  buttons_[static_cast<std::size_t>(button)] = down;
  // With the capture, a drag goes on outside the window.
  if (down) SetCapture(window_);
  if (buttons_.none() && GetCapture() == window_) ReleaseCapture();
}

void Mouse::releaseButtons() {
  for (std::size_t index = 0; index < buttons_.size(); ++index) {
    if (buttons_[index]) changeButton(static_cast<MouseButton>(index), false, position_);
  }
  // A leave that came during the drag has ended the tracking.
  TRACKMOUSEEVENT tracking{sizeof tracking, TME_LEAVE, window_, 0};
  if (inside_) TrackMouseEvent(&tracking);
}

void Mouse::turnWheel(const Message& message) {
  // Wine's lParam is on the screen for one wheel, and in the window for the other.
  POINT position = toPoint(GetMessagePos());
  ScreenToClient(window_, &position);
  Event event = makeEvent(EventType::MouseWheel);
  event.position = {position.x, position.y};
  event.wheel[message.id == WM_MOUSEWHEEL ? 1 : 0] = GET_WHEEL_DELTA_WPARAM(message.wParam) / float{WHEEL_DELTA};
  events_.push(event);
}

void Mouse::readRawMotion(HRAWINPUT handle) {
  RAWINPUT input{};
  UINT size = sizeof input;
  if (GetRawInputData(handle, RID_INPUT, &input, &size, sizeof input.header) == UINT_MAX) return;
  if (input.header.dwType != RIM_TYPEMOUSE) return;
  const RAWMOUSE& mouse = input.data.mouse;
  Event event = makeEvent(EventType::MouseMoved);
  event.delta = {mouse.lLastX, mouse.lLastY};
  // Tablets, virtual machines and remote desktops give places, from 0 to 65535.
  if ((mouse.usFlags & MOUSE_MOVE_ABSOLUTE) != 0) {
    const bool spansAll = (mouse.usFlags & MOUSE_VIRTUAL_DESKTOP) != 0;
    const glm::vec2 screen(GetSystemMetrics(spansAll ? SM_CXVIRTUALSCREEN : SM_CXSCREEN),
                           GetSystemMetrics(spansAll ? SM_CYVIRTUALSCREEN : SM_CYSCREEN));
    const glm::vec2 place = event.delta * screen / 65535.0f;
    event.delta = place - std::exchange(lastAbsolute_, place).value_or(place);
  }
  events_.push(event);
}

// To one pixel, so that the pointer comes back where it vanished.
void Mouse::clip() const {
  if (!held_ || sizing_ || GetFocus() != window_) return;
  RECT inside{};
  GetClientRect(window_, &inside);
  POINT pixel = inside_ && PtInRect(&inside, position_) ? position_ : POINT{inside.right / 2, inside.bottom / 2};
  ClientToScreen(window_, &pixel);
  const RECT bounds{pixel.x, pixel.y, pixel.x + 1, pixel.y + 1};
  ClipCursor(&bounds);
}

bool Mouse::ownsRawInput() const {
  UINT count = 0;
  GetRegisteredRawInputDevices(nullptr, &count, sizeof(RAWINPUTDEVICE));
  std::vector<RAWINPUTDEVICE> devices(count);
  GetRegisteredRawInputDevices(devices.data(), &count, sizeof(RAWINPUTDEVICE));
  return std::ranges::any_of(devices, [&](const RAWINPUTDEVICE& device) {
    return device.usUsage == kMouseUsage && device.hwndTarget == window_;
  });
}

}  // namespace marsh::win32
