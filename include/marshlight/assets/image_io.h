#pragma once

#include <marshlight/assets/image.h>

#include <cstdint>
#include <span>
#include <string_view>
#include <vector>

namespace marsh {

class FileSystem;

/// Reads a PNG or JPEG file, told apart by its contents. Throws `Error` if it is missing, damaged or too large.
Image loadImage(const FileSystem& files, std::string_view path);
/// The same, from a file's bytes. `name` stands for the file in errors.
Image decodeImage(std::span<const std::uint8_t> bytes, std::string_view name);

/// The bytes of a PNG file, which has no alpha channel if every pixel is opaque. Throws `Error` if the image is empty.
std::vector<std::uint8_t> encodePng(const Image& image);
/// Writes a PNG file on the disk. If it throws `Error`, a file that was at `path` is still whole.
void savePng(const Image& image, std::string_view path);

}  // namespace marsh
