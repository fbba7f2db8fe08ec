#pragma once

#include "common/x11/connection.h"

namespace marsh::x11 {

/// Follows the resource Xft.dpi, in which desktops publish their scale.
class ScaleWatcher {
 public:
  explicit ScaleWatcher(Connection& connection);

  [[nodiscard]] float getScale() const { return scale_; }
  void observe(const XEvent& event);

 private:
  void read();

  Connection& x_;
  /// The resources of every screen are on the first one's root.
  Window root_;
  float scale_ = 1.0f;
};

}  // namespace marsh::x11
