#include "desktop.h"

#include <X11/Xlib.h>
#include <X11/Xutil.h>
#include <sys/prctl.h>
#include <sys/wait.h>
#include <unistd.h>

#include <algorithm>
#include <array>
#include <chrono>
#include <csignal>
#include <optional>
#include <thread>
#include <utility>

#include "core/fail.h"
#include "scoped_variable.h"
#include "support/build_folder.h"

namespace marsh::test {

Process::Process(const Command& command) {
  std::vector<char*> arguments(command.size() + 1);
  std::ranges::transform(command, arguments.begin(), [](auto& word) { return const_cast<char*>(word.c_str()); });
  id_ = fork();
  if (id_ < 0) fail("cannot start {}", command[0]);
  if (id_ > 0) return;
  prctl(PR_SET_PDEATHSIG, SIGTERM);
  execvp(arguments[0], arguments.data());
  _exit(127);
}

Process::~Process() {
  if (id_ == 0) return;
  kill(id_, SIGTERM);
  wait();
}

int Process::wait() {
  int status = 0;
  waitpid(std::exchange(id_, 0), &status, 0);
  return WIFEXITED(status) ? WEXITSTATUS(status) : -1;
}

int runInFolder(const Command& command, const std::string& folder) {
  Command whole = {"env", "-u", "DISPLAY", "-C", folder, "sh", "-c", R"(exec "$0" "$@" >out.txt 2>err.txt)"};
  whole.insert(whole.end(), command.begin(), command.end());
  return Process(whole).wait();
}

struct Desktop::State {
  [[nodiscard]] std::string readProperty(Window window, const char* name) const {
    Atom type = 0;
    int format = 0;
    unsigned long count = 0;
    unsigned long left = 0;
    unsigned char* data = nullptr;
    XGetWindowProperty(display, window, XInternAtom(display, name, False), 0, 1024, False, AnyPropertyType, &type,
                       &format, &count, &left, &data);
    std::string value(data, data + count);
    XFree(data);
    return value;
  }

  [[nodiscard]] Window findWindow(Window parent) const {
    Window unused = 0;
    Window* list = nullptr;
    unsigned count = 0;
    XQueryTree(display, parent, &unused, &unused, &list, &count);
    const std::vector<Window> children(list, list + count);
    XFree(list);
    for (const Window child : children) {
      if (readProperty(child, "WM_CLASS").starts_with("marshlight")) return child;
      if (const Window found = findWindow(child)) return found;
    }
    return 0;
  }

  /// The server is held still, since a window that goes away during the search would be an error.
  [[nodiscard]] Window findWindow() const {
    XGrabServer(display);
    const Window window = findWindow(DefaultRootWindow(display));
    XUngrabServer(display);
    XSync(display, False);
    return window;
  }

  [[nodiscard]] XWindowAttributes getAttributes(Window window) const {
    XWindowAttributes attributes{};
    XGetWindowAttributes(display, window, &attributes);
    return attributes;
  }

  std::optional<Process> server;
  std::optional<ScopedVariable> variable;
  std::optional<Process> windowManager;
  Display* display = nullptr;
};

Desktop::Desktop(int depth, const Command& serverOptions) : state_(std::make_unique<State>()) {
  std::array<int, 2> ends{};
  if (pipe(ends.data()) != 0) fail("cannot make a pipe");
  Command command = {"Xvfb",    "-displayfd", std::to_string(ends[1]),         "-nolisten", "tcp", "-noreset",
                     "-screen", "0",          fmt::format("640x480x{}", depth)};
  command.insert(command.end(), serverOptions.begin(), serverOptions.end());
  state_->server.emplace(command);
  close(ends[1]);
  std::string name = ":";
  for (char digit = 0; read(ends[0], &digit, 1) == 1 && digit != '\n';) name += digit;
  close(ends[0]);
  if (name == ":") fail("Xvfb did not start; ./dev test installs it");
  state_->variable.emplace("DISPLAY", name.c_str());
  state_->display = XOpenDisplay(name.c_str());
  if (!state_->display) fail("cannot connect to Xvfb at {}", name);
}

Desktop::~Desktop() {
  stopServer();
}

void Desktop::stopServer() {
  state_->windowManager.reset();
  if (state_->display) XCloseDisplay(std::exchange(state_->display, nullptr));
  state_->server.reset();
}

void Desktop::startWindowManager() {
  const std::string scratch = inBuildFolder("tests/device/scratch");
  state_->windowManager.emplace(
      Command{"env", "XDG_CONFIG_HOME=" + scratch, "XDG_CACHE_HOME=" + scratch, "openbox", "--sm-disable"});
  const Window root = DefaultRootWindow(state_->display);
  if (!eventually([&] { return !state_->readProperty(root, "_NET_WORKAREA").empty(); })) fail("openbox did not start");
}

bool Desktop::hasWindow() const {
  return state_->findWindow() != 0;
}

void Desktop::waitForWindow() const {
  const bool shown = eventually([&] {
    // Requests that reach openbox while it starts lie in its queue until one more event comes.
    XStoreName(state_->display, DefaultRootWindow(state_->display), "wake up");
    const Window window = state_->findWindow();
    return window && state_->getAttributes(window).map_state == IsViewable;
  });
  if (!shown) fail("no window appeared");
}

void Desktop::act(Command arguments) const {
  std::ranges::replace(arguments, std::string("WINDOW"), std::to_string(state_->findWindow()));
  arguments.insert(arguments.begin(), "xdotool");
  if (Process(arguments).wait() != 0) fail("xdotool {} failed", arguments[1]);
}

void Desktop::clickClose() const {
  XEvent event{};
  event.xclient.type = ClientMessage;
  event.xclient.window = state_->findWindow();
  event.xclient.message_type = XInternAtom(state_->display, "_NET_CLOSE_WINDOW", False);
  event.xclient.format = 32;
  XSendEvent(state_->display, DefaultRootWindow(state_->display), False, SubstructureRedirectMask, &event);
  XSync(state_->display, False);
}

Image Desktop::capture() const {
  return capture(state_->findWindow());
}

Image Desktop::captureScreen() const {
  return capture(DefaultRootWindow(state_->display));
}

Image Desktop::capture(Window window) const {
  const XWindowAttributes attributes = state_->getAttributes(window);
  Image image({attributes.width, attributes.height});
  XImage* shot = XGetImage(state_->display, window, 0, 0, attributes.width, attributes.height, AllPlanes, ZPixmap);
  for (int y = 0; y < shot->height; ++y) {
    for (int x = 0; x < shot->width; ++x) {
      const auto channel = [pixel = XGetPixel(shot, x, y)](unsigned long mask) {
        return static_cast<std::uint8_t>(((pixel & mask) * 255 + mask / 2) / mask);
      };
      image.setPixel(x, y, {channel(shot->red_mask), channel(shot->green_mask), channel(shot->blue_mask)});
    }
  }
  XDestroyImage(shot);
  return image;
}

std::string Desktop::getProperty(const char* name) const {
  return state_->readProperty(state_->findWindow(), name);
}

}  // namespace marsh::test
