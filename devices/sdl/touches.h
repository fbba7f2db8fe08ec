#pragma once

#include <optional>
#include <utility>
#include <vector>

#include "common/event_queue.h"
#include "sdl/window.h"

namespace marsh::sdl {

/// Gives each finger of each touch screen a small id.
class Touches {
 public:
  Touches(AppWindow& window, EventQueue& events) : window_(window), events_(events) {}

  void handle(const SDL_Event& event);

 private:
  using Finger = std::pair<SDL_TouchID, SDL_FingerID>;

  AppWindow& window_;
  EventQueue& events_;
  /// By id, and empty where the id is free.
  std::vector<std::optional<Finger>> fingers_;
};

}  // namespace marsh::sdl
