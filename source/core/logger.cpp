#include <marshlight/core/logger.h>

#include <array>
#include <cstdio>
#include <string>
#include <utility>

namespace marsh {

Logger::Logger(LogLevel level, LogSink sink) : level_(level), sink_(std::move(sink)) {}

void Logger::setLevel(LogLevel level) {
  const std::scoped_lock lock(mutex_);
  level_ = level;
}

LogLevel Logger::getLevel() const {
  const std::scoped_lock lock(mutex_);
  return level_;
}

void Logger::setSink(LogSink sink) {
  const std::scoped_lock lock(mutex_);
  sink_ = std::move(sink);
}

void Logger::log(LogLevel level, std::string_view message) {
  const std::scoped_lock lock(mutex_);
  if (level < level_ || level == LogLevel::None) return;
  if (sink_) {
    // A copy, since the sink may replace itself.
    const LogSink sink = sink_;
    sink(level, message);
    return;
  }
  constexpr std::array kNames = {"debug", "info", "warning", "error"};
  std::fprintf(stderr, "marshlight: %s: %s\n", kNames[static_cast<std::size_t>(level)], std::string(message).c_str());
}

}  // namespace marsh
