#pragma once

#include <windows.h>

#include <memory>
#include <string>
#include <string_view>
#include <type_traits>

namespace marsh::win32 {

/// Bytes that are not UTF-8, and lone surrogates, become U+FFFD.
std::wstring toWide(std::string_view text);
std::string toNarrow(std::wstring_view text);

/// Throws Error with "cannot `action`", and what GetLastError says.
[[noreturn]] void failWithLastError(std::string_view action);

template <auto Release>
struct Releaser {
  void operator()(auto handle) const { Release(handle); }
};
/// Owns a handle that the function `Release` frees.
template <class Handle, auto Release>
using Owned = std::unique_ptr<std::remove_pointer_t<Handle>, Releaser<Release>>;

/// Windows passes pointers and handles as integers.
template <class Pointer>
Pointer toPointer(auto integer) {
  return reinterpret_cast<Pointer>(integer);  // NOLINT(performance-no-int-to-ptr)
}

/// The program or DLL that the engine is linked into.
HINSTANCE getModule();

using OwnedWindow = Owned<HWND, &DestroyWindow>;
/// A hidden window of the class `name`, which is registered with `procedure` on first use. Throws Error.
OwnedWindow createWindow(const wchar_t* name, WNDPROC procedure, DWORD style, HWND parent = nullptr);

struct ReleaseDeviceContext {
  HWND window;
  void operator()(HDC context) const { ReleaseDC(window, context); }
};
using DeviceContext = std::unique_ptr<std::remove_pointer_t<HDC>, ReleaseDeviceContext>;
inline DeviceContext getDeviceContext(HWND window) {
  return {GetDC(window), {window}};
}

}  // namespace marsh::win32
