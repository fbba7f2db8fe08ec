#include "common/x11/scale_watcher.h"

#include <X11/Xatom.h>

#include <charconv>

namespace marsh::x11 {

ScaleWatcher::ScaleWatcher(Connection& connection) : x_(connection), root_(RootWindow(x_.getDisplay(), 0)) {
  x_.XrmInitialize();
  x_.XSelectInput(x_.getDisplay(), root_, PropertyChangeMask);
  read();
}

void ScaleWatcher::observe(const XEvent& event) {
  if (event.type == PropertyNotify && event.xproperty.atom == XA_RESOURCE_MANAGER) read();
}

void ScaleWatcher::read() {
  constexpr float kUnscaledDpi = 96.0f;
  float dpi = 0.0f;
  XrmDatabase resources = x_.XrmGetStringDatabase(x_.getProperty(root_, XA_RESOURCE_MANAGER).bytes.c_str());
  char* type = nullptr;
  XrmValue value{};
  if (x_.XrmGetResource(resources, "Xft.dpi", "Xft.Dpi", &type, &value)) {
    std::from_chars(value.addr, value.addr + value.size, dpi);
  }
  x_.XrmDestroyDatabase(resources);
  scale_ = dpi > 0.0f ? dpi / kUnscaledDpi : 1.0f;
}

}  // namespace marsh::x11
