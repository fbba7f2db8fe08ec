#include "x11/input_method.h"

#include <langinfo.h>
#include <marshlight/core/logger.h>
#include <marshlight/device/input_state.h>

#include <climits>
#include <clocale>

namespace marsh::x11 {
namespace {

constexpr std::chrono::milliseconds kQuietTime{50};

/// Xlib ties an input method to the process's LC_CTYPE as it is when the method opens, and only a UTF-8 one can type
/// every character. No other category changes, and this one is put back.
class Utf8Locale {
 public:
  explicit Utf8Locale(const Xlib& x) : previous_(std::setlocale(LC_CTYPE, nullptr)) {
    for (const char* name : {previous_.c_str(), "", "C.UTF-8"}) {
      if (std::setlocale(LC_CTYPE, name) && nl_langinfo(CODESET) == std::string_view("UTF-8") && x.XSupportsLocale())
        return;
    }
  }
  Utf8Locale(const Utf8Locale&) = delete;
  Utf8Locale& operator=(const Utf8Locale&) = delete;
  ~Utf8Locale() { std::setlocale(LC_CTYPE, previous_.c_str()); }

 private:
  std::string previous_;
};

std::size_t skipCharacters(const std::string& text, std::size_t offset, int count) {
  for (; count > 0 && offset < text.size(); --count) {
    do {
      ++offset;
    } while ((text[offset] & 0xc0) == 0x80);
  }
  return offset;
}

InputMethod& getOwner(void* pointer) {
  return *static_cast<InputMethod*>(pointer);
}

}  // namespace

InputMethod::~InputMethod() {
  // Closing talks to the method's server, and would wait for ever.
  if (isServer_ && x_.isLost()) return;
  // Xlib learns from an event that the server has ended.
  if (isServer_) x_.sync();
  for (XEvent event; isServer_ && QLength(x_.getDisplay()) > 0;) {
    x_.XNextEvent(x_.getDisplay(), &event);
    if (event.type == DestroyNotify) x_.XFilterEvent(&event, 0);
  }
  if (context_) x_.XDestroyIC(context_);
  if (method_) x_.XCloseIM(method_);
}

void InputMethod::open() {
  const Utf8Locale locale(x_);
  for (const char* wanted : {"", "@im=none"}) {
    const char* set = x_.XSetLocaleModifiers(wanted);
    const std::string_view modifiers = set ? set : "";
    isServer_ =
        modifiers.starts_with("@im=") && !modifiers.starts_with("@im=none") && !modifiers.starts_with("@im=local");
    method_ = x_.XOpenIM(x_.getDisplay(), nullptr, nullptr, nullptr);
    if (!method_) continue;
    createContext();
    if (context_) return;
    x_.XCloseIM(std::exchange(method_, nullptr));
  }
  device_.getLogger().log(LogLevel::Warning,
                          "there is no text input: Xlib opens no input method; is libx11-data installed?");
}

// The callbacks only take notes, since a receiver's exception must not pass through Xlib.
void InputMethod::createContext() {
  auto* const self = reinterpret_cast<XPointer>(this);
  XIMCallback lost{self, [](XIM, XPointer owner, XPointer) {
                     getOwner(owner).method_ = nullptr;
                     getOwner(owner).context_ = nullptr;
                     getOwner(owner).abandonComposition();
                   }};
  x_.XSetIMValues(method_, XNDestroyCallback, &lost, nullptr);

  // The result is the longest composition, with -1 for any.
  XICCallback start{self, [](XIC, XPointer, XPointer) { return -1; }};
  XIMCallback done{self, [](XIM, XPointer owner, XPointer) { getOwner(owner).edit({0, 0, INT_MAX, nullptr}); }};
  XIMCallback draw{self, [](XIM, XPointer owner, XPointer change) {
                     getOwner(owner).edit(*reinterpret_cast<XIMPreeditDrawCallbackStruct*>(change));
                   }};
  // NOLINTNEXTLINE(readability-non-const-parameter): Xlib sets the signature.
  XIMCallback move{self, [](XIM, XPointer owner, XPointer data) {
                     const auto* caret = reinterpret_cast<XIMPreeditCaretCallbackStruct*>(data);
                     if (caret->direction == XIMAbsolutePosition)
                       getOwner(owner).edit({caret->position, 0, 0, nullptr});
                   }};
  XVaNestedList callbacks =
      x_.XVaCreateNestedList(0, XNPreeditStartCallback, &start, XNPreeditDoneCallback, &done, XNPreeditDrawCallback,
                             &draw, XNPreeditCaretCallback, &move, nullptr);
  if (isServer_) {
    context_ = x_.XCreateIC(method_, XNInputStyle, XIMPreeditCallbacks | XIMStatusNothing, XNClientWindow, window_,
                            XNFocusWindow, window_, XNPreeditAttributes, callbacks, nullptr);
  }
  x_.XFree(callbacks);
  if (context_) return;
  context_ = x_.XCreateIC(method_, XNInputStyle, XIMPreeditNothing | XIMStatusNothing, XNClientWindow, window_,
                          XNFocusWindow, window_, nullptr);
}

void InputMethod::setActive(bool active, Rect caret) {
  if (active_ && !active) abandonComposition();
  caret_ = caret;
  if (std::exchange(active_, active) == active) {
    sendCaretIfQuiet();
  } else {
    updateContext();
  }
}

void InputMethod::updateContext() {
  if (active_ && !context_) open();
  if (!context_) return;
  if (!active_) {
    x_.XUnsetICFocus(context_);
    return;
  }
  if (isServer_) sendCaret();
  // With no window manager, keys come without the focus.
  if (!isServer_ || device_.getInput().hasFocus()) x_.XSetICFocus(context_);
}

void InputMethod::sendCaret() {
  XPoint spot{static_cast<short>(caret_.x), static_cast<short>(caret_.y + caret_.height)};
  XVaNestedList attributes = x_.XVaCreateNestedList(0, XNSpotLocation, &spot, nullptr);
  x_.XSetICValues(context_, XNPreeditAttributes, attributes, nullptr);
  x_.XFree(attributes);
  sentCaret_ = caret_;
}

// Xlib shelves a callback that comes during XSetICValues until the server's next message, and uim sends no more of a
// composition until it has the answer. XIM cannot ask whether the server has finished, so silence stands for that.
void InputMethod::sendCaretIfQuiet() {
  if (!active_ || !isServer_ || !context_ || caret_ == sentCaret_) return;
  if (Clock::now() - lastExchange_ >= kQuietTime && x_.XPending(x_.getDisplay()) == 0) sendCaret();
}

void InputMethod::abandonComposition() {
  if (context_) x_.XFree(x_.Xutf8ResetIC(context_));
  edit({0, 0, INT_MAX, nullptr});
}

void InputMethod::edit(const XIMPreeditDrawCallbackStruct& change) {
  const XIMText* text = change.text;
  // With no string, only the underlining changes.
  if (!text || (!text->encoding_is_wchar && text->string.multi_byte) || text->length == 0) {
    const std::size_t first = skipCharacters(composition_, 0, change.chg_first);
    const std::size_t end = skipCharacters(composition_, first, change.chg_length);
    composition_.replace(first, end - first, text && text->length > 0 ? text->string.multi_byte : "");
  }
  compositionCaret_ = change.caret;
}

bool InputMethod::filter(XEvent& event) {
  const bool isKey = event.type == KeyPress || event.type == KeyRelease;
  // The server has gone, and Xlib's own method takes over.
  if (isKey && active_ && isServer_ && !context_) updateContext();
  if (isKey) sendCaretIfQuiet();
  bool taken = false;
  const auto offer = [&] { taken = method_ && (active_ || !isKey) && x_.XFilterEvent(&event, 0); };
  // Xlib answers the server's messages, though it may have ended since it sent them.
  if (isServer_ && event.type == ClientMessage) {
    x_.attempt(offer);
  } else {
    offer();
  }
  if (taken || event.type == KeyPress) lastExchange_ = Clock::now();
  const auto caret = static_cast<int>(skipCharacters(composition_, 0, compositionCaret_));
  if (composition_ != posted_.text || caret != posted_.caret) {
    posted_.text = composition_;
    posted_.caret = caret;
    device_.postEvent(posted_);
  }
  return taken;
}

void InputMethod::handle(XEvent& event) {
  if (!active_ || !context_) return;
  if (event.type == KeyPress) postText(event.xkey);
  if (event.type == FocusIn) updateContext();
  if (event.type == FocusOut && isServer_ && !device_.getInput().hasFocus()) {
    abandonComposition();
    x_.XUnsetICFocus(context_);
  }
}

void InputMethod::postText(XKeyEvent& key) {
  const bool isShortcut = key.keycode != 0 && (key.state & (ControlMask | Mod1Mask | Mod4Mask)) != 0;
  if (isShortcut) return;
  Event event{.type = EventType::TextInput};
  Status status = XBufferOverflow;
  for (auto length = static_cast<int>(event.text.capacity()); status == XBufferOverflow;) {
    event.text.resize(length);
    KeySym symbol = 0;
    length = x_.Xutf8LookupString(context_, &key, event.text.data(), length, &symbol, &status);
    event.text.resize(length);
  }
  if (status == XLookupChars || status == XLookupBoth) device_.postEvent(event);
}

}  // namespace marsh::x11
