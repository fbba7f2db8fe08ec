#pragma once

#include <marshlight/assets/image.h>

#include <cstdint>
#include <span>

// These throw an `Error` that gives the cause alone; the caller adds the file's name.
namespace marsh {

/// The size that a file's header states.
Size readPngSize(std::span<const std::uint8_t> bytes);
Size readJpegSize(std::span<const std::uint8_t> bytes);

/// Fills `image`, which has the size that the header states.
void decodePng(std::span<const std::uint8_t> bytes, Image& image);
void decodeJpeg(std::span<const std::uint8_t> bytes, Image& image);

}  // namespace marsh
