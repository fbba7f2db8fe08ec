#include "common/windows_api.h"

#include <array>

#include "core/fail.h"

namespace marsh::win32 {

std::wstring toWide(std::string_view text) {
  std::wstring wide(text.size(), L'\0');
  wide.resize(MultiByteToWideChar(CP_UTF8, 0, text.data(), static_cast<int>(text.size()), wide.data(),
                                  static_cast<int>(wide.size())));
  return wide;
}

std::string toNarrow(std::wstring_view text) {
  std::string narrow(text.size() * 3, '\0');
  narrow.resize(WideCharToMultiByte(CP_UTF8, 0, text.data(), static_cast<int>(text.size()), narrow.data(),
                                    static_cast<int>(narrow.size()), nullptr, nullptr));
  return narrow;
}

void failWithLastError(std::string_view action) {
  const DWORD code = GetLastError();
  std::array<wchar_t, 512> text{};
  const DWORD length =
      FormatMessageW(FORMAT_MESSAGE_FROM_SYSTEM | FORMAT_MESSAGE_IGNORE_INSERTS | FORMAT_MESSAGE_MAX_WIDTH_MASK,
                     nullptr, code, 0, text.data(), text.size(), nullptr);
  fail("cannot {}: {}(Windows error {})", action, toNarrow({text.data(), length}), code);
}

OwnedWindow createWindow(const wchar_t* name, WNDPROC procedure, DWORD style, HWND parent) {
  WNDCLASSW description{};
  description.style = CS_OWNDC | CS_HREDRAW | CS_VREDRAW;
  description.lpfnWndProc = procedure;
  description.hInstance = getModule();
  description.hCursor = LoadCursorW(nullptr, IDC_ARROW);
  description.lpszClassName = name;
  if (!RegisterClassW(&description) && GetLastError() != ERROR_CLASS_ALREADY_EXISTS) {
    failWithLastError("register a window class");
  }
  OwnedWindow window(CreateWindowExW(0, name, L"", style | WS_CLIPCHILDREN | WS_CLIPSIBLINGS, CW_USEDEFAULT,
                                     CW_USEDEFAULT, 1, 1, parent, nullptr, getModule(), nullptr));
  if (!window) failWithLastError("open a window");
  return window;
}

HINSTANCE getModule() {
  HMODULE module = nullptr;
  GetModuleHandleExW(GET_MODULE_HANDLE_EX_FLAG_FROM_ADDRESS | GET_MODULE_HANDLE_EX_FLAG_UNCHANGED_REFCOUNT,
                     reinterpret_cast<const wchar_t*>(&getModule), &module);
  return module;
}

}  // namespace marsh::win32
