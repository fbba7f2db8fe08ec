// The desktop of Wine: one X server with a window manager, which ./dev starts and which tests take in turns.
#include "common/shared_library.h"
#include "common/windows_api.h"
#include "core/fail.h"
#include "desktop.h"

#include <algorithm>

namespace marsh::test {
namespace {

/// Runs a program of the system that Wine runs on.
void runOnHost(Command command) {
  std::vector<char*> arguments(command.size() + 1);
  std::ranges::transform(command, arguments.begin(), [](std::string& word) { return word.data(); });
  const auto spawn = SharedLibrary("ntdll.dll").get<LONG(WINAPI*)(char**, int)>("__wine_unix_spawnvp");
  if (spawn(arguments.data(), TRUE) != 0) fail("{} {} failed", command[0], command[1]);
}

/// Other tests may have hidden windows.
HWND findWindow() {
  HWND first = nullptr;
  for (HWND window = nullptr; (window = FindWindowExW(nullptr, window, L"Marshlight", nullptr)) != nullptr;) {
    if (IsWindowVisible(window)) first = window;
  }
  return first;
}

std::string getX11Id(HWND window) {
  return std::to_string(reinterpret_cast<std::uintptr_t>(GetPropW(window, L"__wine_x11_whole_window")));
}

}  // namespace

struct Desktop::State {
  win32::Owned<HANDLE, &CloseHandle> turn{CreateMutexW(nullptr, FALSE, L"MarshlightTestDesktop")};
};

Desktop::Desktop(int /*depth*/, const Command& /*serverOptions*/) : state_(std::make_unique<State>()) {
  WaitForSingleObject(state_->turn.get(), INFINITE);
}

Desktop::~Desktop() {
  ReleaseMutex(state_->turn.get());
}

// NOLINTBEGIN(readability-convert-member-functions-to-static): the X11 desktop has the same members.
void Desktop::startWindowManager() {}

bool Desktop::hasWindow() const {
  return findWindow() != nullptr;
}

void Desktop::waitForWindow() const {
  if (!eventually([&] { return hasWindow(); })) fail("no window appeared");
}

void Desktop::act(Command arguments) const {
  std::ranges::replace(arguments, std::string("WINDOW"), getX11Id(findWindow()));
  arguments.insert(arguments.begin(), "xdotool");
  runOnHost(arguments);
}

Image Desktop::capture() const {
  HWND window = findWindow();
  RECT inside{};
  POINT corner{};
  GetClientRect(window, &inside);
  ClientToScreen(window, &corner);
  const int width = inside.right;
  const int height = inside.bottom;

  // Wine reads the screen from the X server.
  const win32::DeviceContext screen = win32::getDeviceContext(nullptr);
  BITMAPINFO format{};
  format.bmiHeader = {sizeof format.bmiHeader, width, -height, 1, 32, BI_RGB, 0, 0, 0, 0, 0};
  void* bits = nullptr;
  const win32::Owned<HBITMAP, &DeleteObject> bitmap(CreateDIBSection(nullptr, &format, 0, &bits, nullptr, 0));
  const win32::Owned<HDC, &DeleteDC> memory(CreateCompatibleDC(screen.get()));
  SelectObject(memory.get(), bitmap.get());
  if (!BitBlt(memory.get(), 0, 0, width, height, screen.get(), corner.x, corner.y, SRCCOPY)) fail("cannot capture");
  Image image({width, height});
  const auto* pixel = static_cast<const RGBQUAD*>(bits);
  for (Color& color : image.getPixels()) {
    color = {pixel->rgbRed, pixel->rgbGreen, pixel->rgbBlue};
    ++pixel;
  }
  return image;
}
// NOLINTEND(readability-convert-member-functions-to-static)

}  // namespace marsh::test
