#pragma once

#include <chrono>

namespace marsh::cli {

/// A bar on standard error while that is a terminal, and nothing otherwise. It is wiped when this object ends.
class ProgressBar {
 public:
  explicit ProgressBar(int total);
  ProgressBar(const ProgressBar&) = delete;
  ProgressBar& operator=(const ProgressBar&) = delete;
  ~ProgressBar();

  void show(int done);

 private:
  using Clock = std::chrono::steady_clock;

  int total_;
  bool isOnTerminal_;
  Clock::time_point start_ = Clock::now();
  Clock::time_point nextDue_ = start_;
};

/// While this lives, Ctrl-C and SIGTERM only ask for a stop, so that no file is left half written. When it ends, the
/// signal has its usual effect. So does a second one at once.
class StopRequest {
 public:
  StopRequest();
  StopRequest(const StopRequest&) = delete;
  StopRequest& operator=(const StopRequest&) = delete;
  ~StopRequest();

  [[nodiscard]] static bool isMade();

 private:
  using Handler = void (*)(int);

  Handler interruptHandler_;
  Handler terminateHandler_;
};

}  // namespace marsh::cli
