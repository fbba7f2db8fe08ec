#pragma once

#include <marshlight/factory/port.h>
#include <marshlight/marshlight.h>
#include <poll.h>
#include <sys/ioctl.h>
#include <termios.h>
#include <unistd.h>

#include <array>
#include <cstdio>
#include <string>

/// Shows two pixels in each cell of a terminal, as the colours of an upper half block and of its background.
class HalfBlocks : public marsh::PixelPresenter {
 public:
  void present(std::span<const std::uint32_t> pixels, marsh::Size size) override {
    frame_.clear();
    for (int y = 0; y + 1 < size.height; y += 2) {
      frame_ += "\033[" + std::to_string(y / 2 + 1) + "H";
      for (int x = 0; x < size.width; ++x) {
        addColor("\033[38;2", pixels[y * size.width + x]);
        addColor("\033[48;2", pixels[(y + 1) * size.width + x]);
        frame_ += "▀";
      }
    }
    if (frame_ == shown_) return;
    std::fputs(frame_.c_str(), stdout);
    std::fflush(stdout);
    shown_.swap(frame_);
  }

 private:
  void addColor(const char* start, std::uint32_t pixel) {
    frame_ += start;
    for (const int shift : {16, 8, 0}) frame_ += ';' + std::to_string(pixel >> shift & 0xff);
    frame_ += 'm';
  }

  std::string frame_;
  std::string shown_;
};

/// A device whose window is the terminal.
class TerminalDevice : public marsh::DeviceStub {
 public:
  explicit TerminalDevice(const marsh::CreationParameters& parameters) : DeviceStub(parameters) {
    if (!isatty(STDOUT_FILENO) || tcgetattr(STDIN_FILENO, &saved_) != 0) throw marsh::Error("this is not a terminal");
    termios raw = saved_;
    cfmakeraw(&raw);
    tcsetattr(STDIN_FILENO, TCSANOW, &raw);
    // The alternate screen, no cursor, and reports of the mouse.
    std::fputs("\033[?1049h\033[?25l\033[?1002h\033[?1006h", stdout);
    reportSize();
  }

  ~TerminalDevice() override {
    std::fputs("\033[0m\033[?1006l\033[?1002l\033[?25h\033[?1049l", stdout);
    std::fflush(stdout);
    tcsetattr(STDIN_FILENO, TCSAFLUSH, &saved_);
  }

  std::unique_ptr<marsh::PixelPresenter> createPixelPresenter() override { return std::make_unique<HalfBlocks>(); }

 protected:
  void pumpEvents() override {
    reportSize();
    postEvent({.type = marsh::EventType::FocusGained});
    pollfd keyboard{STDIN_FILENO, POLLIN, 0};
    if (poll(&keyboard, 1, 0) <= 0) return;
    std::array<char, 4096> bytes{};
    const ssize_t count = read(STDIN_FILENO, bytes.data(), bytes.size());
    if (count <= 0) {
      closeDevice();
      return;
    }
    unread_.append(bytes.data(), count);
    while (const std::size_t used = unread_.empty() ? 0 : translate(unread_)) unread_.erase(0, used);
  }

 private:
  void reportSize() {
    winsize cells{};
    if (ioctl(STDOUT_FILENO, TIOCGWINSZ, &cells) == 0) notifyResized({cells.ws_col, cells.ws_row * 2});
  }

  /// Posts the first key or report in `input`, and returns its length, or 0 if the rest of it is still to come.
  std::size_t translate(const std::string& input) {
    using enum marsh::Key;
    if (!input.starts_with("\033[")) {
      constexpr char kControlC = 3;
      if (input[0] == kControlC) postEvent({.type = marsh::EventType::CloseRequested});
      const std::size_t control = std::string_view("\033\r\t\177").find(input[0]);
      tap(control < 4 ? std::array{Escape, Enter, Tab, Backspace}[control] : marsh::keyFromCharacter(input[0]));
      return 1;
    }
    const std::size_t end = input.find_first_not_of("0123456789;<", 2);
    if (end == std::string::npos) return 0;
    if (input[end] >= 'A' && input[end] <= 'D') tap(std::array{Up, Down, Right, Left}[input[end] - 'A']);
    if (glm::ivec3 report; std::sscanf(input.c_str(), "\033[<%4d;%4d;%4d", &report.x, &report.y, &report.z) == 3) {
      postMouse(report.x, {report.y - 1, (report.z - 1) * 2}, input[end] == 'M');
    }
    return end + 1;
  }

  /// A terminal does not say when a key comes up.
  void tap(marsh::Key key) {
    if (key == marsh::Key::Unknown) return;
    postEvent({.type = marsh::EventType::KeyDown, .key = key});
    postEvent({.type = marsh::EventType::KeyUp, .key = key});
  }

  void postMouse(int code, glm::vec2 position, bool down) {
    using enum marsh::EventType;
    using enum marsh::MouseButton;
    if (code & 64) {
      if (!(code & 2)) postEvent({.type = MouseWheel, .position = position, .wheel = {0, code & 1 ? -1 : 1}});
    } else if (code & 32) {
      postEvent({.type = MouseMoved, .position = position});
    } else if (code < 32) {
      const marsh::MouseButton button = std::array{Left, Middle, Right, Left}[code & 3];
      postEvent({.type = down ? MouseDown : MouseUp, .position = position, .button = button});
    }
  }

  termios saved_{};
  std::string unread_;
};
