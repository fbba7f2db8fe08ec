#include "x11/drop_target.h"

#include <X11/Xatom.h>
#include <unistd.h>

#include <algorithm>

#include "common/x11/selection.h"
#include "io/uri.h"

namespace marsh::x11 {
namespace {

constexpr const char* kUriList = "text/uri-list";

bool isThisHost(std::string_view host) {
  std::array<char, 256> name{};
  gethostname(name.data(), name.size() - 1);
  return host.empty() || host == "localhost" || host == name.data();
}

/// The path in `file:/path` or `file://host/path`. Nothing for a comment, another scheme or another machine.
std::optional<std::string> toLocalPath(std::string_view uri) {
  if (!uri.starts_with("file:/")) return std::nullopt;
  uri.remove_prefix(std::string_view("file:").size());
  if (uri.starts_with("//")) {
    const std::size_t slash = uri.find('/', 2);
    if (slash == std::string_view::npos || !isThisHost(uri.substr(2, slash - 2))) return std::nullopt;
    uri.remove_prefix(slash);
  }
  return decodeUriEscapes(uri);
}

std::vector<std::string> listPaths(std::string_view uris) {
  std::vector<std::string> paths;
  while (!uris.empty()) {
    // Some programs end the list with a zero.
    const std::string_view line = uris.substr(0, uris.find_first_of(std::string_view("\r\n\0", 3)));
    if (auto path = toLocalPath(line)) paths.push_back(std::move(*path));
    uris.remove_prefix(std::min(line.size() + 1, uris.size()));
  }
  return paths;
}

}  // namespace

DropTarget::DropTarget(TopWindow& window, Device& device)
    : x_(window.getConnection()), window_(window.getId()), device_(device) {
  constexpr std::array<unsigned long, 1> kVersion = {5};
  x_.setWords(window_, x_.getAtom("XdndAware"), XA_ATOM, kVersion);
}

void DropTarget::handle(const XEvent& event) {
  if (event.type != ClientMessage) return;
  const XClientMessageEvent& message = event.xclient;
  const auto source = static_cast<Window>(message.data.l[0]);
  if (message.message_type == x_.getAtom("XdndEnter")) {
    enter(message);
  } else if (message.message_type == x_.getAtom("XdndPosition")) {
    rootPosition_ = {message.data.l[2] >> 16 & 0xffff, message.data.l[2] & 0xffff};
    const Atom action = offersFiles_ ? x_.getAtom("XdndActionCopy") : 0;
    // The second bit asks for every move, so that the drop's position is known.
    x_.attempt(
        [&] { x_.sendMessage(source, source, "XdndStatus", {window_, offersFiles_ ? 3UL : 0UL, 0, 0, action}); });
  } else if (message.message_type == x_.getAtom("XdndDrop")) {
    drop(source, static_cast<Time>(message.data.l[2]));
  }
}

void DropTarget::enter(const XClientMessageEvent& message) {
  std::vector<unsigned long> types(message.data.l + 2, message.data.l + 5);
  const bool hasMoreTypes = (message.data.l[1] & 1) != 0;
  if (hasMoreTypes) x_.attempt([&] { types = x_.getProperty(message.data.l[0], x_.getAtom("XdndTypeList")).words; });
  offersFiles_ = std::ranges::count(types, x_.getAtom(kUriList)) > 0;
}

void DropTarget::drop(Window source, Time time) {
  Event event{.type = EventType::FilesDropped};
  if (std::exchange(offersFiles_, false)) {
    event.paths = listPaths(readSelection(x_, x_.getAtom("XdndSelection"), x_.getAtom(kUriList), time).value_or(""));
  }
  const bool taken = !event.paths.empty();
  glm::ivec2 position{0};
  Window child = 0;
  x_.attempt([&] {
    x_.sendMessage(source, source, "XdndFinished",
                   {window_, taken ? 1UL : 0UL, taken ? x_.getAtom("XdndActionCopy") : 0});
    x_.XTranslateCoordinates(x_.getDisplay(), x_.getRoot(), window_, rootPosition_.x, rootPosition_.y, &position.x,
                             &position.y, &child);
  });
  event.position = position;
  device_.postEvent(event);
}

}  // namespace marsh::x11
