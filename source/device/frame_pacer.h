#pragma once

#include <algorithm>

namespace marsh {

/// Spaces frames evenly where nothing waits for the monitor.
class FramePacer {
 public:
  /// The seconds from `now` until the next frame may start. A `refreshRate` that no monitor has counts as 60.
  double getWait(double now, float refreshRate) {
    const double period = 1.0 / (refreshRate >= 20.0f ? refreshRate : 60.0f);
    // A late frame starts at once, and those after it do not hurry to catch up.
    start_ = std::max(start_ + period, now);
    return start_ - now;
  }

 private:
  double start_ = 0.0;
};

}  // namespace marsh
