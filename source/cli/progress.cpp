#include "progress.h"

#include <fmt/core.h>
#include <unistd.h>

#include <atomic>
#include <cmath>
#include <csignal>
#include <cstdio>
#include <string>

namespace marsh::cli {
namespace {

constexpr int kBarWidth = 24;
/// The longest line, which fits a terminal of 80 columns.
constexpr int kLineWidth = 76;
constexpr std::chrono::milliseconds kRedrawTime(100);

// A signal handler can reach nothing but a global.
std::atomic<int> caughtSignal = 0;

void noteSignal(int number) {
  caughtSignal = number;
  std::signal(number, SIG_DFL);
}

auto catchSignal(int number) {
  const auto previous = std::signal(number, noteSignal);
  // As for a job that a script started in the background.
  if (previous == SIG_IGN) std::signal(number, SIG_IGN);
  return previous;
}

}  // namespace

ProgressBar::ProgressBar(int total) : total_(total), isOnTerminal_(isatty(STDERR_FILENO) != 0) {
  show(0);
}

ProgressBar::~ProgressBar() {
  if (isOnTerminal_) std::fprintf(stderr, "\r%*s\r", kLineWidth, "");
}

void ProgressBar::show(int done) {
  const Clock::time_point now = Clock::now();
  if (!isOnTerminal_ || (now < nextDue_ && done < total_)) return;
  nextDue_ = now + kRedrawTime;
  std::string line =
      fmt::format("[{:-<{}}] {}/{}", std::string(kBarWidth * done / total_, '#'), kBarWidth, done, total_);
  if (const double seconds = std::chrono::duration<double>(now - start_).count(); done > 0 && seconds > 0.0) {
    const long long left = std::llround(seconds / done * (total_ - done));
    line += fmt::format("  {:.1f} frames/s  {}:{:02} left", done / seconds, left / 60, left % 60);
  }
  std::fprintf(stderr, "\r%-*.*s", kLineWidth, kLineWidth, line.c_str());
  std::fflush(stderr);
}

StopRequest::StopRequest() : interruptHandler_(catchSignal(SIGINT)), terminateHandler_(catchSignal(SIGTERM)) {}

StopRequest::~StopRequest() {
  std::signal(SIGINT, interruptHandler_);
  std::signal(SIGTERM, terminateHandler_);
  if (!isMade()) return;
  std::fflush(stdout);
  std::raise(caughtSignal);
}

bool StopRequest::isMade() {
  return caughtSignal != 0;
}

}  // namespace marsh::cli
