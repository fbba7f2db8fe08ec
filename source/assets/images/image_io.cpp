#include <marshlight/assets/image_io.h>
#include <marshlight/io/file_system.h>

#include <algorithm>
#include <array>

#include "assets/image_decoder.h"
#include "core/bytes.h"
#include "core/fail.h"

namespace marsh {
namespace {

struct Format {
  std::string_view signature;
  Size (*readSize)(ByteSpan);
  void (*decode)(ByteSpan, Image&);
};

constexpr std::array kFormats = {Format{"\x89PNG", readPngSize, decodePng},
                                 Format{"\xff\xd8", readJpegSize, decodeJpeg}};

template <class Read>
auto withFormatOf(ByteSpan bytes, std::string_view name, const Read& read) {
  try {
    for (const Format& format : kFormats) {
      if (asText(bytes).starts_with(format.signature)) return read(format);
    }
  } catch (const Error& error) {
    fail("{}: {}", name, error.what());
  }
  fail("{}: {}", name, bytes.empty() ? "the file is empty" : "it is not a PNG or JPEG image");
}

}  // namespace

void checkStatedSize(Size size, std::size_t fileSize, std::size_t mostPixelsPerByte) {
  if (size.width > kMaxImageSide || size.height > kMaxImageSide) {
    fail("its size of {}x{} is above the limit of {} pixels a side", size.width, size.height, kMaxImageSide);
  }
  if (size.getArea() / mostPixelsPerByte > fileSize) {
    fail("it is cut short: {} bytes cannot hold {}x{} pixels", fileSize, size.width, size.height);
  }
}

bool isImage(std::span<const std::uint8_t> bytes) {
  return std::ranges::any_of(kFormats,
                             [&](const Format& format) { return asText(bytes).starts_with(format.signature); });
}

Size readImageSize(std::span<const std::uint8_t> bytes, std::string_view name) {
  return withFormatOf(bytes, name, [&](const Format& format) { return format.readSize(bytes); });
}

Image loadImage(const FileSystem& files, std::string_view path) {
  return decodeImage(files.readFile(path), path);
}

Image decodeImage(std::span<const std::uint8_t> bytes, std::string_view name) {
  return withFormatOf(bytes, name, [&](const Format& format) {
    Image image(format.readSize(bytes));
    format.decode(bytes, image);
    return image;
  });
}

}  // namespace marsh
