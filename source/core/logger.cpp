#include <marshlight/core/logger.h>

#include <fmt/core.h>

#include <array>
#include <cstdio>
#include <stdexcept>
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
  const std::string line = fmt::format("marshlight: {}: {}\n", kNames[static_cast<std::size_t>(level)], message);
  try {
    // Unlike stdio, fmt shows UTF-8 rightly in a Windows console. It throws there for other bytes.
    fmt::print(stderr, "{}", line);
  } catch (const std::runtime_error&) {
    std::fputs(line.c_str(), stderr);
  }
}

}  // namespace marsh
