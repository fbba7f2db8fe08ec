#pragma once

#include <marshlight/device/device_stub.h>

#include "x11/window.h"

namespace marsh::x11 {

/// Sets how the pointer looks over a window.
class Cursors {
 public:
  explicit Cursors(TopWindow& window) : x_(window.getConnection()), window_(window.getId()) {}

  /// Throws Error for an image where libXcursor is missing.
  void apply(const CursorLook& look) const;

 private:
  [[nodiscard]] Cursor createBlank() const;
  [[nodiscard]] Cursor createShape(CursorShape shape) const;
  [[nodiscard]] Cursor createImage(const Image& image, glm::ivec2 hotspot) const;

  Connection& x_;
  Window window_;
};

}  // namespace marsh::x11
