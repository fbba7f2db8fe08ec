#pragma once

#include <filesystem>
#include <functional>
#include <string>
#include <vector>

#include "core/bytes.h"

namespace marsh::imported {

struct ChildLimits {
  /// Bytes.
  std::uint64_t memory = 0;
  /// Of CPU time. A child that uses none is ended after `patience` times as long.
  int seconds = 0;
  int patience = 20;
  /// Bytes.
  std::uint64_t output = 0;
};

inline constexpr int kWaitMilliseconds = 20;

/// Waits are counted, and not read from a clock, so that a program that was suspended does not find its time gone.
constexpr std::int64_t getMostWaits(const ChildLimits& limits) {
  return std::int64_t{limits.seconds} * limits.patience * (1000 / kWaitMilliseconds);
}

enum class Ending : std::uint8_t { Exited, Crashed, OutOfTime, TooMuchOutput };

struct ChildResult {
  Ending ending = Ending::Exited;
  /// The exit code, or the signal or exception of a crash.
  std::int64_t code = 0;
  std::vector<std::uint8_t> output{};
};

/// Runs a program with no shell, and collects what it prints. It must read all of its input before it prints.
/// `argument` is one plain word. `onWait` is called at the start and after each wait; if it throws, the child is ended.
/// Throws `Error` if the program cannot be started. However this ends, the child is gone.
ChildResult runChild(const std::string& program, const std::string& argument, ByteSpan input, const ChildLimits& limits,
                     const std::function<void()>& onWait);

/// Empty if the system does not tell.
std::filesystem::path getRunningProgram();

extern const std::string_view kProgramSuffix;

}  // namespace marsh::imported
