#include "win32/cursor.h"

#include <array>
#include <vector>

namespace marsh::win32 {
namespace {

Owned<HICON, &DestroyIcon> createCursor(const Image& image, glm::ivec2 hotspot) {
  const auto [width, height] = image.getSize();
  std::vector<RGBQUAD> pixels;
  for (const Color color : image.getPixels()) {
    pixels.push_back(color.a == 0 ? RGBQUAD{} : RGBQUAD{color.b, color.g, color.r, color.a});
  }
  // Windows heeds the mask only if no pixel has any alpha, and then nothing is to show.
  const std::vector<WORD> clear((width + 15) / 16 * height, 0xffff);
  const Owned<HBITMAP, &DeleteObject> colors(CreateBitmap(width, height, 1, 32, pixels.data()));
  const Owned<HBITMAP, &DeleteObject> mask(CreateBitmap(width, height, 1, 1, clear.data()));
  ICONINFO info{FALSE, static_cast<DWORD>(hotspot.x), static_cast<DWORD>(hotspot.y), mask.get(), colors.get()};
  Owned<HICON, &DestroyIcon> cursor(CreateIconIndirect(&info));
  if (!cursor) failWithLastError("make a cursor");
  return cursor;
}

HCURSOR loadCursor(CursorShape shape) {
  // In the order of CursorShape.
  const std::array names = {IDC_ARROW,  IDC_IBEAM,  IDC_HAND,     IDC_CROSS,    IDC_WAIT, IDC_SIZEALL,
                            IDC_SIZEWE, IDC_SIZENS, IDC_SIZENWSE, IDC_SIZENESW, IDC_NO};
  return LoadCursorW(nullptr, names.at(static_cast<std::size_t>(shape)));
}

bool isPointerOver(HWND window) {
  POINT point{};
  RECT inside{};
  return GetCursorPos(&point) && WindowFromPoint(point) == window && ScreenToClient(window, &point) &&
         GetClientRect(window, &inside) && PtInRect(&inside, point);
}

}  // namespace

void Cursor::apply(const CursorLook& look) {
  auto image = look.visible && !look.image.getSize().isEmpty() ? createCursor(look.image, look.hotspot) : nullptr;
  shown_ = image.get();
  if (look.visible && !image) shown_ = loadCursor(look.shape);
  if (GetCapture() == window_ || isPointerOver(window_)) SetCursor(shown_);
  image_ = std::move(image);
}

Answer Cursor::handle(const Message& message) const {
  if (message.id != WM_SETCURSOR || LOWORD(message.lParam) != HTCLIENT) return {};
  SetCursor(shown_);
  return TRUE;
}

}  // namespace marsh::win32
