#pragma once

#include <marshlight/device/device.h>

#include <map>
#include <memory>

namespace marsh {

/// A device's receivers. They may add, remove and dispatch while an event is being dispatched.
class EventReceivers {
 public:
  ReceiverId add(EventReceiver receiver);
  bool remove(ReceiverId id);
  void clear();
  /// Whether a receiver consumed `event`.
  bool dispatch(const Event& event);

 private:
  /// Shared with a running call, which so outlives its own removal.
  std::map<ReceiverId, std::shared_ptr<EventReceiver>> receivers_;
  ReceiverId lastId_ = 0;
};

}  // namespace marsh
