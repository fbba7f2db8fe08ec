#pragma once

#include <functional>
#include <optional>

namespace marsh {

/// A device's time, in seconds. It moves only at `tick`, so all of a frame sees one time.
/// A call throws `Error` for an argument that is negative or not finite.
class Timer {
 public:
  /// Seconds since any fixed moment.
  using Clock = std::function<double()>;

  /// With no clock, the timer follows the system's steady clock.
  explicit Timer(Clock clock = {});

  /// Starts a frame; `Device::run` calls it. Time starts to pass at the first tick, so loading does not count.
  void tick();

  /// The time of this frame.
  [[nodiscard]] double getTime() const { return time_; }
  /// How far the last tick moved the time.
  [[nodiscard]] double getDeltaTime() const { return deltaTime_; }
  /// The clock's seconds since the timer was made, at this very moment. Nothing pauses or scales it.
  [[nodiscard]] double getRealTime() const;
  /// Jumps to a time, which does not count as a delta.
  void setTime(double seconds);

  void setPaused(bool paused);
  [[nodiscard]] bool isPaused() const { return paused_; }

  /// 2 is twice as fast, and 0.5 is slow motion.
  void setScale(double scale);
  [[nodiscard]] double getScale() const { return scale_; }

  /// Makes each tick count as `seconds` whatever the clock says, for frames that are the same in every run. Pause and
  /// scale still apply. 0 returns to the clock.
  void setFixedStep(double seconds);
  [[nodiscard]] double getFixedStep() const { return fixedStep_; }

  /// Adds `seconds` to the next tick, unscaled and even while paused.
  void step(double seconds);

 private:
  [[nodiscard]] double getRate() const { return paused_ ? 0.0 : scale_; }
  void collectClockTime();

  Clock clock_;
  double origin_;
  std::optional<double> lastReading_;
  double time_ = 0.0;
  double deltaTime_ = 0.0;
  double nextDeltaTime_ = 0.0;
  double scale_ = 1.0;
  double fixedStep_ = 0.0;
  bool paused_ = false;
};

}  // namespace marsh
