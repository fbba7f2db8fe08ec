#pragma once

#include <marshlight/assets/image.h>
#include <marshlight/device/device.h>

#include <functional>
#include <memory>
#include <string>
#include <vector>

namespace marsh::test {

using Command = std::vector<std::string>;

/// A child process, which ends with this object or with the test program.
class Process {
 public:
  explicit Process(const Command& command);
  Process(const Process&) = delete;
  Process& operator=(const Process&) = delete;
  ~Process();

  /// Its exit code, or -1 if a signal ended it.
  int wait();

 private:
  int id_;
};

/// Runs a program with no X display in `folder`, which ends in a slash. Its output goes to out.txt and err.txt there.
int runInFolder(const Command& command, const std::string& folder);

/// Polls until `condition` holds. False if it has not after a time that no working machine needs.
bool eventually(const std::function<bool()>& condition);
/// The same, with `device` running.
bool runUntil(Device& device, const std::function<bool()>& condition);

/// An X server for one test, which DISPLAY names while it lives, and the user who sits at it. The window that the calls
/// mean is the first that a device opened. A call throws if it cannot do its job.
class Desktop {
 public:
  explicit Desktop(int depth = 24, const Command& serverOptions = {});
  ~Desktop();

  void startWindowManager();
  void stopServer();

  [[nodiscard]] bool hasWindow() const;
  /// Until it is on the screen, and managed if there is a window manager.
  void waitForWindow() const;
  /// Runs xdotool, with WINDOW standing for the window.
  void act(Command arguments) const;
  /// Asks the window manager to close the window, as its close button does.
  void clickClose() const;

  /// The window's pixels as the server has them.
  [[nodiscard]] Image capture() const;
  [[nodiscard]] Image captureScreen() const;
  [[nodiscard]] std::string getProperty(const char* name) const;

 private:
  [[nodiscard]] Image capture(unsigned long window) const;

  struct State;
  std::unique_ptr<State> state_;
};

}  // namespace marsh::test
