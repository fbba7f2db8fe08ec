#pragma once

#include <marshlight/device/device.h>

#include <map>
#include <optional>

#include "x11/window.h"

namespace marsh::x11 {

/// What XInput2 adds: the mouse's own motion for relative mode, and touch.
class ExtendedInput {
 public:
  /// Throws Error where the system or the server lacks XInput 2.2.
  ExtendedInput(TopWindow& window, Device& device);

  /// Returns whether the pointer is held now. Another program's grab prevents that.
  bool holdPointer(bool hold);
  void handle(XEvent& event);

 private:
  struct Xi {
    SharedLibrary library{"libXi.so.6"};
    MARSH_IMPORT(XIFreeDeviceInfo);
    MARSH_IMPORT(XIQueryDevice);
    MARSH_IMPORT(XIQueryVersion);
    MARSH_IMPORT(XISelectEvents);
  };
  /// A tablet or a virtual machine's mouse reports where it is, and not how far it went.
  struct Axis {
    bool absolute = false;
    double pixelsPerStep = 1.0;
    std::optional<double> last;
  };

  void select(Window window, std::initializer_list<int> types) const;
  std::array<Axis, 2>& getAxes(int source);
  void postMotion(const XIRawEvent& raw);
  void postTouch(const XIDeviceEvent& touch);

  Xi xi_;
  Connection& x_;
  Window window_;
  Device& device_;
  int opcode_ = 0;
  /// Where on the screen the pointer was when the hold began.
  std::optional<glm::ivec2> heldAt_;
  std::map<int, std::array<Axis, 2>> axes_;
};

}  // namespace marsh::x11
