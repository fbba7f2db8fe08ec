#include "win32/data_transfer.h"

#include <shellapi.h>

#include <algorithm>
#include <cwchar>
#include <tuple>

namespace marsh::win32 {
namespace {

class OpenedClipboard {
 public:
  explicit OpenedClipboard(HWND window) {
    // Clipboard managers and remote desktops open it after each change, for as long as it takes them to copy it.
    for (int triesLeft = 1000; !OpenClipboard(window); --triesLeft) {
      if (triesLeft == 0) failWithLastError("open the clipboard, which another program holds");
      Sleep(5);
    }
  }
  OpenedClipboard(const OpenedClipboard&) = delete;
  OpenedClipboard& operator=(const OpenedClipboard&) = delete;
  ~OpenedClipboard() { CloseClipboard(); }
};

}  // namespace

std::string readClipboard(HWND window) {
  const OpenedClipboard clipboard(window);
  HANDLE memory = GetClipboardData(CF_UNICODETEXT);
  const auto* text = memory ? static_cast<const wchar_t*>(GlobalLock(memory)) : nullptr;
  if (!text) return {};
  const Owned<HANDLE, &GlobalUnlock> lock(memory);
  return toNarrow({text, wcsnlen(text, GlobalSize(memory) / sizeof(wchar_t))});
}

void writeClipboard(HWND window, std::string_view text) {
  std::wstring lines;
  for (const wchar_t unit : toWide(text)) {
    if (unit == L'\n' && !lines.ends_with(L'\r')) lines += L'\r';
    lines += unit;
  }
  Owned<HGLOBAL, &GlobalFree> memory(GlobalAlloc(GHND, (lines.size() + 1) * sizeof(wchar_t)));
  if (!memory) failWithLastError("copy the text");
  std::ranges::copy(lines, static_cast<wchar_t*>(GlobalLock(memory.get())));
  GlobalUnlock(memory.get());

  const OpenedClipboard clipboard(window);
  if (!EmptyClipboard() || !SetClipboardData(CF_UNICODETEXT, memory.get())) failWithLastError("write the clipboard");
  std::ignore = memory.release();
}

void acceptDrops(HWND window) {
  DragAcceptFiles(window, TRUE);
}

Answer handleDrop(const Message& message, EventQueue& events) {
  if (message.id != WM_DROPFILES) return {};
  const Owned<HDROP, &DragFinish> drop(toPointer<HDROP>(message.wParam));
  POINT point{};
  DragQueryPoint(drop.get(), &point);
  Event event{.type = EventType::FilesDropped, .position = {point.x, point.y}};
  const UINT count = DragQueryFileW(drop.get(), UINT_MAX, nullptr, 0);
  for (UINT index = 0; index < count; ++index) {
    std::wstring path(DragQueryFileW(drop.get(), index, nullptr, 0), L'\0');
    DragQueryFileW(drop.get(), index, path.data(), path.size() + 1);
    event.paths.push_back(toNarrow(path));
  }
  events.push(std::move(event));
  return 0;
}

}  // namespace marsh::win32
