#include "win32/keyboard.h"

#include <marshlight/device/keyboard.h>

namespace marsh::win32 {
namespace {

bool isDown(int virtualKey) {
  return GetKeyState(virtualKey) < 0;
}

bool isExtended(LPARAM lParam) {
  return (HIWORD(lParam) & KF_EXTENDED) != 0;
}

Scancode findScancode(const Message& message) {
  // These have other codes under a modifier, or share one.
  if (message.wParam == VK_SNAPSHOT) return Scancode::PrintScreen;
  if (message.wParam == VK_PAUSE || message.wParam == VK_CANCEL) return Scancode::Pause;
  if (message.wParam == VK_NUMLOCK) return Scancode::NumLock;
  const unsigned code = LOBYTE(HIWORD(message.lParam));
  // On-screen keyboards and macro programs may send none.
  if (code == 0) return scancodeFromSet1(MapVirtualKeyW(message.wParam, MAPVK_VK_TO_VSC_EX));
  // Some input methods mark the right Shift as extended.
  return scancodeFromSet1(isExtended(message.lParam) && message.wParam != VK_SHIFT ? code | 0xe000 : code);
}

Key findKey(UINT virtualKey, Scancode scancode) {
  if ((virtualKey >= 'A' && virtualKey <= 'Z') || (virtualKey >= '0' && virtualKey <= '9')) {
    return keyFromCharacter(virtualKey);
  }
  if (virtualKey < VK_OEM_1 || virtualKey > VK_OEM_102) return getUsKey(scancode);
  // The top bit marks a dead key.
  return keyFromLabel(LOWORD(MapVirtualKeyW(virtualKey, MAPVK_VK_TO_CHAR)), scancode);
}

UINT findSidedKey(const Message& message, Scancode scancode) {
  if (message.wParam == VK_SHIFT) return scancode == Scancode::RightShift ? VK_RSHIFT : VK_LSHIFT;
  if (message.wParam == VK_CONTROL) return isExtended(message.lParam) ? VK_RCONTROL : VK_LCONTROL;
  if (message.wParam == VK_MENU) return isExtended(message.lParam) ? VK_RMENU : VK_LMENU;
  return message.wParam;
}

/// AltGr arrives as a left Control and a right Alt with one time.
bool isRightAltNext() {
  const auto time = static_cast<DWORD>(GetMessageTime());
  MSG next{};
  return PeekMessageW(&next, nullptr, WM_KEYFIRST, WM_KEYLAST, PM_NOREMOVE) && next.wParam == VK_MENU &&
         isExtended(next.lParam) && next.time == time;
}

}  // namespace

Answer Keyboard::handle(const Message& message) {
  switch (message.id) {
    case WM_KEYDOWN:
    case WM_KEYUP:
    case WM_SYSKEYDOWN:
    case WM_SYSKEYUP:
      handleKey(message);
      // Windows still needs these, for Alt+F4.
      return {};
    case WM_SYSCOMMAND:
      // Alt or F10 would open the window's menu and stop the frames. Alt+Space still does.
      return (message.wParam & 0xfff0) == SC_KEYMENU && message.lParam != ' ' ? Answer(0) : Answer();
    case WM_EXITSIZEMOVE:
    case WM_EXITMENULOOP:
      // A modal loop keeps the key messages to itself.
      for (std::size_t code = 0; code < held_.size(); ++code) releaseIfUp(static_cast<Scancode>(code));
      return {};
    case WM_KILLFOCUS:
      held_ = {};
      altGraph_ = false;
      return {};
    default:
      return {};
  }
}

void Keyboard::handleKey(const Message& message) {
  // The input method has taken the first, and the second only carries a character.
  if (message.wParam == VK_PROCESSKEY || message.wParam == VK_PACKET) return;
  const bool down = message.id == WM_KEYDOWN || message.id == WM_SYSKEYDOWN;
  const Scancode scancode = findScancode(message);
  const UINT virtualKey = findSidedKey(message, scancode);
  if (virtualKey == VK_LCONTROL && (down || !held(scancode)) && isRightAltNext()) {
    altGraph_ = true;
    return;
  }

  const bool wasDown = held(scancode) != 0;
  Event event{.type = EventType::KeyDown,
              .key = findKey(virtualKey, scancode),
              .scancode = scancode,
              .modifiers = getModifiersBefore(virtualKey, wasDown)};
  // Windows keeps the press of Print Screen to itself.
  if (down || (scancode == Scancode::PrintScreen && !wasDown)) events_.push(event);
  event.type = EventType::KeyUp;
  if (!down) events_.push(event);
  held(scancode) = down ? virtualKey : 0;
  if (!down && virtualKey == VK_RMENU) altGraph_ = false;
}

void Keyboard::releaseSilentKeys() {
  for (const Scancode scancode :
       {Scancode::LeftShift, Scancode::RightShift, Scancode::LeftSuper, Scancode::RightSuper}) {
    releaseIfUp(scancode);
  }
}

void Keyboard::releaseIfUp(Scancode scancode) {
  const UINT virtualKey = held(scancode);
  if (virtualKey == 0 || isDown(static_cast<int>(virtualKey))) return;
  held(scancode) = 0;
  events_.push({.type = EventType::KeyUp,
                .key = findKey(virtualKey, scancode),
                .scancode = scancode,
                .modifiers = getModifiersBefore(virtualKey, true)});
}

KeyModifiers Keyboard::getModifiersBefore(UINT changed, bool wasDown) const {
  const auto was = [&](int key) { return static_cast<UINT>(key) == changed ? wasDown : isDown(key); };
  return {.shift = was(VK_LSHIFT) || was(VK_RSHIFT),
          .control = was(VK_RCONTROL) ||
                     (altGraph_ ? held_[static_cast<std::size_t>(Scancode::LeftControl)] != 0 : was(VK_LCONTROL)),
          .alt = was(VK_LMENU) || (was(VK_RMENU) && !altGraph_),
          .super = was(VK_LWIN) || was(VK_RWIN)};
}

}  // namespace marsh::win32
