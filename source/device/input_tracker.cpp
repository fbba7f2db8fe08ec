#include "device/input_tracker.h"

#include <algorithm>
#include <cmath>
#include <utility>

#include "device/clean_text.h"

namespace marsh {
namespace {

constexpr double kDoubleClickSeconds = 0.5;
constexpr float kDoubleClickUnits = 4.0f;
constexpr glm::vec2 kNoMotion{0.0f};

template <class Edges, class Code>
void noteEdge(Edges& edges, Code code, bool down) {
  (down ? edges.pressed : edges.released).set(static_cast<std::size_t>(code));
}

}  // namespace

InputTracker::InputTracker() {
  // So that typing allocates nothing.
  state_.keys_.reserve(16);
  state_.touches_.reserve(10);
}

std::optional<Event> InputTracker::getReleaseBefore(const Event& event) const {
  if (event.type == EventType::JoystickDisconnected) return joysticks_.getRelease(event.id);
  if (event.type != EventType::FocusLost) return std::nullopt;
  // The real releases will go to another window.
  if (!state_.keys_.empty()) {
    return Event{.type = EventType::KeyUp, .key = state_.keys_.back().key, .scancode = state_.keys_.back().scancode};
  }
  for (std::size_t button = 0; button < state_.buttons_.size(); ++button) {
    if (!state_.buttons_[button]) continue;
    return Event{.type = EventType::MouseUp, .position = state_.position_, .button = static_cast<MouseButton>(button)};
  }
  if (!state_.touches_.empty()) {
    const Touch& touch = state_.touches_.back();
    return Event{.type = EventType::TouchUp, .position = touch.position, .id = touch.id};
  }
  if (composing_) return Event{.type = EventType::TextComposition};
  return std::nullopt;
}

bool InputTracker::track(Event& event, float scale) {
  switch (event.type) {
    case EventType::KeyDown:
    case EventType::KeyUp:
      return trackKey(event);
    case EventType::TextInput:
    case EventType::TextComposition:
      return trackText(event);
    case EventType::MouseMoved:
      return trackMotion(event);
    case EventType::MouseDown:
    case EventType::MouseUp:
      return trackButton(event, scale);
    case EventType::MouseWheel:
      placePointer(event);
      pending_.wheel += event.wheel;
      return true;
    case EventType::MouseEntered:
    case EventType::MouseLeft: {
      const bool inside = event.type == EventType::MouseEntered;
      if (std::exchange(state_.inside_, inside) == inside) return false;
      // A drag goes on outside, with no jump.
      if (state_.buttons_.none()) knowsPosition_ = false;
      return true;
    }
    case EventType::TouchDown:
    case EventType::TouchMoved:
    case EventType::TouchUp:
      return trackTouch(event);
    case EventType::JoystickConnected:
    case EventType::JoystickDisconnected:
    case EventType::JoystickAxisMoved:
    case EventType::JoystickButtonDown:
    case EventType::JoystickButtonUp:
    case EventType::JoystickHatMoved:
      return joysticks_.track(event);
    case EventType::FocusGained:
    case EventType::FocusLost: {
      const bool focused = event.type == EventType::FocusGained;
      return std::exchange(state_.focused_, focused) != focused;
    }
    case EventType::FilesDropped:
      return !event.paths.empty();
    default:
      return true;
  }
}

void InputTracker::publishFrame() {
  state_.frame_ = std::exchange(pending_, {});
  state_.text_.swap(pendingText_);
  pendingText_.clear();
  joysticks_.publishFrame();
}

void InputTracker::setPointerHeld(bool held) {
  pointerHeld_ = held;
  knowsPosition_ = false;
}

bool InputTracker::trackKey(Event& event) {
  auto& keys = state_.keys_;
  const auto held = std::ranges::find_if(keys, [&](const InputState::HeldKey& key) {
    return key.scancode == event.scancode && (key.scancode != Scancode::Unknown || key.key == event.key);
  });
  const bool down = event.type == EventType::KeyDown;
  const bool wasDown = held != keys.end();
  if (!down && !wasDown) return false;
  // A key keeps the label of its press, even if the layout changes.
  if (wasDown) event.key = held->key;
  event.repeat = down && wasDown;
  if (event.repeat) return true;
  if (down) {
    keys.push_back({event.key, event.scancode});
  } else {
    keys.erase(held);
  }
  noteEdge(pending_.keys, event.key, down);
  noteEdge(pending_.scancodes, event.scancode, down);
  return true;
}

bool InputTracker::trackText(Event& event) {
  const std::string_view given = takesText ? std::string_view(event.text) : std::string_view();
  const std::size_t caretGiven = std::max(event.caret, 0);
  std::size_t caret = toPrintable(given.substr(0, caretGiven)).size();
  event.text = toPrintable(given);
  if (event.type == EventType::TextInput) {
    pendingText_ += event.text;
    return !event.text.empty();
  }
  caret = std::min(caret, event.text.size());
  while (caret > 0 && (event.text[caret] & 0xc0) == 0x80) --caret;
  event.caret = static_cast<int>(caret);
  return std::exchange(composing_, !event.text.empty()) || composing_;
}

void InputTracker::placePointer(Event& event) {
  if (pointerHeld_) event.position = state_.position_;
  state_.position_ = event.position;
}

bool InputTracker::trackMotion(Event& event) {
  const bool measurable = std::exchange(knowsPosition_, true);
  if (event.delta == kNoMotion && measurable && !pointerHeld_) event.delta = event.position - state_.position_;
  if (event.delta == kNoMotion && pointerHeld_) return false;
  placePointer(event);
  pending_.motion += event.delta;
  return true;
}

bool InputTracker::trackButton(Event& event, float scale) {
  const auto index = static_cast<std::size_t>(event.button);
  const bool down = event.type == EventType::MouseDown;
  if (!down && !state_.buttons_[index]) return false;
  state_.buttons_[index] = down;
  placePointer(event);
  noteEdge(pending_.buttons, event.button, down);
  if (down) {
    knowsPosition_ = true;
    const auto last = std::exchange(lastClick_, Click{event.button, event.position, event.time});
    const auto isNear = [&](int axis) {
      return std::abs(event.position[axis] - last->position[axis]) <= kDoubleClickUnits * scale;
    };
    const bool follows = last && last->button == event.button &&
                         std::abs(event.time - last->time) <= kDoubleClickSeconds && isNear(0) && isNear(1);
    clicks_[index] = follows ? clicks_[index] + 1 : 1;
  }
  event.clicks = clicks_[index];
  return true;
}

bool InputTracker::trackTouch(Event& event) {
  auto& touches = state_.touches_;
  const auto touch = std::ranges::find(touches, event.id, &Touch::id);
  if (event.type == EventType::TouchDown) {
    if (touch != touches.end()) return false;
    touches.push_back({event.id, event.position});
    return true;
  }
  if (touch == touches.end()) return false;
  event.delta = event.position - std::exchange(touch->position, event.position);
  if (event.type == EventType::TouchUp) touches.erase(touch);
  return true;
}

}  // namespace marsh
