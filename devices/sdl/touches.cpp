#include "sdl/touches.h"

#include <algorithm>

namespace marsh::sdl {

void Touches::handle(const SDL_Event& event) {
  if (event.type < SDL_FINGERDOWN || event.type > SDL_FINGERMOTION || event.tfinger.touchId == SDL_MOUSE_TOUCHID)
    return;
  const std::optional<Finger> finger = Finger(event.tfinger.touchId, event.tfinger.fingerId);
  auto slot = std::ranges::find(fingers_, finger);
  if (slot == fingers_.end()) {
    if (event.type != SDL_FINGERDOWN) return;
    slot = std::ranges::find(fingers_, std::optional<Finger>());
    if (slot == fingers_.end()) slot = fingers_.emplace(slot);
  }
  *slot = event.type == SDL_FINGERUP ? std::nullopt : finger;

  // In the order of SDL's types.
  constexpr EventType kTypes[] = {EventType::TouchDown, EventType::TouchUp, EventType::TouchMoved};
  const Size size = window_.getSize();
  events_.push({.type = kTypes[event.type - SDL_FINGERDOWN],
                .position = {event.tfinger.x * size.width, event.tfinger.y * size.height},
                .id = static_cast<int>(slot - fingers_.begin())});
}

}  // namespace marsh::sdl
