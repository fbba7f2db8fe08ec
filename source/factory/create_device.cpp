#include <marshlight/core/error.h>
#include <marshlight/factory/create_device.h>
#include <marshlight/factory/port.h>
#include <marshlight/video/video_driver.h>

#include "factory/driver_unavailable.h"
#include "headless/headless_device.h"

#ifdef MARSHLIGHT_DEVICE_WIN32
#include "win32/win32_device.h"
using PlatformDevice = marsh::Win32Device;
#elif defined(MARSHLIGHT_DEVICE_SDL)
#include "sdl/sdl_device.h"
using PlatformDevice = marsh::SdlDevice;
#else
#include "x11/x11_device.h"
using PlatformDevice = marsh::X11Device;
#endif

namespace marsh {
namespace {

template <class Port>
DriverStatus probeDriver(const CreationParameters& parameters) {
  try {
    const auto device = makeRef<RunningDevice<Port>>(parameters);
    return {parameters.driver, true, device->getVideoDriver().getDescription()};
  } catch (const DriverUnavailable& error) {
    return {parameters.driver, false, error.cause};
  } catch (const Error& error) {
    return {parameters.driver, false, error.what()};
  }
}

}  // namespace

Ref<Device> createDevice(const CreationParameters& parameters) {
  if (parameters.headless) return createPortDevice<HeadlessDevice>(parameters);
  return createPortDevice<PlatformDevice>(parameters);
}

std::vector<DriverStatus> probeDrivers(const CreationParameters& parameters) {
  std::vector<DriverStatus> statuses;
  CreationParameters trial = parameters;
  for (const DriverType type : {DriverType::OpenGL, DriverType::Vulkan, DriverType::Software, DriverType::Null}) {
    trial.driver = type;
    statuses.push_back(trial.headless ? probeDriver<HeadlessDevice>(trial) : probeDriver<PlatformDevice>(trial));
  }
  return statuses;
}

}  // namespace marsh
