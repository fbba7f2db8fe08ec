#pragma once

#include <marshlight/device/creation_parameters.h>
#include <marshlight/device/device.h>

#include <string>
#include <vector>

namespace marsh {

/// Starts the engine. Throws `Error` with the cause if a parameter is bad, or the window or the driver cannot be had.
Ref<Device> createDevice(const CreationParameters& parameters = {});

/// Whether a driver works on this machine.
struct DriverStatus {
  DriverType type = DriverType::Null;
  bool available = false;
  /// What draws, as `VideoDriver::getDescription` gives it, or else why the driver does not work.
  std::string description{};
};

/// Tries each driver but `Auto` with `parameters`, whose `driver` is ignored. No window is shown.
std::vector<DriverStatus> probeDrivers(const CreationParameters& parameters = {.headless = true});

}  // namespace marsh
