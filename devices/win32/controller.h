#pragma once

#include <marshlight/core/event.h>

#include <array>
#include <bitset>
#include <memory>

#include "common/windows_api.h"

namespace marsh::win32 {

struct Controls {
  std::array<float, 8> axes{};
  std::bitset<128> buttons;
  std::array<glm::ivec2, 4> hats{};
};

/// A joystick of one of Windows' two APIs.
class Controller {
 public:
  virtual ~Controller() = default;

  /// False once it is unplugged.
  virtual bool read(Controls& controls) = 0;

  /// Tells it from the others in the next search.
  std::string identity;
  std::string name;
  JoystickLayout layout;
};

using Controllers = std::vector<std::unique_ptr<Controller>>;

/// Xbox pads. DirectInput would join their two triggers into one axis.
Controllers findXInputPads();
/// All other joysticks. `window` is any window of this process.
Controllers findDirectInputJoysticks(HWND window);

}  // namespace marsh::win32
