#include "win32/controller.h"

#include <xinput.h>

#include "common/shared_library.h"
#include "core/fail.h"

namespace marsh::win32 {
namespace {

using GetState = decltype(&XInputGetState);

/// The controls are in the order that Linux gives them.
class Pad final : public Controller {
 public:
  Pad(GetState getState, DWORD slot) : getState_(getState), slot_(slot) {
    name = identity = fmt::format("XInput pad {}", slot + 1);
    layout = {.axes = 6, .buttons = 11, .hats = 1};
  }

  bool read(Controls& controls) override {
    XINPUT_STATE state{};
    if (getState_(slot_, &state) != ERROR_SUCCESS) return false;
    const XINPUT_GAMEPAD& pad = state.Gamepad;
    const auto stick = [](int value) { return value / 32767.0f; };
    const auto trigger = [](int value) { return value / 127.5f - 1.0f; };
    controls.axes = {stick(pad.sThumbLX), stick(-pad.sThumbLY), trigger(pad.bLeftTrigger),
                     stick(pad.sThumbRX), stick(-pad.sThumbRY), trigger(pad.bRightTrigger)};
    const auto isDown = [&](int button) { return (pad.wButtons & button) != 0 ? 1 : 0; };
    // Windows keeps the guide button to itself.
    constexpr std::array kButtons = {XINPUT_GAMEPAD_A,
                                     XINPUT_GAMEPAD_B,
                                     XINPUT_GAMEPAD_X,
                                     XINPUT_GAMEPAD_Y,
                                     XINPUT_GAMEPAD_LEFT_SHOULDER,
                                     XINPUT_GAMEPAD_RIGHT_SHOULDER,
                                     XINPUT_GAMEPAD_BACK,
                                     XINPUT_GAMEPAD_START,
                                     0,
                                     XINPUT_GAMEPAD_LEFT_THUMB,
                                     XINPUT_GAMEPAD_RIGHT_THUMB};
    for (std::size_t index = 0; index < kButtons.size(); ++index) controls.buttons[index] = isDown(kButtons[index]);
    controls.hats[0] = {isDown(XINPUT_GAMEPAD_DPAD_RIGHT) - isDown(XINPUT_GAMEPAD_DPAD_LEFT),
                        isDown(XINPUT_GAMEPAD_DPAD_DOWN) - isDown(XINPUT_GAMEPAD_DPAD_UP)};
    return true;
  }

 private:
  GetState getState_;
  DWORD slot_;
};

}  // namespace

Controllers findXInputPads() {
  // The one version that every edition of Windows has.
  const auto getState = SharedLibrary("xinput9_1_0.dll").get<GetState>("XInputGetState");
  Controllers pads;
  for (DWORD slot = 0; slot < XUSER_MAX_COUNT; ++slot) {
    XINPUT_STATE state{};
    if (getState(slot, &state) == ERROR_SUCCESS) pads.push_back(std::make_unique<Pad>(getState, slot));
  }
  return pads;
}

}  // namespace marsh::win32
