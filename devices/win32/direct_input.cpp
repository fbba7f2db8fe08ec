#include "win32/controller.h"

#define DIRECTINPUT_VERSION 0x0800
#include <dinput.h>

#include <algorithm>
#include <cmath>
#include <cstddef>
#include <numbers>

#include "common/shared_library.h"

namespace marsh::win32 {
namespace {

constexpr LONG kAxisLimit = 32767;

struct ReleaseObject {
  void operator()(IUnknown* object) const { object->Release(); }
};
template <class Interface>
using Com = std::unique_ptr<Interface, ReleaseObject>;

bool isXInputPath(std::wstring_view path) {
  return path.find(L"IG_") != std::wstring_view::npos || path.find(L"ig_") != std::wstring_view::npos;
}

/// Far quicker than DirectInput's own search, which can take many frames.
bool isAnyPluggedIn() {
  UINT count = 0;
  GetRawInputDeviceList(nullptr, &count, sizeof(RAWINPUTDEVICELIST));
  std::vector<RAWINPUTDEVICELIST> devices(count);
  if (count > 0 && GetRawInputDeviceList(devices.data(), &count, sizeof(RAWINPUTDEVICELIST)) == UINT_MAX) return true;
  return std::ranges::any_of(devices, [](const RAWINPUTDEVICELIST& device) {
    RID_DEVICE_INFO info{};
    UINT size = info.cbSize = sizeof info;
    GetRawInputDeviceInfoW(device.hDevice, RIDI_DEVICEINFO, &info, &size);
    // The desktop page's joystick, game pad and multi-axis controller.
    const USHORT usage = info.dwType == RIM_TYPEHID && info.hid.usUsagePage == 1 ? info.hid.usUsage : 0;
    return usage == 4 || usage == 5 || usage == 8;
  });
}

glm::ivec2 toHat(DWORD hundredthsOfDegrees) {
  if (LOWORD(hundredthsOfDegrees) == 0xffff) return {0, 0};
  const double angle = hundredthsOfDegrees * std::numbers::pi / 18000;
  return {std::lround(std::sin(angle)), std::lround(-std::cos(angle))};
}

class DirectInputJoystick final : public Controller {
 public:
  DirectInputJoystick(std::shared_ptr<IDirectInput8W> api, IDirectInputDevice8W* device)
      : api_(std::move(api)), device_(device) {}

  /// False if it is XInput's, or cannot be used.
  bool open(const DIDEVICEINSTANCEW& instance, HWND window) {
    DIPROPGUIDANDPATH path{{sizeof path, sizeof path.diph, 0, DIPH_DEVICE}, {}, {}};
    DIDEVCAPS capabilities{};
    capabilities.dwSize = sizeof capabilities;
    if (FAILED(device_->GetProperty(DIPROP_GUIDANDPATH, &path.diph)) || isXInputPath(path.wszPath) ||
        FAILED(device_->SetDataFormat(&c_dfDIJoystick2)) || FAILED(device_->GetCapabilities(&capabilities))) {
      return false;
    }
    device_->SetCooperativeLevel(window, DISCL_BACKGROUND | DISCL_NONEXCLUSIVE);
    // The state starts with six axes and two sliders. Only those that exist take a range.
    for (DWORD slot = 0; slot < 8; ++slot) {
      const DIPROPRANGE range{
          {sizeof range, sizeof range.diph, slot * DWORD{sizeof(LONG)}, DIPH_BYOFFSET}, -kAxisLimit, kAxisLimit};
      if (SUCCEEDED(device_->SetProperty(DIPROP_RANGE, &range.diph))) axisSlots_.push_back(slot);
    }
    identity = toNarrow(path.wszPath);
    name = toNarrow(instance.tszProductName);
    layout = {.axes = static_cast<int>(axisSlots_.size()),
              .buttons = static_cast<int>(std::min(capabilities.dwButtons, 128UL)),
              .hats = static_cast<int>(std::min(capabilities.dwPOVs, 4UL))};
    return true;
  }

  bool read(Controls& controls) override {
    if (FAILED(device_->Poll()) && SUCCEEDED(device_->Acquire())) device_->Poll();
    DIJOYSTATE2 state{};
    if (FAILED(device_->GetDeviceState(sizeof state, &state))) return false;
    const std::array axes = {state.lX,  state.lY,  state.lZ,           state.lRx,
                             state.lRy, state.lRz, state.rglSlider[0], state.rglSlider[1]};
    for (int axis = 0; axis < layout.axes; ++axis) controls.axes[axis] = axes[axisSlots_[axis]] / float{kAxisLimit};
    for (int button = 0; button < layout.buttons; ++button) controls.buttons[button] = state.rgbButtons[button] >= 0x80;
    for (int hat = 0; hat < layout.hats; ++hat) controls.hats[hat] = toHat(state.rgdwPOV[hat]);
    return true;
  }

 private:
  std::shared_ptr<IDirectInput8W> api_;
  Com<IDirectInputDevice8W> device_;
  std::vector<DWORD> axisSlots_;
};

struct Instances {
  std::array<DIDEVICEINSTANCEW, 32> found;
  std::size_t count = 0;

  static BOOL CALLBACK add(const DIDEVICEINSTANCEW* instance, void* context) {
    auto& self = *static_cast<Instances*>(context);
    self.found[self.count++] = *instance;
    return self.count < self.found.size() ? DIENUM_CONTINUE : DIENUM_STOP;
  }
};

}  // namespace

Controllers findDirectInputJoysticks(HWND window) {
  if (!isAnyPluggedIn()) return {};
  const auto create = SharedLibrary("dinput8.dll").get<decltype(&DirectInput8Create)>("DirectInput8Create");
  void* created = nullptr;
  if (FAILED(create(getModule(), DIRECTINPUT_VERSION, IID_IDirectInput8W, &created, nullptr))) return {};
  const std::shared_ptr<IDirectInput8W> api(static_cast<IDirectInput8W*>(created), ReleaseObject());

  Instances instances;
  api->EnumDevices(DI8DEVCLASS_GAMECTRL, Instances::add, &instances, DIEDFL_ATTACHEDONLY);
  Controllers joysticks;
  for (std::size_t index = 0; index < instances.count; ++index) {
    IDirectInputDevice8W* device = nullptr;
    if (FAILED(api->CreateDevice(instances.found[index].guidInstance, &device, nullptr))) continue;
    auto joystick = std::make_unique<DirectInputJoystick>(api, device);
    if (joystick->open(instances.found[index], window)) joysticks.push_back(std::move(joystick));
  }
  return joysticks;
}

}  // namespace marsh::win32
