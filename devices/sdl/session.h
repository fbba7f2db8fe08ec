#pragma once

#include <functional>
#include <string_view>

#include "sdl/api.h"

namespace marsh::sdl {

/// One device's share of SDL, which has one connection and one event queue for the whole process.
///
/// Each session sees every event as SDL makes it, whichever device is pumping, so the queue itself is only emptied.
class Session : public Api {
 public:
  using Watcher = std::function<void(const SDL_Event&)>;

  /// Throws Error with the cause if there is no display. A `hosted` device draws into another's X11 window.
  explicit Session(bool hosted);
  Session(const Session&) = delete;
  Session& operator=(const Session&) = delete;
  ~Session();

  /// `watcher` runs inside SDL's calls. An empty one ends the watch.
  void watch(Watcher watcher);
  void pump() const;
  /// Sleeps until SDL has an event, or for `seconds`.
  void wait(double seconds) const;

  /// For a lost X server: `object` is not freed and SDL is left running, since Xlib would end the process as SDL closed
  /// its connections.
  template <class Object>
  void abandon(Owned<Object>& object) const {
    object.get_deleter() = [](Object*) {};
    abandon();
  }
  /// False where the program has started SDL's video itself.
  [[nodiscard]] bool wasStartedByDevice() const;
  [[nodiscard]] bool runsOn(std::string_view videoDriver) const { return videoDriver == SDL_GetCurrentVideoDriver(); }
  /// Throws Error with `action` and SDL's reason unless `succeeded`.
  void check(bool succeeded, const char* action) const;

 private:
  void abandon() const;
  void start(bool hosted) const;
  void discard(const SDL_Event& event) const;
  static int forward(void* self, SDL_Event* event);

  Watcher watcher_;
  /// False where the host program runs an SDL loop of its own.
  bool emptiesQueue_ = true;
};

}  // namespace marsh::sdl
