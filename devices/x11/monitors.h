#pragma once

#include <marshlight/device/device.h>

#include <memory>

#include "x11/window.h"

namespace marsh::x11 {

/// The modes of the monitor that shows most of a window, through XRandR.
class Monitors {
 public:
  /// Throws Error where the system or the server lacks XRandR 1.3.
  explicit Monitors(TopWindow& window);

  [[nodiscard]] DisplayMode getMode();
  [[nodiscard]] std::vector<DisplayMode> getModes();
  /// With none, puts back the mode from before the first change. Throws Error if the server refuses.
  void setMode(const std::optional<DisplayMode>& mode);

 private:
  struct Xrandr {
    SharedLibrary library{"libXrandr.so.2"};
    MARSH_IMPORT(XRRFreeCrtcInfo);
    MARSH_IMPORT(XRRFreeOutputInfo);
    MARSH_IMPORT(XRRFreeScreenResources);
    MARSH_IMPORT(XRRGetCrtcInfo);
    MARSH_IMPORT(XRRGetOutputInfo);
    MARSH_IMPORT(XRRGetScreenResourcesCurrent);
    MARSH_IMPORT(XRRQueryVersion);
    MARSH_IMPORT(XRRSetCrtcConfig);
    MARSH_IMPORT(XRRSetScreenSize);
  };
  template <class Info>
  using Owned = std::unique_ptr<Info, void (*)(Info*)>;
  struct Mode {
    RRMode id;
    DisplayMode mode;
  };
  struct Monitor {
    RRCrtc id;
    Owned<XRRCrtcInfo> crtc;
    std::vector<Mode> modes;
  };
  /// The monitors that are on.
  struct Layout {
    Owned<XRRScreenResources> resources;
    std::vector<Monitor> monitors;
  };
  struct Original {
    RRCrtc monitor;
    RRMode mode;
    Size screen;
  };

  [[nodiscard]] Layout readLayout();
  [[nodiscard]] std::vector<Mode> readModes(XRRScreenResources& resources, const XRRCrtcInfo& crtc) const;
  /// The one whose mode has been changed, or else the window's. Null if no monitor is on.
  [[nodiscard]] const Monitor* findMonitor(const Layout& layout);
  [[nodiscard]] Size getScreenSize() const;
  bool switchMode(const Layout& layout, const Monitor& monitor, RRMode mode, Size screen);

  Xrandr randr_;
  TopWindow& window_;
  Connection& x_;
  std::optional<Original> original_;
};

}  // namespace marsh::x11
