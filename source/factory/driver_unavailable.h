#pragma once

#include <marshlight/core/error.h>
#include <marshlight/video/driver_type.h>

#include <string>

namespace marsh {

/// Why a driver did not start. The cause is kept apart for lists that name the driver already.
struct DriverUnavailable : Error {
  DriverUnavailable(DriverType type, const std::string& reason)
      : Error("the " + std::string(toString(type)) + " driver is unavailable: " + reason), cause(reason) {}

  std::string cause;
};

}  // namespace marsh
