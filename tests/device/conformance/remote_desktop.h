#pragma once

// The device conformance suite is the same source for every MARSHLIGHT_DEVICE, and runs under Wine too. So it uses the
// engine's public API and standard files alone. All X-side work is in a native script, which starts the suite:
//
//     /usr/bin/python3 tests/device/conformance/desktop.py [wine] build/PRESET/bin/tests/conformance_tests[.exe]
//
// The script gives the whole run one Xvfb of 1024x768 with openbox, and a second display mode of 640x480. It sets
// DISPLAY, so a Wine server must not have another display open. With --dpi 192 it sets the server's resolution and
// Xft.dpi, for the tests called HighDpi; Wine takes its own from LogPixels in the registry.
// desktop.py describes the protocol, and each method of User in user.py is a request.

#include <marshlight/assets/image.h>

#include <functional>
#include <string>
#include <vector>

namespace marsh::test {

using Words = std::vector<std::string>;

/// Polls until `condition` holds. False if it has not after a time that no working machine needs.
bool pollUntil(const std::function<bool()>& condition);

struct CursorShot {
  glm::ivec2 hotspot{0};
  /// Premultiplied.
  Image image;

  bool operator==(const CursorShot&) const = default;
};

/// The user at the desktop that desktop.py runs. A call returns when the X server has the action, and throws if it
/// fails.
class RemoteDesktop {
 public:
  /// `whileWaiting` runs the devices, since a paste or a drop needs their answer.
  explicit RemoteDesktop(std::function<void()> whileWaiting);

  /// Calls the method of User that the first word names.
  std::string ask(const Words& request);
  /// For a method that returns two numbers.
  glm::ivec2 askPair(const Words& request);
  /// Runs xdotool, with WINDOW standing for the watched window. A key's number is its X keycode.
  void act(Words arguments);
  /// Moves the pointer, in pixels from the top left of the watched window.
  void point(int x, int y);
  /// The watched window's pixels as the server has them.
  Image capture();
  CursorShot captureCursor();

 private:
  std::function<void()> whileWaiting_;
  std::string folder_;
};

}  // namespace marsh::test
