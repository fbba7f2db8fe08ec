#include "win32/message_window.h"

#include <tuple>
#include <utility>

namespace marsh::win32 {

MessageWindow::MessageWindow(DWORD style, HWND parent)
    : window_(createWindow(L"Marshlight", procedure, style, parent)) {
  SetWindowLongPtrW(get(), GWLP_USERDATA, reinterpret_cast<LONG_PTR>(this));
}

MessageWindow::~MessageWindow() {
  if (window_) SetWindowLongPtrW(get(), GWLP_USERDATA, 0);
}

void MessageWindow::rethrow() {
  if (failure_) std::rethrow_exception(std::exchange(failure_, nullptr));
}

LRESULT MessageWindow::procedure(HWND window, UINT id, WPARAM wParam, LPARAM lParam) noexcept {
  auto* self = toPointer<MessageWindow*>(GetWindowLongPtrW(window, GWLP_USERDATA));
  if (self && id == WM_NCDESTROY) {
    std::ignore = self->window_.release();
  } else if (self && self->handler_) {
    try {
      if (const Answer answer = self->handler_({id, wParam, lParam})) return *answer;
    } catch (...) {
      if (!self->failure_) self->failure_ = std::current_exception();
    }
  }
  return DefWindowProcW(window, id, wParam, lParam);
}

}  // namespace marsh::win32
