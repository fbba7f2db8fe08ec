#pragma once

#include <X11/XKBlib.h>
#include <X11/Xlib.h>
#include <X11/Xutil.h>

#include "common/shared_library.h"

// It would break LogLevel::None and the like. X11's None is 0.
#undef None

// Declared in Xlibint.h, whose macros are best kept out. The last argument of a converter is the error as it was sent.
extern "C" {
using XErrorConverter = Bool (*)(Display*, XErrorEvent*, void*);
XErrorConverter XESetWireToError(Display*, int, XErrorConverter);  // NOLINT(readability-identifier-naming)
}

namespace marsh::x11 {

/// The functions of libX11 that the device calls.
struct Xlib {
  SharedLibrary library{"libX11.so.6"};
  MARSH_IMPORT(XAddToExtensionList);
  MARSH_IMPORT(XChangeProperty);
  MARSH_IMPORT(XCheckTypedWindowEvent);
  MARSH_IMPORT(XCloseDisplay);
  MARSH_IMPORT(XCreateColormap);
  MARSH_IMPORT(XCreateGC);
  MARSH_IMPORT(XCreateImage);
  MARSH_IMPORT(XCreateWindow);
  MARSH_IMPORT(XDisplayName);
  MARSH_IMPORT(XEHeadOfExtensionList);
  MARSH_IMPORT(XESetWireToError);
  MARSH_IMPORT(XFlush);
  MARSH_IMPORT(XFree);
  MARSH_IMPORT(XFreeGC);
  MARSH_IMPORT(XGetErrorText);
  MARSH_IMPORT(XInitThreads);
  MARSH_IMPORT(XInternAtom);
  MARSH_IMPORT(XMapWindow);
  MARSH_IMPORT(XMatchVisualInfo);
  MARSH_IMPORT(XNextEvent);
  MARSH_IMPORT(XOpenDisplay);
  MARSH_IMPORT(XPending);
  MARSH_IMPORT(XPutImage);
  MARSH_IMPORT(XRefreshKeyboardMapping);
  MARSH_IMPORT(XResizeWindow);
  MARSH_IMPORT(XSetIOErrorExitHandler);
  MARSH_IMPORT(XSetIOErrorHandler);
  MARSH_IMPORT(XSetWMHints);
  MARSH_IMPORT(XSetWMNormalHints);
  MARSH_IMPORT(XSetWMProtocols);
  MARSH_IMPORT(XSync);
  MARSH_IMPORT(XkbKeycodeToKeysym);
  MARSH_IMPORT(XkbSetDetectableAutoRepeat);
};

}  // namespace marsh::x11
