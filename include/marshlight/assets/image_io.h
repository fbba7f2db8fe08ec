#pragma once

#include <marshlight/assets/float_image.h>
#include <marshlight/assets/image.h>

#include <cstdint>
#include <span>
#include <string_view>
#include <vector>

namespace marsh {

class FileSystem;

/// The most pixels that `loadFloatImage` reads: those of a 16K panorama.
inline constexpr std::size_t kMaxFloatImageArea = std::size_t{16384} * 8192;

/// How an image is stored as JPEG.
struct JpegOptions {
  /// From 1 to 100. Below 90, colour is stored at half the resolution of brightness.
  int quality = 90;
  /// JPEG has no alpha, so the image is laid over this colour.
  Color background{255, 255, 255};
};

/// Reads a PNG, JPEG, BMP, TGA, PCX, DDS or Radiance .hdr file, told apart by its contents. Light above 1 is clipped.
/// Throws `Error` if it is missing, damaged or too large.
Image loadImage(const FileSystem& files, std::string_view path);
/// The same, from a file's bytes. `name` stands for the file in errors.
Image decodeImage(std::span<const std::uint8_t> bytes, std::string_view name);

/// Reads a Radiance .hdr file, or any other image taken from sRGB to linear light, told apart by its contents.
/// Throws `Error` if it is missing, damaged, or larger than `kMaxImageSide` a side or `kMaxFloatImageArea` in all.
FloatImage loadFloatImage(const FileSystem& files, std::string_view path);
/// The same, from a file's bytes. `name` stands for the file in errors.
FloatImage decodeFloatImage(std::span<const std::uint8_t> bytes, std::string_view name);

/// The bytes of a PNG file, which has no alpha channel if every pixel is opaque. Throws `Error` if the image is empty.
std::vector<std::uint8_t> encodePng(const Image& image);
/// Writes a PNG file on the disk. If it throws `Error`, a file that was at `path` is still whole.
void savePng(const Image& image, std::string_view path);

/// The bytes of a baseline JPEG file. Throws `Error` if the image is empty or the quality is out of range.
std::vector<std::uint8_t> encodeJpeg(const Image& image, const JpegOptions& options = {});
/// Writes a JPEG file on the disk. If it throws `Error`, a file that was at `path` is still whole.
void saveJpeg(const Image& image, std::string_view path, const JpegOptions& options = {});

/// Calls `savePng` or `saveJpeg`, as `path` ends in .png, .jpg or .jpeg, in any case. Throws `Error` if it does not.
void saveImage(const Image& image, std::string_view path);

}  // namespace marsh
