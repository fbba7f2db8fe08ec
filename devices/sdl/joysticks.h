#pragma once

#include <marshlight/core/logger.h>

#include <vector>

#include "common/event_queue.h"
#include "sdl/session.h"

namespace marsh::sdl {

/// Keeps every joystick open, and translates its events.
class Joysticks {
 public:
  Joysticks(const Session& sdl, EventQueue& events, Logger& logger) : sdl_(sdl), events_(events), logger_(logger) {}
  Joysticks(const Joysticks&) = delete;
  Joysticks& operator=(const Joysticks&) = delete;
  ~Joysticks();

  void handle(const SDL_Event& event);
  [[nodiscard]] bool isEmpty() const { return open_.empty(); }
  [[nodiscard]] bool needsUpdate() const { return listChanged_; }
  /// Opens what has been plugged in, and closes what has gone. The first call starts SDL's search for joysticks.
  void update();

 private:
  void open(int index);
  void pushAxis(int id, int index, Sint16 value);
  void pushButton(int id, int index, bool down);
  void pushHat(int id, int index, Uint8 directions);

  const Session& sdl_;
  EventQueue& events_;
  Logger& logger_;
  std::vector<Owned<SDL_Joystick>> open_;
  bool started_ = false;
  bool listChanged_ = true;
};

}  // namespace marsh::sdl
