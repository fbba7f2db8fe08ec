#pragma once

#include <marshlight/core/key.h>

#include <string_view>

namespace marsh {

/// The enumerator's name, such as "LeftShift", or "Unknown".
std::string_view toString(Key key);
std::string_view toString(Scancode scancode);

// For ports, and for hosts that post their own events. Each gives `Unknown` for what it does not know.

/// From a Linux input code, which Wayland passes on as it is. An X11 keycode is 8 more.
Scancode scancodeFromEvdev(unsigned code);
/// From a PC set-1 make code, with 0xE000 added for an extended key. As in Windows' key messages, Pause is 0x45 and
/// NumLock is 0xE045.
Scancode scancodeFromSet1(unsigned code);
/// The key at that place on a US keyboard, which for a key that types nothing is the key on any layout.
Key getUsKey(Scancode scancode);
/// The key that is labelled with an ASCII letter of either case, a digit or a sign.
Key keyFromCharacter(char32_t character);
/// The same for the key at `place`. On a layout with no Latin letters it keeps its US name, so that shortcuts work.
Key keyFromLabel(char32_t label, Scancode place);

}  // namespace marsh
