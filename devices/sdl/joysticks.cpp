#include "sdl/joysticks.h"

#include <fmt/core.h>

#include <algorithm>
#include <utility>

namespace marsh::sdl {

Joysticks::~Joysticks() {
  open_.clear();
  if (started_) sdl_.SDL_QuitSubSystem(SDL_INIT_JOYSTICK);
}

void Joysticks::handle(const SDL_Event& event) {
  switch (event.type) {
    case SDL_JOYAXISMOTION:
      pushAxis(event.jaxis.which, event.jaxis.axis, event.jaxis.value);
      break;
    case SDL_JOYBUTTONDOWN:
    case SDL_JOYBUTTONUP:
      pushButton(event.jbutton.which, event.jbutton.button, event.jbutton.state == SDL_PRESSED);
      break;
    case SDL_JOYHATMOTION:
      pushHat(event.jhat.which, event.jhat.hat, event.jhat.value);
      break;
    case SDL_JOYDEVICEREMOVED:
      events_.push({.type = EventType::JoystickDisconnected, .id = event.jdevice.which});
      [[fallthrough]];
    case SDL_JOYDEVICEADDED:
      listChanged_ = true;
      break;
    default:
      break;
  }
}

void Joysticks::update() {
  if (!listChanged_) return;
  if (!started_) started_ = sdl_.SDL_InitSubSystem(SDL_INIT_JOYSTICK) == 0;
  listChanged_ = false;
  if (!started_) {
    logger_.log(LogLevel::Warning, fmt::format("cannot look for joysticks: {}", sdl_.SDL_GetError()));
    return;
  }
  std::erase_if(open_, [&](const auto& joystick) { return !sdl_.SDL_JoystickGetAttached(joystick.get()); });
  for (int index = 0; index < sdl_.SDL_NumJoysticks(); ++index) {
    const auto isThisOne = [&, id = sdl_.SDL_JoystickGetDeviceInstanceID(index)](const auto& joystick) {
      return sdl_.SDL_JoystickInstanceID(joystick.get()) == id;
    };
    if (std::ranges::none_of(open_, isThisOne)) open(index);
  }
}

void Joysticks::open(int index) {
  SDL_Joystick* joystick = sdl_.SDL_JoystickOpen(index);
  if (!joystick) {
    logger_.log(LogLevel::Info, fmt::format("cannot open a joystick: {}", sdl_.SDL_GetError()));
    return;
  }
  open_.emplace_back(joystick, sdl_.SDL_JoystickClose);
  const int id = sdl_.SDL_JoystickInstanceID(joystick);
  const char* name = sdl_.SDL_JoystickName(joystick);
  const JoystickLayout layout{sdl_.SDL_JoystickNumAxes(joystick), sdl_.SDL_JoystickNumButtons(joystick),
                              sdl_.SDL_JoystickNumHats(joystick)};
  events_.push({.type = EventType::JoystickConnected, .text = name ? name : "", .id = id, .layout = layout});

  // SDL sends no event for where the controls are to begin with.
  sdl_.SDL_JoystickUpdate();
  for (int axis = 0; axis < layout.axes; ++axis) pushAxis(id, axis, sdl_.SDL_JoystickGetAxis(joystick, axis));
  for (int key = 0; key < layout.buttons; ++key) pushButton(id, key, sdl_.SDL_JoystickGetButton(joystick, key) != 0);
  for (int hat = 0; hat < layout.hats; ++hat) pushHat(id, hat, sdl_.SDL_JoystickGetHat(joystick, hat));
}

void Joysticks::pushAxis(int id, int index, Sint16 value) {
  const float share = static_cast<float>(value) / SDL_JOYSTICK_AXIS_MAX;
  events_.push({.type = EventType::JoystickAxisMoved, .id = id, .index = index, .value = share});
}

void Joysticks::pushButton(int id, int index, bool down) {
  events_.push({.type = down ? EventType::JoystickButtonDown : EventType::JoystickButtonUp, .id = id, .index = index});
}

void Joysticks::pushHat(int id, int index, Uint8 directions) {
  const auto has = [&](int direction) { return (directions & direction) != 0 ? 1 : 0; };
  events_.push({.type = EventType::JoystickHatMoved,
                .id = id,
                .index = index,
                .hat = {has(SDL_HAT_RIGHT) - has(SDL_HAT_LEFT), has(SDL_HAT_DOWN) - has(SDL_HAT_UP)}});
}

}  // namespace marsh::sdl
