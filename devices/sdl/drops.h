#pragma once

#include <string>
#include <vector>

#include "common/event_queue.h"
#include "sdl/window.h"

namespace marsh::sdl {

/// Gathers the files of a drop, which SDL sends one by one.
class Drops {
 public:
  Drops(AppWindow& window, EventQueue& events) : window_(window), events_(events) {}

  void handle(const SDL_Event& event);

 private:
  AppWindow& window_;
  EventQueue& events_;
  std::vector<std::string> paths_;
};

}  // namespace marsh::sdl
