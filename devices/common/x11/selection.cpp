#include "common/x11/selection.h"

namespace marsh::x11 {
namespace {

constexpr double kPatienceSeconds = 5.0;
constexpr std::size_t kMaxBytes = std::size_t{256} << 20;

/// Each removal of the property asks for the next part, and an empty part is the last.
std::optional<std::string> readParts(Connection& x, Window window, Atom property) {
  std::string bytes;
  while (bytes.size() <= kMaxBytes) {
    const auto event = x.waitForEvent(window, PropertyNotify, kPatienceSeconds);
    if (!event) break;
    if (event->xproperty.state != PropertyNewValue) continue;
    const Property part = x.getProperty(window, property, true);
    if (part.type != 0 && part.bytes.empty()) return bytes;
    bytes += part.bytes;
  }
  return std::nullopt;
}

}  // namespace

std::optional<std::string> readSelection(Connection& x, Atom selection, Atom target, Time time) {
  // A new window each time, so that a late answer cannot pass for the next one.
  const Window window = x.createHiddenWindow(PropertyChangeMask);
  const Atom property = x.getAtom("MARSHLIGHT_SELECTION");
  x.XConvertSelection(x.getDisplay(), selection, target, property, window, time);
  std::optional<std::string> bytes;
  const auto answer = x.waitForEvent(window, SelectionNotify, kPatienceSeconds);
  if (answer && answer->xselection.property != 0) {
    Property value = x.getProperty(window, property, true);
    bytes = value.type == x.getAtom("INCR") ? readParts(x, window, property) : std::move(value.bytes);
  }
  x.XDestroyWindow(x.getDisplay(), window);
  return bytes;
}

}  // namespace marsh::x11
