#pragma once

#include <marshlight/device/device.h>

#include <chrono>
#include <string>

#include "x11/window.h"

namespace marsh::x11 {

/// Text through XIM: from the server that XMODIFIERS names, or else from Xlib's own dead keys and Compose.
class InputMethod {
 public:
  InputMethod(TopWindow& window, Device& device)
      : x_(window.getConnection()), window_(window.getId()), device_(device) {}
  InputMethod(const InputMethod&) = delete;
  InputMethod& operator=(const InputMethod&) = delete;
  ~InputMethod();

  void setActive(bool active, Rect caret);
  /// Must see each event first. True if the method has taken it.
  bool filter(XEvent& event);
  /// Posts the text of an event that was not taken.
  void handle(XEvent& event);
  [[nodiscard]] bool isServer() const { return isServer_; }

 private:
  using Clock = std::chrono::steady_clock;

  void open();
  void createContext();
  void updateContext();
  void sendCaret();
  void sendCaretIfQuiet();
  void abandonComposition();
  void edit(const XIMPreeditDrawCallbackStruct& change);
  void postText(XKeyEvent& key);

  Connection& x_;
  Window window_;
  Device& device_;
  XIM method_ = nullptr;
  XIC context_ = nullptr;
  bool isServer_ = false;
  bool active_ = false;
  Rect caret_;
  Rect sentCaret_;
  std::string composition_;
  /// In characters.
  int compositionCaret_ = 0;
  Event posted_{.type = EventType::TextComposition};
  Clock::time_point lastExchange_;
};

}  // namespace marsh::x11
