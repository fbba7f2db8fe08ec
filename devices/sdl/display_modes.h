#pragma once

#include <marshlight/device/device.h>

#include "sdl/window.h"

// The modes of the monitor that a window is on.
namespace marsh::sdl {

DisplayMode getDisplayMode(const AppWindow& window);
std::vector<DisplayMode> listDisplayModes(const AppWindow& window);
/// With no mode, puts back the desktop's.
void setDisplayMode(const AppWindow& window, const std::optional<DisplayMode>& mode);

}  // namespace marsh::sdl
