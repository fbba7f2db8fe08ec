#include "sdl/session.h"

#include <cmath>
#include <cstdlib>
#include <string>
#include <utility>

#include "core/fail.h"

namespace marsh::sdl {
namespace {

// Kept among SDL's hints, since they are facts about the process's one SDL.
constexpr const char* kStartedByDevice = "MARSHLIGHT_STARTED_SDL";
constexpr const char* kAbandoned = "MARSHLIGHT_ABANDONED_SDL";

// SDL's defaults suit a game that has the machine to itself. The program and the environment can override these.
constexpr std::pair<const char*, const char*> kHints[] = {
    {SDL_HINT_NO_SIGNAL_HANDLERS, "1"},
    {SDL_HINT_VIDEO_ALLOW_SCREENSAVER, "1"},
    {SDL_HINT_VIDEO_X11_NET_WM_BYPASS_COMPOSITOR, "0"},
    {SDL_HINT_VIDEO_MINIMIZE_ON_FOCUS_LOSS, "0"},
    {SDL_HINT_QUIT_ON_LAST_WINDOW_CLOSE, "0"},
    {SDL_HINT_MOUSE_FOCUS_CLICKTHROUGH, "1"},
    {SDL_HINT_JOYSTICK_ALLOW_BACKGROUND_EVENTS, "1"},
    {SDL_HINT_IME_SUPPORT_EXTENDED_TEXT, "1"},
    {SDL_HINT_FRAMEBUFFER_ACCELERATION, "0"},
    {kStartedByDevice, "1"},
};

std::string_view getVariable(const char* name) {
  const char* value = std::getenv(name);
  return value ? value : "";
}

}  // namespace

Session::Session(bool hosted) {
  if (SDL_GetHintBoolean(kAbandoned, SDL_FALSE)) fail("SDL has lost its X server, and cannot connect to another");
  if (SDL_WasInit(SDL_INIT_VIDEO)) {
    check(SDL_InitSubSystem(SDL_INIT_VIDEO) == 0, "share SDL");
  } else {
    start(hosted);
  }
  emptiesQueue_ = !hosted || wasStartedByDevice();
}

Session::~Session() {
  watch({});
  if (SDL_GetHintBoolean(kAbandoned, SDL_FALSE)) return;
  SDL_QuitSubSystem(SDL_INIT_VIDEO);
  if (!SDL_WasInit(SDL_INIT_VIDEO)) SDL_ResetHint(kStartedByDevice);
}

void Session::start(bool hosted) const {
  for (const auto& [name, value] : kHints) SDL_SetHintWithPriority(name, value, SDL_HINT_DEFAULT);
  if (const char* chosen = SDL_GetHint(SDL_HINT_VIDEODRIVER); chosen && *chosen) {
    check(SDL_InitSubSystem(SDL_INIT_VIDEO) == 0, "start the video driver that SDL_VIDEODRIVER names");
    return;
  }

  // Left to choose, SDL would end up with a driver that shows nothing.
  std::string faults;
  for (const auto& [driver, variable] : {std::pair{"x11", "DISPLAY"}, std::pair{"wayland", "WAYLAND_DISPLAY"}}) {
    if (!faults.empty()) faults += ", and ";
    if (getVariable(variable).empty()) {
      faults += fmt::format("{} is not set", variable);
    } else {
      SDL_SetHintWithPriority(SDL_HINT_VIDEODRIVER, driver, SDL_HINT_OVERRIDE);
      const bool started = SDL_InitSubSystem(SDL_INIT_VIDEO) == 0;
      SDL_ResetHint(SDL_HINT_VIDEODRIVER);
      if (started) return;
      faults +=
          fmt::format("no server accepts a connection at {}={} ({})", variable, getVariable(variable), SDL_GetError());
    }
    if (hosted) break;
  }
  SDL_ResetHint(kStartedByDevice);
  fail("{}", faults);
}

void Session::watch(Watcher watcher) {
  if (watcher_) SDL_DelEventWatch(forward, this);
  watcher_ = std::move(watcher);
  if (watcher_) SDL_AddEventWatch(forward, this);
}

int Session::forward(void* self, SDL_Event* event) {
  // The program may push events of its own from any thread.
  if (event->type < SDL_USEREVENT) static_cast<Session*>(self)->watcher_(*event);
  return 0;
}

void Session::pump() const {
  SDL_PumpEvents();
  SDL_Event event;
  while (emptiesQueue_ && SDL_PeepEvents(&event, 1, SDL_GETEVENT, SDL_FIRSTEVENT, SDL_LASTEVENT) > 0) discard(event);
}

void Session::discard(const SDL_Event& event) const {
  if (event.type == SDL_DROPFILE || event.type == SDL_DROPTEXT) SDL_free(event.drop.file);
  if (event.type == SDL_TEXTEDITING_EXT) SDL_free(event.editExt.text);
}

void Session::wait(double seconds) const {
  if (SDL_Event event; SDL_WaitEventTimeout(&event, static_cast<int>(std::ceil(seconds * 1000.0)))) discard(event);
}

void Session::abandon() const {
  SDL_SetHint(kAbandoned, "1");
}

bool Session::wasStartedByDevice() const {
  return SDL_GetHintBoolean(kStartedByDevice, SDL_FALSE);
}

void Session::check(bool succeeded, const char* action) const {
  if (!succeeded) fail("cannot {}: {}", action, SDL_GetError());
}

}  // namespace marsh::sdl
