#include "win32/text_input.h"

#include <imm.h>

#include <algorithm>
#include <utility>

namespace marsh::win32 {
namespace {

/// Holds null while the input method is off.
auto getInputContext(HWND window) {
  const auto release = [window](HIMC context) { ImmReleaseContext(window, context); };
  return std::unique_ptr<std::remove_pointer_t<HIMC>, decltype(release)>(ImmGetContext(window), release);
}

std::wstring readString(HIMC context, DWORD which) {
  const LONG bytes = std::max(ImmGetCompositionStringW(context, which, nullptr, 0), 0L);
  std::wstring text(bytes / sizeof(wchar_t), L'\0');
  ImmGetCompositionStringW(context, which, text.data(), bytes);
  return text;
}

}  // namespace

TextInput::TextInput(HWND window, EventQueue& events) : window_(window), events_(events) {
  ImmAssociateContextEx(window_, nullptr, 0);
}

void TextInput::apply(bool active, Rect caret) {
  caret_ = caret;
  if (std::exchange(active_, active) != active) {
    if (const auto context = getInputContext(window_)) ImmNotifyIME(context.get(), NI_COMPOSITIONSTR, CPS_CANCEL, 0);
    ImmAssociateContextEx(window_, nullptr, active ? IACE_DEFAULT : 0);
  }
  placeCandidates();
}

Answer TextInput::handle(const Message& message) {
  switch (message.id) {
    case WM_CHAR:
      addCharacter(static_cast<wchar_t>(message.wParam));
      return 0;
    case WM_IME_SETCONTEXT:
      // The application draws the composition. The input method still draws the candidates.
      return DefWindowProcW(window_, message.id, message.wParam, message.lParam & ~LPARAM{ISC_SHOWUICOMPOSITIONWINDOW});
    case WM_IME_STARTCOMPOSITION:
      placeCandidates();
      return 0;
    case WM_IME_COMPOSITION:
      readComposition(message.lParam);
      // Windows would send the result again, as characters.
      return 0;
    case WM_IME_ENDCOMPOSITION:
      events_.push({.type = EventType::TextComposition});
      return 0;
    default:
      return {};
  }
}

void TextInput::addCharacter(wchar_t unit) {
  const wchar_t pair[] = {std::exchange(highSurrogate_, IS_HIGH_SURROGATE(unit) ? unit : 0), unit};
  if (IS_SURROGATE_PAIR(pair[0], unit)) {
    events_.push({.type = EventType::TextInput, .text = toNarrow({pair, 2})});
  } else if (!IS_HIGH_SURROGATE(unit) && !IS_LOW_SURROGATE(unit)) {
    events_.push({.type = EventType::TextInput, .text = toNarrow({&unit, 1})});
  }
}

void TextInput::readComposition(LPARAM changes) {
  const auto context = getInputContext(window_);
  if (!context) return;
  if ((changes & GCS_RESULTSTR) != 0 || changes == 0) events_.push({.type = EventType::TextComposition});
  if ((changes & GCS_RESULTSTR) != 0) {
    events_.push({.type = EventType::TextInput, .text = toNarrow(readString(context.get(), GCS_RESULTSTR))});
  }
  if ((changes & (GCS_COMPSTR | GCS_CURSORPOS)) != 0) {
    const std::wstring text = readString(context.get(), GCS_COMPSTR);
    const std::size_t caret = LOWORD(ImmGetCompositionStringW(context.get(), GCS_CURSORPOS, nullptr, 0));
    events_.push({.type = EventType::TextComposition,
                  .text = toNarrow(text),
                  .caret = static_cast<int>(toNarrow(text.substr(0, caret)).size())});
  }
}

// Some input methods heed only the first call, and others only the second.
void TextInput::placeCandidates() const {
  const auto context = getInputContext(window_);
  if (!context) return;
  const RECT area{caret_.x, caret_.y, caret_.x + caret_.width, caret_.y + caret_.height};
  COMPOSITIONFORM composition{CFS_POINT, {area.left, area.top}, area};
  ImmSetCompositionWindow(context.get(), &composition);
  CANDIDATEFORM candidates{0, CFS_EXCLUDE, {area.left, area.top}, area};
  ImmSetCandidateWindow(context.get(), &candidates);
}

}  // namespace marsh::win32
