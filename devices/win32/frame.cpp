#include "win32/frame.h"

#include <marshlight/assets/image.h>

#include <algorithm>
#include <utility>

namespace marsh::win32 {

DWORD Frame::getStyle(bool resizable) {
  return resizable ? WS_OVERLAPPEDWINDOW : WS_OVERLAPPEDWINDOW & ~(WS_THICKFRAME | WS_MAXIMIZEBOX);
}

WindowState Frame::getState() const {
  if (IsIconic(window_)) return WindowState::Minimized;
  if (beforeFullscreen_) return WindowState::Fullscreen;
  return IsZoomed(window_) ? WindowState::Maximized : WindowState::Normal;
}

void Frame::setState(WindowState state) {
  if (state == WindowState::Minimized) {
    ShowWindow(window_, SW_MINIMIZE);
    return;
  }
  if (IsIconic(window_)) ShowWindow(window_, SW_RESTORE);
  if (state == WindowState::Fullscreen) {
    if (!beforeFullscreen_) beforeFullscreen_ = getPlacement();
    setStyle(WS_POPUP | WS_SYSMENU | WS_MINIMIZEBOX);
    coverMonitor();
    return;
  }
  if (auto placement = std::exchange(beforeFullscreen_, std::nullopt)) {
    normalBounds_ = placement->rcNormalPosition;
    setStyle(style_);
    placement->showCmd = SW_SHOWNORMAL;
    SetWindowPlacement(window_, &*placement);
    SetWindowPos(window_, nullptr, 0, 0, 0, 0, SWP_NOMOVE | SWP_NOSIZE | SWP_NOZORDER | SWP_FRAMECHANGED);
  }
  if (const auto bounds = state == WindowState::Normal ? std::exchange(normalBounds_, std::nullopt) : std::nullopt) {
    WINDOWPLACEMENT placement = getPlacement();
    placement.rcNormalPosition = *bounds;
    SetWindowPlacement(window_, &placement);
  }
  ShowWindow(window_, state == WindowState::Maximized ? SW_MAXIMIZE : SW_SHOWNORMAL);
}

void Frame::setSize(Size size) {
  normalBounds_.reset();
  const POINT outer = addBorder(size);
  if (getState() == WindowState::Normal) {
    SetWindowPos(window_, nullptr, 0, 0, outer.x, outer.y, SWP_NOMOVE | SWP_NOZORDER | SWP_NOACTIVATE);
    return;
  }
  WINDOWPLACEMENT current = getPlacement();
  RECT& normal = (beforeFullscreen_ ? *beforeFullscreen_ : current).rcNormalPosition;
  normal.right = normal.left + outer.x;
  normal.bottom = normal.top + outer.y;
  if (!beforeFullscreen_) SetWindowPlacement(window_, &current);
}

void Frame::center() const {
  const RECT area = Monitor(window_).getWorkArea();
  RECT bounds{};
  GetWindowRect(window_, &bounds);
  OffsetRect(&bounds, std::max((area.left + area.right - bounds.left - bounds.right) / 2, area.left - bounds.left),
             std::max((area.top + area.bottom - bounds.top - bounds.bottom) / 2, area.top - bounds.top));
  place(bounds);
}

void Frame::setDisplayMode(const std::optional<DisplayMode>& mode) {
  if (mode) {
    if (!changedMonitor_) changedMonitor_.emplace(window_);
    changedMonitor_->setMode(*mode);
  } else if (const auto monitor = std::exchange(changedMonitor_, std::nullopt)) {
    monitor->restoreMode();
  }
  coverMonitor();
}

Answer Frame::handle(const Message& message) {
  switch (message.id) {
    case WM_ENTERSIZEMOVE:
      normalBounds_.reset();
      return {};
    case WM_GETMINMAXINFO: {
      // Left alone, Windows keeps a window as wide as its title's buttons, and no larger than the desktop.
      auto& limits = *toPointer<MINMAXINFO*>(message.lParam);
      limits.ptMinTrackSize = addBorder({1, 1});
      limits.ptMaxTrackSize = addBorder({kMaxImageSide, kMaxImageSide});
      return 0;
    }
    case WM_DPICHANGED:
      if (!beforeFullscreen_) place(*toPointer<const RECT*>(message.lParam));
      coverMonitor();
      return 0;
    case WM_DISPLAYCHANGE:
      coverMonitor();
      return {};
    case WM_SIZE:
      // The monitor's mode may have changed while the window was minimised.
      if (message.wParam == SIZE_RESTORED && LOWORD(message.lParam) > 0) coverMonitor();
      return {};
    default:
      return {};
  }
}

POINT Frame::addBorder(Size size) const {
  RECT bounds{0, 0, size.width, size.height};
  AdjustWindowRectExForDpi(&bounds, style_, FALSE, 0, GetDpiForWindow(window_));
  return {bounds.right - bounds.left, bounds.bottom - bounds.top};
}

WINDOWPLACEMENT Frame::getPlacement() const {
  WINDOWPLACEMENT placement{};
  placement.length = sizeof placement;
  GetWindowPlacement(window_, &placement);
  return placement;
}

void Frame::setStyle(DWORD style) const {
  constexpr DWORD kKept = WS_VISIBLE | WS_DISABLED | WS_CLIPCHILDREN | WS_CLIPSIBLINGS;
  SetWindowLongPtrW(window_, GWL_STYLE, (GetWindowLongPtrW(window_, GWL_STYLE) & kKept) | style);
}

void Frame::place(const RECT& bounds) const {
  SetWindowPos(window_, nullptr, bounds.left, bounds.top, bounds.right - bounds.left, bounds.bottom - bounds.top,
               SWP_NOZORDER | SWP_NOACTIVATE | SWP_FRAMECHANGED);
}

void Frame::coverMonitor() const {
  if (getState() != WindowState::Fullscreen) return;
  const RECT bounds = Monitor(window_).getBounds();
  RECT inside{};
  GetClientRect(window_, &inside);
  MapWindowPoints(window_, nullptr, reinterpret_cast<POINT*>(&inside), 2);
  if (!EqualRect(&inside, &bounds)) place(bounds);
}

}  // namespace marsh::win32
