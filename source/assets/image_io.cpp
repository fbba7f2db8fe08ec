#include <marshlight/assets/image_io.h>
#include <marshlight/io/file_system.h>

#include "assets/image_decoder.h"
#include "core/fail.h"

namespace marsh {

Image loadImage(const FileSystem& files, std::string_view path) {
  return decodeImage(files.readFile(path), path);
}

Image decodeImage(std::span<const std::uint8_t> bytes, std::string_view name) {
  try {
    Image image(readPngSize(bytes));
    decodePng(bytes, image);
    return image;
  } catch (const Error& error) {
    fail("{}: {}", name, error.what());
  }
}

}  // namespace marsh
