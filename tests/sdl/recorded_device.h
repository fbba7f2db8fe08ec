#pragma once

#include <marshlight/core/error.h>
#include <marshlight/factory/create_device.h>

#include <algorithm>
#include <vector>

#include "device/desktop.h"

namespace marsh::test {

/// A device with a window, and the events that it has sent.
struct RecordedDevice {
  explicit RecordedDevice(const CreationParameters& parameters = {.driver = DriverType::Null, .size = {200, 100}})
      : device(createDevice(parameters)) {
    device->addEventReceiver([this](const Event& event) {
      events.push_back(event);
      return false;
    });
  }

  /// Runs until there is an event of `type`, and takes the first. Throws if none comes.
  Event take(EventType type) {
    const auto find = [&] { return std::ranges::find(events, type, &Event::type); };
    if (!runUntil(*device, [&] { return find() != events.end(); })) throw Error("an event did not come");
    const Event event = *find();
    events.erase(find());
    return event;
  }

  std::vector<Event> events;
  Ref<Device> device;
};

}  // namespace marsh::test
