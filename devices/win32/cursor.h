#pragma once

#include <marshlight/device/device_stub.h>

#include "win32/message_window.h"

namespace marsh::win32 {

/// The pointer's look over the inside of a window.
class Cursor {
 public:
  explicit Cursor(HWND window) : window_(window) {}

  void apply(const CursorLook& look);
  [[nodiscard]] Answer handle(const Message& message) const;

 private:
  HWND window_;
  HCURSOR shown_ = LoadCursorW(nullptr, IDC_ARROW);
  Owned<HICON, &DestroyIcon> image_;
};

}  // namespace marsh::win32
