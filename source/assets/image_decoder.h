#pragma once

#include <marshlight/assets/image.h>

#include <cstdint>
#include <span>
#include <string_view>

namespace marsh {

/// Whether a file starts as one of the formats that `decodeImage` reads.
bool isImage(std::span<const std::uint8_t> bytes);

/// The size that an image file's header states, found without decoding it. Throws `Error` as `decodeImage` does.
Size readImageSize(std::span<const std::uint8_t> bytes, std::string_view name);

// The calls below throw an `Error` that gives the cause alone. `image` has the size that the header states.

Size readPngSize(std::span<const std::uint8_t> bytes);
void decodePng(std::span<const std::uint8_t> bytes, Image& image);

Size readJpegSize(std::span<const std::uint8_t> bytes);
void decodeJpeg(std::span<const std::uint8_t> bytes, Image& image);

Size readBmpSize(std::span<const std::uint8_t> bytes);
void decodeBmp(std::span<const std::uint8_t> bytes, Image& image);

bool isPcx(std::span<const std::uint8_t> bytes);
Size readPcxSize(std::span<const std::uint8_t> bytes);
void decodePcx(std::span<const std::uint8_t> bytes, Image& image);

/// TGA has no signature, so ask this last. It goes by the header, or else the footer, so a cut file still counts.
bool isTga(std::span<const std::uint8_t> bytes);
Size readTgaSize(std::span<const std::uint8_t> bytes);
void decodeTga(std::span<const std::uint8_t> bytes, Image& image);

Size readDdsSize(std::span<const std::uint8_t> bytes);
void decodeDds(std::span<const std::uint8_t> bytes, Image& image);

/// Refuses a size with no pixels, or above the limit.
Size toImageSize(std::int64_t width, std::int64_t height);
/// Refuses a size above the limit, or one that `fileSize` bytes cannot hold even at the format's best compression.
void checkStatedSize(Size size, std::size_t fileSize, std::size_t mostPixelsPerByte);

}  // namespace marsh
