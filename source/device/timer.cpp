#include <marshlight/device/timer.h>

#include <algorithm>
#include <chrono>
#include <cmath>
#include <utility>

#include "core/fail.h"

namespace marsh {
namespace {

double readSteadyClock() {
  return std::chrono::duration<double>(std::chrono::steady_clock::now().time_since_epoch()).count();
}

double checked(const char* call, double value) {
  if (!std::isfinite(value) || value < 0.0) fail("Timer::{}: {} is not a finite number of 0 or more", call, value);
  return value;
}

}  // namespace

Timer::Timer(Clock clock) : clock_(clock ? std::move(clock) : readSteadyClock), origin_(clock_()) {}

void Timer::tick() {
  if (lastReading_) {
    collectClockTime();
    nextDeltaTime_ += fixedStep_ * getRate();
  } else {
    lastReading_ = clock_();
  }
  deltaTime_ = std::exchange(nextDeltaTime_, 0.0);
  time_ += deltaTime_;
}

double Timer::getRealTime() const {
  return clock_() - origin_;
}

void Timer::setTime(double seconds) {
  time_ = checked("setTime", seconds);
}

void Timer::setPaused(bool paused) {
  collectClockTime();
  paused_ = paused;
}

void Timer::setScale(double scale) {
  collectClockTime();
  scale_ = checked("setScale", scale);
}

void Timer::setFixedStep(double seconds) {
  checked("setFixedStep", seconds);
  if (seconds == fixedStep_) return;
  fixedStep_ = seconds;
  // Clock time from before the change must not leak into frames that are meant to be reproducible.
  if (lastReading_) lastReading_ = clock_();
}

void Timer::step(double seconds) {
  nextDeltaTime_ += checked("step", seconds);
}

// Runs before the rate changes, so that a long pause with no tick in it is not counted once it ends.
void Timer::collectClockTime() {
  if (!lastReading_) return;
  const double now = clock_();
  const double elapsed = std::max(now - *lastReading_, 0.0);
  lastReading_ = now;
  if (fixedStep_ == 0.0) nextDeltaTime_ += elapsed * getRate();
}

}  // namespace marsh
