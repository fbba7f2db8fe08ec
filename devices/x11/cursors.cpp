#include "x11/cursors.h"

#include <X11/Xcursor/Xcursor.h>
#include <X11/cursorfont.h>

#include <algorithm>
#include <new>

namespace marsh::x11 {
namespace {

constexpr const char* kXcursorLibrary = "libXcursor.so.1";

struct Xcursor {
  SharedLibrary library{kXcursorLibrary};
  MARSH_IMPORT(XcursorImageCreate);
  MARSH_IMPORT(XcursorImageDestroy);
  MARSH_IMPORT(XcursorImageLoadCursor);
  MARSH_IMPORT(XcursorLibraryLoadCursor);
};

struct SystemCursor {
  const char* themeName;
  unsigned glyph;
};

/// In the order of CursorShape.
constexpr SystemCursor kShapes[] = {
    {"default", XC_left_ptr},
    {"text", XC_xterm},
    {"pointer", XC_hand2},
    {"crosshair", XC_crosshair},
    {"wait", XC_watch},
    {"all-scroll", XC_fleur},
    {"ew-resize", XC_sb_h_double_arrow},
    {"ns-resize", XC_sb_v_double_arrow},
    {"nwse-resize", XC_bottom_right_corner},
    {"nesw-resize", XC_bottom_left_corner},
    {"not-allowed", XC_circle},
};

XcursorPixel premultiply(Color color) {
  const auto scale = [&](unsigned channel) { return (channel * color.a + 127) / 255; };
  return scale(255) << 24 | scale(color.r) << 16 | scale(color.g) << 8 | scale(color.b);
}

}  // namespace

void Cursors::apply(const CursorLook& look) const {
  Cursor cursor = 0;
  if (!look.visible) {
    cursor = createBlank();
  } else {
    cursor = look.image.getSize().isEmpty() ? createShape(look.shape) : createImage(look.image, look.hotspot);
  }
  x_.XDefineCursor(x_.getDisplay(), window_, cursor);
  // The server keeps it while the window uses it.
  if (cursor) x_.XFreeCursor(x_.getDisplay(), cursor);
  x_.XFlush(x_.getDisplay());
}

Cursor Cursors::createBlank() const {
  const char bits = 0;
  XColor black{};
  const Pixmap mask = x_.XCreateBitmapFromData(x_.getDisplay(), window_, &bits, 1, 1);
  const Cursor cursor = x_.XCreatePixmapCursor(x_.getDisplay(), mask, mask, &black, &black, 0, 0);
  x_.XFreePixmap(x_.getDisplay(), mask);
  return cursor;
}

Cursor Cursors::createShape(CursorShape shape) const {
  const SystemCursor& system = kShapes[static_cast<std::size_t>(shape)];
  // For this call Xlib loads libXcursor, where the system has it.
  const Cursor plain = x_.XCreateFontCursor(x_.getDisplay(), system.glyph);
  if (!SharedLibrary::findLoaded(kXcursorLibrary)) return plain;
  const Cursor themed = Xcursor().XcursorLibraryLoadCursor(x_.getDisplay(), system.themeName);
  if (!themed) return plain;
  x_.XFreeCursor(x_.getDisplay(), plain);
  return themed;
}

Cursor Cursors::createImage(const Image& image, glm::ivec2 hotspot) const {
  const Xcursor xcursor;
  XcursorImage* picture = xcursor.XcursorImageCreate(image.getSize().width, image.getSize().height);
  if (!picture) throw std::bad_alloc();
  picture->xhot = hotspot.x;
  picture->yhot = hotspot.y;
  std::ranges::transform(image.getPixels(), picture->pixels, premultiply);
  const Cursor cursor = xcursor.XcursorImageLoadCursor(x_.getDisplay(), picture);
  xcursor.XcursorImageDestroy(picture);
  return cursor;
}

}  // namespace marsh::x11
