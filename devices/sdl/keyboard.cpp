#include "sdl/keyboard.h"

#include <marshlight/device/keyboard.h>
#include <utf8/unchecked.h>

#include "device/clean_text.h"

namespace marsh::sdl {
namespace {

/// SDL's scancodes are USB usages too, as far as the keyboard page goes.
Scancode translateScancode(int code) {
  if (code == SDL_SCANCODE_AUDIOMUTE) return Scancode::Mute;
  if (code == SDL_SCANCODE_MENU) return Scancode::Menu;
  return code > SDL_SCANCODE_RGUI ? Scancode::Unknown : static_cast<Scancode>(code);
}

Key translateKey(SDL_Keycode label, Scancode place) {
  switch (label) {
    case SDLK_RETURN:
      return Key::Enter;
    case SDLK_ESCAPE:
      return Key::Escape;
    case SDLK_BACKSPACE:
      return Key::Backspace;
    case SDLK_TAB:
      return Key::Tab;
    case SDLK_DELETE:
      return Key::Delete;
    default:
      break;
  }
  if (label & SDLK_SCANCODE_MASK) return getUsKey(translateScancode(label & ~SDLK_SCANCODE_MASK));
  return keyFromLabel(label, place);
}

unsigned getModifierBit(SDL_Keycode label) {
  // In the order of their codes, from the left Control on.
  constexpr SDL_Keymod kBits[] = {KMOD_LCTRL, KMOD_LSHIFT, KMOD_LALT, KMOD_LGUI,
                                  KMOD_RCTRL, KMOD_RSHIFT, KMOD_RALT, KMOD_RGUI};
  return label >= SDLK_LCTRL && label <= SDLK_RGUI ? kBits[label - SDLK_LCTRL] : KMOD_NONE;
}

}  // namespace

KeyModifiers translateModifiers(unsigned held) {
  return {.shift = (held & KMOD_SHIFT) != 0,
          .control = (held & KMOD_CTRL) != 0,
          .alt = (held & KMOD_ALT) != 0,
          .super = (held & KMOD_GUI) != 0};
}

void Keyboard::handle(const SDL_Event& event) {
  switch (event.type) {
    case SDL_KEYDOWN:
    case SDL_KEYUP:
      handleKey(event.key);
      break;
    case SDL_TEXTINPUT:
      events_.push({.type = EventType::TextComposition});
      events_.push({.type = EventType::TextInput, .text = event.text.text});
      break;
    case SDL_TEXTEDITING:
      handleComposition(event.edit.text, event.edit.start);
      break;
    case SDL_TEXTEDITING_EXT:
      handleComposition(event.editExt.text, event.editExt.start);
      break;
    case SDL_WINDOWEVENT:
      if (event.window.event == SDL_WINDOWEVENT_FOCUS_LOST) events_.push({.type = EventType::FocusLost});
      if (event.window.event != SDL_WINDOWEVENT_FOCUS_GAINED) break;
      events_.push({.type = EventType::FocusGained});
      applyTextInput();
      break;
    default:
      break;
  }
}

void Keyboard::handleKey(const SDL_KeyboardEvent& key) {
  const bool down = key.type == SDL_KEYDOWN;
  const Scancode scancode = translateScancode(key.keysym.scancode);
  // SDL gives what is held after the event.
  const unsigned own = getModifierBit(key.keysym.sym);
  const unsigned before = down && !key.repeat ? key.keysym.mod & ~own : key.keysym.mod | own;
  events_.push({.type = down ? EventType::KeyDown : EventType::KeyUp,
                .key = translateKey(key.keysym.sym, scancode),
                .scancode = scancode,
                .modifiers = translateModifiers(before)});
}

// A caret that the input method does not give is negative, and goes to the end.
void Keyboard::handleComposition(std::string_view text, int caretCharacter) {
  std::string valid = toValidUtf8(text);
  auto caret = valid.begin();
  for (int passed = 0; passed != caretCharacter && caret != valid.end(); ++passed) utf8::unchecked::next(caret);
  const auto bytes = static_cast<int>(caret - valid.begin());
  events_.push({.type = EventType::TextComposition, .text = std::move(valid), .caret = bytes});
}

void Keyboard::setTextInput(bool active, Rect caret) {
  takesText_ = active;
  caret_ = caret;
  if (sdl_.SDL_GetKeyboardFocus() == window_.get() && window_.isAlive()) applyTextInput();
}

// SDL has one input method for all windows, so it follows the focus.
void Keyboard::applyTextInput() const {
  if (!takesText_) {
    sdl_.SDL_StopTextInput();
    return;
  }
  const glm::ivec2 corner = window_.toPoints({caret_.x, caret_.y});
  const glm::ivec2 size = window_.toPoints({caret_.width, caret_.height});
  const SDL_Rect caret{corner.x, corner.y, size.x, size.y};
  sdl_.SDL_StartTextInput();
  sdl_.SDL_SetTextInputRect(&caret);
}

}  // namespace marsh::sdl
