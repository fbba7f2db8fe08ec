#include "win32/top_window.h"

#include <mmsystem.h>

#include "win32/data_transfer.h"

namespace marsh::win32 {
namespace {

// For the process and not the thread, since graphics drivers measure the window from threads of their own. Both calls
// fail, and change nothing, where the application has made its own choice.
MessageWindow openDpiAwareWindow(DWORD style) {
  if (!SetProcessDpiAwarenessContext(DPI_AWARENESS_CONTEXT_PER_MONITOR_AWARE_V2)) {
    SetProcessDpiAwarenessContext(DPI_AWARENESS_CONTEXT_PER_MONITOR_AWARE);
  }
  return MessageWindow(style);
}

}  // namespace

TopWindow::TopWindow(const CreationParameters& parameters, EventQueue& events)
    : window(openDpiAwareWindow(Frame::getStyle(parameters.resizable))),
      frame(window.get(), parameters.resizable),
      keyboard(events),
      text(window.get(), events),
      mouse(window.get(), keyboard, events),
      cursor(window.get()),
      events_(events) {
  SetWindowTextW(window.get(), toWide(parameters.caption).c_str());
  acceptDrops(window.get());
  window.setHandler([this](const Message& message) { return handle(message); });
  frame.setSize(parameters.size);
  frame.center();
  // Sleeps otherwise end on a 16 ms grid, which is too coarse to pace frames by.
  timeBeginPeriod(1);
}

TopWindow::~TopWindow() {
  timeEndPeriod(1);
  window.setHandler({});
}

void TopWindow::pump() {
  // A stream of messages must not hold up the frame.
  constexpr int kMostMessages = 4096;
  MSG message{};
  for (int count = 0; count < kMostMessages && PeekMessageW(&message, nullptr, 0, 0, PM_REMOVE); ++count) {
    if (message.message == WM_QUIT) events_.push({.type = EventType::CloseRequested});
    TranslateMessage(&message);
    DispatchMessageW(&message);
  }
  keyboard.releaseSilentKeys();
  window.rethrow();
}

Answer TopWindow::handle(const Message& message) {
  for (const Answer& answer : {frame.handle(message), keyboard.handle(message), text.handle(message),
                               mouse.handle(message), cursor.handle(message), handleDrop(message, events_)}) {
    if (answer) return answer;
  }
  return handleNotice(message);
}

Answer TopWindow::handleNotice(const Message& message) {
  switch (message.id) {
    case WM_CLOSE:
      events_.push({.type = EventType::CloseRequested});
      return 0;
    case WM_SETFOCUS:
    case WM_KILLFOCUS:
      events_.push({.type = message.id == WM_SETFOCUS ? EventType::FocusGained : EventType::FocusLost});
      return 0;
    case WM_PAINT:
      events_.push({.type = EventType::Exposed});
      return {};
    case WM_ERASEBKGND:
      return TRUE;
    default:
      return {};
  }
}

}  // namespace marsh::win32
