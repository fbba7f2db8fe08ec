#pragma once

#include <exception>
#include <functional>
#include <optional>

#include "common/windows_api.h"

namespace marsh::win32 {

struct Message {
  UINT id;
  WPARAM wParam;
  LPARAM lParam;
};

/// The answer to a message, or nothing to leave the message to Windows.
using Answer = std::optional<LRESULT>;

/// A window whose messages go to a function that may throw.
class MessageWindow {
 public:
  using Handler = std::function<Answer(const Message&)>;

  explicit MessageWindow(DWORD style, HWND parent = nullptr);
  MessageWindow(const MessageWindow&) = delete;
  MessageWindow& operator=(const MessageWindow&) = delete;
  ~MessageWindow();

  /// Null once something else has destroyed the window.
  [[nodiscard]] HWND get() const { return window_.get(); }
  /// While there is none, messages are left to Windows.
  void setHandler(Handler handler) { handler_ = std::move(handler); }
  /// Throws the first exception that the handler has thrown since the last call. None can pass through Windows.
  void rethrow();

 private:
  static LRESULT CALLBACK procedure(HWND window, UINT id, WPARAM wParam, LPARAM lParam) noexcept;

  Handler handler_;
  std::exception_ptr failure_;
  OwnedWindow window_;
};

}  // namespace marsh::win32
