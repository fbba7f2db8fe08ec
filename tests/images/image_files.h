#pragma once

#include <marshlight/assets/image_io.h>

#include <vector>

#include "assets/image_decoder.h"
#include "support/expect_error.h"
#include "support/images.h"

namespace marsh::test {

using FileBytes = std::vector<std::uint8_t>;

inline constexpr Color kRed{255, 0, 0};
inline constexpr Color kGreen{0, 255, 0};
inline constexpr Color kBlue{0, 0, 255};
inline constexpr Color kWhite{255, 255, 255};
inline constexpr Color kBlack{0, 0, 0};

inline FileBytes join(std::initializer_list<FileBytes> parts) {
  FileBytes whole;
  for (const FileBytes& part : parts) {
    for (const std::uint8_t byte : part) whole.push_back(byte);
  }
  return whole;
}

/// Little-endian numbers of `size` bytes each.
inline FileBytes numbers(int size, std::initializer_list<std::int64_t> values) {
  FileBytes bytes;
  for (const std::int64_t value : values) {
    for (int byte = 0; byte < size; ++byte) bytes.push_back(static_cast<std::uint8_t>(value >> (8 * byte)));
  }
  return bytes;
}

inline FileBytes letters(std::string_view text) {
  return {text.begin(), text.end()};
}

inline FileBytes withByte(FileBytes file, std::size_t offset, std::uint8_t value) {
  file.at(offset) = value;
  return file;
}

inline testing::AssertionResult isRefusedFor(const FileBytes& file, std::string_view cause) {
  if (!isImage(file)) return testing::AssertionFailure() << "it does not count as an image";
  return failsWith([&] { decodeImage(file, "picture"); }, {"picture: ", cause});
}

/// `pixels` run from the top left. Every cut that takes more than the last `spare` bytes must be refused too.
inline testing::AssertionResult shows(const FileBytes& file, int width, const std::vector<Color>& pixels,
                                      std::size_t spare = 0) {
  constexpr std::size_t kLongestSignature = 4;
  for (std::size_t size = kLongestSignature; size + spare < file.size(); ++size) {
    auto refused = isRefusedFor(FileBytes(file.data(), file.data() + size), "cut short");
    if (!refused) return refused << ", at " << size << " bytes";
  }
  const Image expected =
      makeImage({width, static_cast<int>(pixels.size()) / width}, [&](int x, int y) { return pixels[y * width + x]; });
  if (readImageSize(file, "picture") != expected.getSize()) return testing::AssertionFailure() << "the size differs";
  return isNear(decodeImage(file, "picture"), expected, 0);
}

/// Passes when the size alone is refused, so before any memory is taken.
inline testing::AssertionResult hasRefusedSize(const FileBytes& file, std::string_view cause) {
  return failsWith([&] { readImageSize(file, "picture"); }, {"picture: ", cause});
}

}  // namespace marsh::test
