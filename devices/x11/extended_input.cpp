#include "x11/extended_input.h"

#include <marshlight/device/input_state.h>

#include <memory>

#include "core/fail.h"

namespace marsh::x11 {

ExtendedInput::ExtendedInput(TopWindow& window, Device& device)
    : x_(window.getConnection()), window_(window.getId()), device_(device) {
  int unused = 0;
  int major = 2;
  int minor = 2;
  if (!x_.XQueryExtension(x_.getDisplay(), "XInputExtension", &opcode_, &unused, &unused) ||
      xi_.XIQueryVersion(x_.getDisplay(), &major, &minor) != Success || minor < 2) {
    fail("the X server lacks XInput 2.2");
  }
  select(window_, {XI_TouchBegin, XI_TouchUpdate, XI_TouchEnd});
}

void ExtendedInput::select(Window window, std::initializer_list<int> types) const {
  std::array<unsigned char, XIMaskLen(XI_LASTEVENT)> bits{};
  for (const int type : types) XISetMask(bits.data(), type);
  XIEventMask mask{XIAllMasterDevices, static_cast<int>(bits.size()), bits.data()};
  xi_.XISelectEvents(x_.getDisplay(), window, &mask, 1);
}

bool ExtendedInput::holdPointer(bool hold) {
  Display* display = x_.getDisplay();
  if (hold) {
    Window window = 0;
    glm::ivec2 position{0};
    int inside = 0;
    unsigned buttons = 0;
    x_.XQueryPointer(display, x_.getRoot(), &window, &window, &position.x, &position.y, &inside, &inside, &buttons);
    if (x_.XGrabPointer(display, window_, False, ButtonPressMask | ButtonReleaseMask, GrabModeAsync, GrabModeAsync,
                        window_, 0, CurrentTime) != GrabSuccess) {
      return false;
    }
    heldAt_ = position;
    axes_.clear();
    select(x_.getRoot(), {XI_RawMotion});
  } else if (const auto position = std::exchange(heldAt_, std::nullopt)) {
    select(x_.getRoot(), {});
    x_.XWarpPointer(display, 0, x_.getRoot(), 0, 0, 0, 0, position->x, position->y);
    x_.XUngrabPointer(display, CurrentTime);
  }
  x_.sync();
  return hold;
}

void ExtendedInput::handle(XEvent& event) {
  XGenericEventCookie& cookie = event.xcookie;
  if (event.type != GenericEvent || cookie.extension != opcode_ || !x_.XGetEventData(x_.getDisplay(), &cookie)) return;
  const auto release = [this](XGenericEventCookie* owned) { x_.XFreeEventData(x_.getDisplay(), owned); };
  const std::unique_ptr<XGenericEventCookie, decltype(release)> owner(&cookie, release);
  if (cookie.evtype == XI_RawMotion) {
    if (heldAt_) postMotion(*static_cast<const XIRawEvent*>(cookie.data));
  } else if (cookie.evtype >= XI_TouchBegin && cookie.evtype <= XI_TouchEnd) {
    postTouch(*static_cast<const XIDeviceEvent*>(cookie.data));
  }
}

std::array<ExtendedInput::Axis, 2>& ExtendedInput::getAxes(int source) {
  const auto [entry, isNew] = axes_.try_emplace(source);
  std::array<Axis, 2>& axes = entry->second;
  if (!isNew) return axes;
  int count = 0;
  XIDeviceInfo* info = nullptr;
  x_.attempt([&] { info = xi_.XIQueryDevice(x_.getDisplay(), source, &count); });
  if (!info) return axes;
  const Screen* screen = DefaultScreenOfDisplay(x_.getDisplay());
  for (const XIAnyClassInfo* any : std::span(info->classes, info->num_classes)) {
    if (any->type != XIValuatorClass) continue;
    const auto* axis = reinterpret_cast<const XIValuatorClassInfo*>(any);
    if (axis->number > 1 || axis->mode != XIModeAbsolute) continue;
    axes[axis->number].absolute = true;
    const int pixels = axis->number == 0 ? screen->width : screen->height;
    if (axis->max > axis->min) axes[axis->number].pixelsPerStep = pixels / (axis->max - axis->min);
  }
  xi_.XIFreeDeviceInfo(info);
  return axes;
}

void ExtendedInput::postMotion(const XIRawEvent& raw) {
  std::array<Axis, 2>& axes = getAxes(raw.sourceid);
  Event event{.type = EventType::MouseMoved, .modifiers = device_.getInput().getModifiers()};
  const double* values = raw.raw_values;
  for (int index = 0; index < 2 && raw.valuators.mask_len > 0; ++index) {
    if (!XIMaskIsSet(raw.valuators.mask, index)) continue;
    Axis& axis = axes[index];
    const double value = *values++;
    const double origin = axis.absolute ? std::exchange(axis.last, value).value_or(value) : 0.0;
    event.delta[index] = static_cast<float>((value - origin) * axis.pixelsPerStep);
  }
  device_.postEvent(event);
}

void ExtendedInput::postTouch(const XIDeviceEvent& touch) {
  constexpr std::array kTouch = {EventType::TouchDown, EventType::TouchMoved, EventType::TouchUp};
  constexpr std::array kMouse = {EventType::MouseDown, EventType::MouseMoved, EventType::MouseUp};
  const int phase = touch.evtype - XI_TouchBegin;
  const glm::vec2 position(touch.event_x, touch.event_y);
  device_.postEvent({.type = kTouch[phase], .position = position, .id = touch.detail});
  // The server stops acting the mouse for a window that takes touches.
  if (touch.flags & XITouchEmulatingPointer) {
    device_.postEvent({.type = kMouse[phase], .position = position, .time = touch.time / 1000.0});
  }
}

}  // namespace marsh::x11
