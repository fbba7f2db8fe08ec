#include <marshlight/assets/image_io.h>
#include <marshlight/io/file_system.h>

#include <array>
#include <utility>

#include "assets/float/radiance.h"
#include "assets/image_decoder.h"
#include "core/bytes.h"
#include "core/fail.h"
#include "core/text.h"

namespace marsh {
namespace {

struct Format {
  /// Either this or `recognize` tells the format.
  std::string_view signature{};
  bool (*recognize)(ByteSpan) = nullptr;
  Size (*readSize)(ByteSpan) = nullptr;
  void (*decode)(ByteSpan, Image&) = nullptr;
};

constexpr std::array kFormats = {
    Format{.signature = "\x89PNG", .readSize = readPngSize, .decode = decodePng},
    Format{.signature = "\xff\xd8", .readSize = readJpegSize, .decode = decodeJpeg},
    Format{.signature = "BM", .readSize = readBmpSize, .decode = decodeBmp},
    Format{.signature = "DDS ", .readSize = readDdsSize, .decode = decodeDds},
    Format{.recognize = isPcx, .readSize = readPcxSize, .decode = decodePcx},
    Format{.recognize = isRadiance, .readSize = readRadianceSize, .decode = decodeClippedRadiance},
    Format{.recognize = isTga, .readSize = readTgaSize, .decode = decodeTga},
};

const Format* findFormat(ByteSpan bytes) {
  for (const Format& format : kFormats) {
    if (format.recognize ? format.recognize(bytes) : asText(bytes).starts_with(format.signature)) return &format;
  }
  return nullptr;
}

[[noreturn]] void refuseFormat(ByteSpan bytes) {
  using namespace std::string_view_literals;
  constexpr std::pair<std::string_view, std::string_view> kOthers[] = {{"GIF8", "GIF"},     {"II*\0"sv, "TIFF"},
                                                                       {"MM\0*"sv, "TIFF"}, {"8BPS", "Photoshop"},
                                                                       {"\xabKTX", "KTX"},  {"v/1\x01", "OpenEXR"}};
  constexpr std::string_view kKnown = "it is not a Radiance .hdr, PNG, JPEG, BMP, TGA, PCX or DDS image";
  if (bytes.empty()) fail("the file is empty");
  const std::string_view text = asText(bytes);
  for (const auto& [signature, name] : kOthers) {
    if (text.starts_with(signature)) fail("{}: {} is not supported", kKnown, name);
  }
  if (text.starts_with("RIFF") && text.substr(0, 12).ends_with("WEBP")) fail("{}: WebP is not supported", kKnown);
  fail("{}", kKnown);
}

template <class Read>
auto withFormatOf(ByteSpan bytes, std::string_view name, const Read& read) {
  try {
    const Format* const format = findFormat(bytes);
    if (format == nullptr) refuseFormat(bytes);
    return read(*format);
  } catch (const Error& error) {
    fail("{}: {}", name, error.what());
  }
}

void checkSides(std::int64_t width, std::int64_t height) {
  if (width > kMaxImageSide || height > kMaxImageSide) {
    fail("its size of {}x{} is above the limit of {} pixels a side", width, height, kMaxImageSide);
  }
}

}  // namespace

Size toImageSize(std::int64_t width, std::int64_t height) {
  if (width <= 0 || height <= 0) fail("it is damaged: its size is {}x{}", width, height);
  checkSides(width, height);
  return {static_cast<int>(width), static_cast<int>(height)};
}

void checkStatedSize(Size size, std::size_t fileSize, std::size_t mostPixelsPerByte) {
  checkSides(size.width, size.height);
  if (size.getArea() / mostPixelsPerByte > fileSize) {
    fail("it is cut short: {} bytes cannot hold {}x{} pixels", fileSize, size.width, size.height);
  }
}

bool isImage(std::span<const std::uint8_t> bytes) {
  return findFormat(bytes) != nullptr;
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

void savePng(const Image& image, std::string_view path) {
  writeFile(path, encodePng(image));
}

void saveJpeg(const Image& image, std::string_view path, const JpegOptions& options) {
  writeFile(path, encodeJpeg(image, options));
}

void saveImage(const Image& image, std::string_view path) {
  const std::string ending = getFileExtension(path);
  if (ending == "png") {
    savePng(image, path);
  } else if (ending == "jpg" || ending == "jpeg") {
    saveJpeg(image, path);
  } else {
    fail("{}: the name must end in .png, .jpg or .jpeg", path);
  }
}

}  // namespace marsh
