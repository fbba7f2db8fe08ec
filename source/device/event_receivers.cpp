#include "device/event_receivers.h"

#include <utility>

#include "core/fail.h"

namespace marsh {

ReceiverId EventReceivers::add(EventReceiver receiver) {
  if (!receiver) fail("addEventReceiver: the receiver is empty");
  receivers_.emplace(++lastId_, std::make_shared<EventReceiver>(std::move(receiver)));
  return lastId_;
}

// The entry leaves the map before it dies, since what a receiver captured may remove others from its destructor.
bool EventReceivers::remove(ReceiverId id) {
  return !receivers_.extract(id).empty();
}

void EventReceivers::clear() {
  while (!receivers_.empty()) remove(receivers_.begin()->first);
}

bool EventReceivers::dispatch(const Event& event) {
  const ReceiverId newest = lastId_;
  auto next = receivers_.begin();
  while (next != receivers_.end() && next->first <= newest) {
    const ReceiverId id = next->first;
    if (const auto receiver = next->second; (*receiver)(event)) return true;
    next = receivers_.upper_bound(id);
  }
  return false;
}

}  // namespace marsh
