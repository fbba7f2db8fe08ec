#pragma once

#include <marshlight/device/device.h>

#include "common/x11/xlib.h"

namespace marsh::x11 {

/// Posts what `event` means, if it is one of the core protocol's pointer events.
void postPointerEvent(const XEvent& event, Device& device);

}  // namespace marsh::x11
