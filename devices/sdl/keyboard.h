#pragma once

#include "common/event_queue.h"
#include "sdl/window.h"

namespace marsh::sdl {

KeyModifiers translateModifiers(unsigned held);

/// Keys and text.
class Keyboard {
 public:
  Keyboard(AppWindow& window, EventQueue& events) : sdl_(window.getSession()), window_(window), events_(events) {}

  void handle(const SDL_Event& event);
  void setTextInput(bool active, Rect caret);

 private:
  void handleKey(const SDL_KeyboardEvent& key);
  void handleComposition(std::string_view text, int caretCharacter);
  void applyTextInput() const;

  const Session& sdl_;
  AppWindow& window_;
  EventQueue& events_;
  bool takesText_ = false;
  Rect caret_;
};

}  // namespace marsh::sdl
