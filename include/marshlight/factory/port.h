#pragma once

#include <marshlight/device/device_stub.h>

#include <memory>
#include <utility>

namespace marsh {

/// The backend that `parameters` ask for, on `surface`. `createPortDevice` calls this.
std::unique_ptr<Backend> createBackend(const CreationParameters& parameters, Surface& surface, JobPool& jobs,
                                       Logger& logger);

/// A port with the engine running on it. As the most derived class it is built last and destroyed first, so the driver
/// starts after the port's window opens and ends before it closes.
template <class Port>
class RunningDevice final : public Port {
 public:
  template <class... Arguments>
  explicit RunningDevice(const CreationParameters& parameters, Arguments&&... arguments)
      : Port(parameters, std::forward<Arguments>(arguments)...) {
    DeviceStub::start(&createBackend);
  }
  ~RunningDevice() override { DeviceStub::stop(); }

  void show() { DeviceStub::reveal(); }

 private:
  void createWithCreatePortDevice() override {}
};

/// `createDevice` for a class of your own that derives from `DeviceStub`. Its constructor gets the same arguments.
template <class Port, class... Arguments>
Ref<Port> createPortDevice(const CreationParameters& parameters, Arguments&&... arguments) {
  const auto device = makeRef<RunningDevice<Port>>(parameters, std::forward<Arguments>(arguments)...);
  device->show();
  return device;
}

}  // namespace marsh
