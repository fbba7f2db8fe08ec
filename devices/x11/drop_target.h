#pragma once

#include <marshlight/device/device.h>

#include "x11/window.h"

namespace marsh::x11 {

/// Takes files that are dragged onto a window, by XDND version 5.
class DropTarget {
 public:
  DropTarget(TopWindow& window, Device& device);

  void handle(const XEvent& event);

 private:
  void enter(const XClientMessageEvent& message);
  void drop(Window source, Time time);

  Connection& x_;
  Window window_;
  Device& device_;
  bool offersFiles_ = false;
  glm::ivec2 rootPosition_{0};
};

}  // namespace marsh::x11
