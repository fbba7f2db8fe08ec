#pragma once

#include <marshlight/device/device.h>

#include <utility>
#include <vector>

namespace marsh {

/// Holds events until the device's own `run`. Windows and SDL report them from many other places: the loop of another
/// device, the modal loop of a resize, and most calls that change a window.
class EventQueue {
 public:
  EventQueue() { events_.reserve(64); }

  void push(Event event) { events_.push_back(std::move(event)); }
  [[nodiscard]] bool isEmpty() const { return next_ == events_.size(); }

  /// A receiver may cause more events, or throw; what is left then waits for the next call.
  void postTo(Device& device) {
    while (!isEmpty()) {
      const Event event = std::move(events_[next_++]);
      device.postEvent(event);
    }
    events_.clear();
    next_ = 0;
  }

 private:
  std::vector<Event> events_;
  std::size_t next_ = 0;
};

}  // namespace marsh
