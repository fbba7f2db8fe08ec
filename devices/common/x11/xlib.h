#pragma once

#include <X11/XKBlib.h>
#include <X11/Xlib.h>
#include <X11/Xresource.h>
#include <X11/Xutil.h>
#include <X11/extensions/XInput2.h>
#include <X11/extensions/Xrandr.h>

#include "common/shared_library.h"

// They would break the engine's names. X11's None is 0.
#undef CursorShape
#undef None

// Declared in Xlibint.h, whose macros are best kept out. The last argument of a converter is the error as it was sent.
extern "C" {
using XErrorConverter = Bool (*)(Display*, XErrorEvent*, void*);
XErrorConverter XESetWireToError(Display*, int, XErrorConverter);  // NOLINT(readability-identifier-naming)
}

namespace marsh::x11 {

/// The functions of libX11 that the devices call.
struct Xlib {
  SharedLibrary library{"libX11.so.6"};
  MARSH_IMPORT(XAddToExtensionList);
  MARSH_IMPORT(XChangeProperty);
  MARSH_IMPORT(XCheckTypedWindowEvent);
  MARSH_IMPORT(XCloseDisplay);
  MARSH_IMPORT(XCloseIM);
  MARSH_IMPORT(XConvertSelection);
  MARSH_IMPORT(XCreateBitmapFromData);
  MARSH_IMPORT(XCreateColormap);
  MARSH_IMPORT(XCreateFontCursor);
  MARSH_IMPORT(XCreateGC);
  MARSH_IMPORT(XCreateIC);
  MARSH_IMPORT(XCreateImage);
  MARSH_IMPORT(XCreatePixmapCursor);
  MARSH_IMPORT(XCreateWindow);
  MARSH_IMPORT(XDefineCursor);
  MARSH_IMPORT(XDestroyIC);
  MARSH_IMPORT(XDestroyWindow);
  MARSH_IMPORT(XDisplayName);
  MARSH_IMPORT(XEHeadOfExtensionList);
  MARSH_IMPORT(XESetWireToError);
  MARSH_IMPORT(XFilterEvent);
  MARSH_IMPORT(XFlush);
  MARSH_IMPORT(XFree);
  MARSH_IMPORT(XFreeCursor);
  MARSH_IMPORT(XFreeEventData);
  MARSH_IMPORT(XFreeGC);
  MARSH_IMPORT(XFreePixmap);
  MARSH_IMPORT(XGetErrorText);
  MARSH_IMPORT(XGetEventData);
  MARSH_IMPORT(XGetIMValues);
  MARSH_IMPORT(XGetWindowAttributes);
  MARSH_IMPORT(XGetWindowProperty);
  MARSH_IMPORT(XGrabPointer);
  MARSH_IMPORT(XGrabServer);
  MARSH_IMPORT(XIconifyWindow);
  MARSH_IMPORT(XInitThreads);
  MARSH_IMPORT(XInternAtom);
  MARSH_IMPORT(XLowerWindow);
  MARSH_IMPORT(XMapWindow);
  MARSH_IMPORT(XMatchVisualInfo);
  MARSH_IMPORT(XNextEvent);
  MARSH_IMPORT(XOpenDisplay);
  MARSH_IMPORT(XOpenIM);
  MARSH_IMPORT(XPending);
  MARSH_IMPORT(XPutBackEvent);
  MARSH_IMPORT(XPutImage);
  MARSH_IMPORT(XQueryExtension);
  MARSH_IMPORT(XQueryPointer);
  MARSH_IMPORT(XRefreshKeyboardMapping);
  MARSH_IMPORT(XResizeWindow);
  MARSH_IMPORT(XSelectInput);
  MARSH_IMPORT(XSendEvent);
  MARSH_IMPORT(XSetICFocus);
  MARSH_IMPORT(XSetICValues);
  MARSH_IMPORT(XSetIMValues);
  MARSH_IMPORT(XSetIOErrorExitHandler);
  MARSH_IMPORT(XSetIOErrorHandler);
  MARSH_IMPORT(XSetLocaleModifiers);
  MARSH_IMPORT(XSetSelectionOwner);
  MARSH_IMPORT(XSetWMHints);
  MARSH_IMPORT(XSetWMNormalHints);
  MARSH_IMPORT(XSetWMProtocols);
  MARSH_IMPORT(XSupportsLocale);
  MARSH_IMPORT(XSync);
  MARSH_IMPORT(XTranslateCoordinates);
  MARSH_IMPORT(XUngrabPointer);
  MARSH_IMPORT(XUngrabServer);
  MARSH_IMPORT(XUnsetICFocus);
  MARSH_IMPORT(XVaCreateNestedList);
  MARSH_IMPORT(XWarpPointer);
  MARSH_IMPORT(XkbKeycodeToKeysym);
  MARSH_IMPORT(XkbSetDetectableAutoRepeat);
  MARSH_IMPORT(XrmDestroyDatabase);
  MARSH_IMPORT(XrmGetResource);
  MARSH_IMPORT(XrmGetStringDatabase);
  MARSH_IMPORT(XrmInitialize);
  MARSH_IMPORT(Xutf8LookupString);
  MARSH_IMPORT(Xutf8ResetIC);
};

}  // namespace marsh::x11
