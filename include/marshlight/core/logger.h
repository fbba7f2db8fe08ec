#pragma once

#include <cstdint>
#include <functional>
#include <mutex>
#include <string_view>

namespace marsh {

enum class LogLevel : std::uint8_t { Debug, Info, Warning, Error, None };

/// Receives each message at or above the logger's level.
using LogSink = std::function<void(LogLevel level, std::string_view message)>;

/// A device's log. Any thread may write to it.
class Logger {
 public:
  /// With no sink, messages go to standard error.
  explicit Logger(LogLevel level = LogLevel::Warning, LogSink sink = {});

  /// Messages below `level` are dropped.
  void setLevel(LogLevel level);
  [[nodiscard]] LogLevel getLevel() const;
  /// Sends messages to `sink`, or to standard error if it is empty.
  void setSink(LogSink sink);

  void log(LogLevel level, std::string_view message);

 private:
  mutable std::recursive_mutex mutex_;
  LogLevel level_;
  LogSink sink_;
};

}  // namespace marsh
