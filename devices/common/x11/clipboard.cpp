#include "common/x11/clipboard.h"

#include <X11/Xatom.h>

#include <algorithm>
#include <atomic>
#include <map>
#include <thread>

#include "common/x11/selection.h"

namespace marsh::x11 {

/// Offers one text, on a connection and a thread of its own. So a paste works while the program is busy, and a reader
/// on the program's thread, such as a second device or the host's toolkit, does not wait for itself.
class Clipboard::Owner {
 public:
  Owner(Connection& caller, std::string text) : caller_(caller), text_(std::move(text)) {
    x_.XSetSelectionOwner(x_.getDisplay(), x_.getAtom("CLIPBOARD"), window_, CurrentTime);
    x_.sync();
    thread_ = std::thread([this] {
      serve();
      // Xlib leaves a lost connection locked by the thread that met the loss.
      connection_.reset();
    });
  }
  Owner(const Owner&) = delete;
  Owner& operator=(const Owner&) = delete;

  ~Owner() {
    // From this thread's side, since the connection is the other's.
    caller_.attempt([&] { caller_.XDestroyWindow(caller_.getDisplay(), window_); });
    stopping_ = true;
    thread_.join();
  }

 private:
  /// Below the 256 KiB that every server takes in one request.
  static constexpr std::size_t kPartBytes = 200'000;
  struct Transfer {
    Atom type;
    std::size_t sent;
  };

  void serve() {
    while (!x_.isLost() && !stopping_) {
      if (!x_.waitForEvents(1.0)) continue;
      // A requestor may go at any time.
      x_.takeError();
      if (x_.XPending(x_.getDisplay()) == 0) continue;
      XEvent event;
      x_.XNextEvent(x_.getDisplay(), &event);
      if (event.type == DestroyNotify) return;
      if (event.type == SelectionRequest) answer(event.xselectionrequest);
      if (event.type == PropertyNotify && event.xproperty.state == PropertyDelete) sendPart(event.xproperty);
    }
  }

  void answer(const XSelectionRequestEvent& request) {
    const std::array targets = {x_.getAtom("TARGETS"), x_.getAtom("UTF8_STRING"),
                                x_.getAtom("text/plain;charset=utf-8")};
    Atom property = request.property != 0 ? request.property : request.target;
    if (request.target == targets[0]) {
      x_.setWords(request.requestor, property, XA_ATOM, targets);
    } else if (std::ranges::count(targets, request.target) == 0) {
      property = 0;
    } else if (text_.size() <= kPartBytes) {
      x_.setBytes(request.requestor, property, request.target, text_);
    } else {
      x_.XSelectInput(x_.getDisplay(), request.requestor, PropertyChangeMask);
      x_.setWords(request.requestor, property, x_.getAtom("INCR"), std::array<unsigned long, 1>{text_.size()});
      transfers_[{request.requestor, property}] = {request.target, 0};
    }
    XEvent reply{};
    reply.xselection = {SelectionNotify, 0,        True,        x_.getDisplay(), request.requestor, request.selection,
                        request.target,  property, request.time};
    x_.XSendEvent(x_.getDisplay(), request.requestor, False, 0, &reply);
  }

  void sendPart(const XPropertyEvent& removal) {
    const auto found = transfers_.find({removal.window, removal.atom});
    if (found == transfers_.end()) return;
    Transfer& transfer = found->second;
    const std::string_view part = std::string_view(text_).substr(transfer.sent, kPartBytes);
    x_.setBytes(removal.window, removal.atom, transfer.type, part);
    transfer.sent += part.size();
    if (part.empty()) transfers_.erase(found);
  }

  Connection& caller_;
  std::unique_ptr<Connection> connection_ = std::make_unique<Connection>(DisplayString(caller_.getDisplay()));
  Connection& x_ = *connection_;
  Window window_ = x_.createHiddenWindow(StructureNotifyMask);
  std::string text_;
  /// By the requestor's window and property.
  std::map<std::pair<Window, Atom>, Transfer> transfers_;
  /// For when the caller has lost its connection, and so cannot destroy the window.
  std::atomic<bool> stopping_ = false;
  std::thread thread_;
};

Clipboard::Clipboard(Connection& connection) : x_(connection) {}

Clipboard::~Clipboard() = default;

std::string Clipboard::read() {
  return readSelection(x_, x_.getAtom("CLIPBOARD"), x_.getAtom("UTF8_STRING"), CurrentTime).value_or("");
}

void Clipboard::write(const std::string& text) {
  owner_ = std::make_unique<Owner>(x_, text);
}

}  // namespace marsh::x11
