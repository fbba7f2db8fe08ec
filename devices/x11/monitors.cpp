#include "x11/monitors.h"

#include <algorithm>

#include "core/fail.h"

namespace marsh::x11 {
namespace {

DisplayMode describe(const XRRModeInfo& info, Rotation rotation) {
  Size size{static_cast<int>(info.width), static_cast<int>(info.height)};
  if (rotation & (RR_Rotate_90 | RR_Rotate_270)) std::swap(size.width, size.height);
  double dots = static_cast<double>(info.hTotal) * info.vTotal;
  if (info.modeFlags & RR_DoubleScan) dots *= 2;
  if (info.modeFlags & RR_Interlace) dots /= 2;
  return {size, dots > 0 ? static_cast<float>(info.dotClock / dots) : 0.0f};
}

int getOverlap(int start, int length, int otherStart, int otherLength) {
  return std::max(std::min(start + length, otherStart + otherLength) - std::max(start, otherStart), 0);
}

Size enclose(Size first, Size second) {
  return {std::max(first.width, second.width), std::max(first.height, second.height)};
}

}  // namespace

Monitors::Monitors(TopWindow& window) : window_(window), x_(window.getConnection()) {
  int major = 0;
  int minor = 0;
  // libXrandr prints a complaint if it is asked first.
  if (!x_.XQueryExtension(x_.getDisplay(), "RANDR", &major, &major, &major) ||
      !randr_.XRRQueryVersion(x_.getDisplay(), &major, &minor) || std::pair(major, minor) < std::pair(1, 3)) {
    fail("the X server lacks XRandR 1.3");
  }
}

Monitors::Layout Monitors::readLayout() {
  Layout layout{{nullptr, randr_.XRRFreeScreenResources}, {}};
  // A monitor may be unplugged meanwhile.
  x_.attempt([&] {
    layout.resources.reset(randr_.XRRGetScreenResourcesCurrent(x_.getDisplay(), x_.getRoot()));
    if (!layout.resources) return;
    for (const RRCrtc id : std::span(layout.resources->crtcs, layout.resources->ncrtc)) {
      Owned<XRRCrtcInfo> crtc(randr_.XRRGetCrtcInfo(x_.getDisplay(), layout.resources.get(), id),
                              randr_.XRRFreeCrtcInfo);
      if (!crtc || crtc->mode == 0 || crtc->noutput == 0) continue;
      std::vector<Mode> modes = readModes(*layout.resources, *crtc);
      layout.monitors.push_back({id, std::move(crtc), std::move(modes)});
    }
  });
  return layout;
}

std::vector<Monitors::Mode> Monitors::readModes(XRRScreenResources& resources, const XRRCrtcInfo& crtc) const {
  const Owned<XRROutputInfo> output(randr_.XRRGetOutputInfo(x_.getDisplay(), &resources, crtc.outputs[0]),
                                    randr_.XRRFreeOutputInfo);
  std::vector<Mode> modes;
  if (!output) return modes;
  for (const XRRModeInfo& info : std::span(resources.modes, resources.nmode)) {
    const bool offered = std::count(output->modes, output->modes + output->nmode, info.id) > 0;
    if (info.id == crtc.mode || (offered && !(info.modeFlags & RR_Interlace))) {
      modes.push_back({info.id, describe(info, crtc.rotation)});
    }
  }
  return modes;
}

const Monitors::Monitor* Monitors::findMonitor(const Layout& layout) {
  glm::ivec2 corner{0};
  Window child = 0;
  x_.attempt([&] {
    x_.XTranslateCoordinates(x_.getDisplay(), window_.getId(), x_.getRoot(), 0, 0, &corner.x, &corner.y, &child);
  });
  const auto best = std::ranges::max_element(layout.monitors, {}, [&](const Monitor& monitor) {
    const XRRCrtcInfo& crtc = *monitor.crtc;
    return std::pair(original_ && original_->monitor == monitor.id,
                     getOverlap(corner.x, window_.getSize().width, crtc.x, static_cast<int>(crtc.width)) *
                         getOverlap(corner.y, window_.getSize().height, crtc.y, static_cast<int>(crtc.height)));
  });
  return best == layout.monitors.end() ? nullptr : &*best;
}

DisplayMode Monitors::getMode() {
  const Layout layout = readLayout();
  const Monitor* monitor = findMonitor(layout);
  if (!monitor) return {};
  const auto found = std::ranges::find(monitor->modes, monitor->crtc->mode, &Mode::id);
  return found == monitor->modes.end() ? DisplayMode() : found->mode;
}

std::vector<DisplayMode> Monitors::getModes() {
  const Layout layout = readLayout();
  const Monitor* monitor = findMonitor(layout);
  if (!monitor) return {};
  std::vector<DisplayMode> modes(monitor->modes.size());
  std::ranges::transform(monitor->modes, modes.begin(), &Mode::mode);
  return modes;
}

void Monitors::setMode(const std::optional<DisplayMode>& mode) {
  const Layout layout = readLayout();
  const Monitor* monitor = findMonitor(layout);
  if (!mode) {
    const auto original = std::exchange(original_, std::nullopt);
    if (!original || !monitor || monitor->id != original->monitor) return;
    if (!switchMode(layout, *monitor, original->mode, original->screen))
      fail("the X server does not restore the display mode");
    return;
  }
  if (!monitor) fail("cannot set a display mode: no monitor is on");
  const auto found = std::ranges::find(monitor->modes, *mode, &Mode::mode);
  if (!original_) original_ = {monitor->id, monitor->crtc->mode, getScreenSize()};
  // The screen is made to fit the monitors, or else the pointer would leave the picture.
  Size screen;
  for (const Monitor& each : layout.monitors) {
    const XRRCrtcInfo& crtc = *each.crtc;
    const Size size = &each == monitor ? mode->size : Size{static_cast<int>(crtc.width), static_cast<int>(crtc.height)};
    screen = enclose(screen, {crtc.x + size.width, crtc.y + size.height});
  }
  if (found == monitor->modes.end() || !switchMode(layout, *monitor, found->id, screen)) {
    fail("the X server refuses the display mode {}x{}", mode->size.width, mode->size.height);
  }
}

Size Monitors::getScreenSize() const {
  XWindowAttributes root{};
  x_.XGetWindowAttributes(x_.getDisplay(), x_.getRoot(), &root);
  return {root.width, root.height};
}

bool Monitors::switchMode(const Layout& layout, const Monitor& monitor, RRMode mode, Size screen) {
  Display* display = x_.getDisplay();
  const auto resizeScreen = [&](Size size) {
    const Screen* first = DefaultScreenOfDisplay(display);
    randr_.XRRSetScreenSize(display, x_.getRoot(), size.width, size.height, size.width * first->mwidth / first->width,
                            size.height * first->mheight / first->height);
  };
  const Size before = getScreenSize();
  const XRRCrtcInfo& crtc = *monitor.crtc;
  bool switched = false;
  // No monitor may reach beyond the screen at any step, and the window manager should see the last step alone.
  x_.attempt([&] {
    x_.XGrabServer(display);
    resizeScreen(enclose(before, screen));
    switched = x_.attempt([&] {
      switched = randr_.XRRSetCrtcConfig(display, layout.resources.get(), monitor.id, CurrentTime, crtc.x, crtc.y, mode,
                                         crtc.rotation, crtc.outputs, crtc.noutput) == RRSetConfigSuccess;
    }) && switched;
    resizeScreen(switched ? screen : before);
    x_.XUngrabServer(display);
  });
  return switched;
}

}  // namespace marsh::x11
