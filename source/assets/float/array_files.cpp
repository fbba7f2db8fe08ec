#include "assets/float/array_files.h"

#include <marshlight/io/file_system.h>

#include <algorithm>
#include <bit>
#include <cctype>
#include <limits>
#include <string>
#include <vector>

#include "core/fail.h"

namespace marsh {
namespace {

static_assert(std::endian::native == std::endian::little);

template <class Number>
void append(std::string& bytes, Number number) {
  bytes.append(reinterpret_cast<const char*>(&number), sizeof number);
}

/// Version 1.0: a Python dictionary, padded so that the numbers are aligned.
std::string makeNpyHeader(const NumberImage& image) {
  constexpr std::size_t kAlignment = 64;
  std::string header("\x93NUMPY\x01\x00", 8);
  const std::size_t start = header.size() + sizeof(std::uint16_t);
  std::string text =
      fmt::format("{{'descr': '<{}4', 'fortran_order': False, 'shape': ({}, {}{}), }}", image.holdsFloats ? 'f' : 'u',
                  image.size.height, image.size.width, image.channels == 1 ? "" : ", 3");
  text.append(kAlignment - 1 - (start + text.size()) % kAlignment, ' ').push_back('\n');
  append(header, static_cast<std::uint16_t>(text.size()));
  return header + text;
}

/// One uncompressed strip, after its directory.
std::string makeTiffHeader(const NumberImage& image) {
  constexpr std::uint16_t kShort = 3;
  constexpr std::uint16_t kLong = 4;
  constexpr std::uint16_t kFields = 11;
  // The lists that do not fit in a field lie between the first eight bytes and the directory.
  constexpr std::uint32_t kBitsAt = 8;
  constexpr std::uint32_t kFormatsAt = 14;
  constexpr std::uint32_t kDirectoryAt = 20;
  constexpr std::uint32_t kPixelsAt = 160;
  constexpr std::uint16_t kBits = 32;
  if (image.bytes.size() > std::numeric_limits<std::uint32_t>::max() - kPixelsAt) fail("a TIFF file holds only 4 GB");
  // Integers are marked as signed, which is the only kind of this size that OpenCV reads.
  const std::uint16_t format = image.holdsFloats ? 3 : 2;
  const bool isGrey = image.channels == 1;

  std::string header("II*\0", 4);
  append(header, kDirectoryAt);
  for (const std::uint16_t value : {kBits, kBits, kBits, format, format, format, kFields}) append(header, value);
  const auto addField = [&](std::uint16_t tag, std::uint16_t type, std::size_t value, std::uint32_t count = 1) {
    append(header, tag);
    append(header, type);
    append(header, count);
    append(header, static_cast<std::uint32_t>(value));
  };
  addField(256, kLong, image.size.width);                               // ImageWidth
  addField(257, kLong, image.size.height);                              // ImageLength
  addField(258, kShort, isGrey ? kBits : kBitsAt, image.channels);      // BitsPerSample
  addField(259, kShort, 1);                                             // Compression: none
  addField(262, kShort, isGrey ? 1 : 2);                                // PhotometricInterpretation
  addField(273, kLong, kPixelsAt);                                      // StripOffsets
  addField(277, kShort, image.channels);                                // SamplesPerPixel
  addField(278, kLong, image.size.height);                              // RowsPerStrip
  addField(279, kLong, image.bytes.size());                             // StripByteCounts
  addField(284, kShort, 1);                                             // PlanarConfiguration: interleaved
  addField(339, kShort, isGrey ? format : kFormatsAt, image.channels);  // SampleFormat
  // The zeros also say that no other directory follows.
  header.resize(kPixelsAt);
  return header;
}

}  // namespace

void saveNumbers(const NumberImage& image, std::string_view path) {
  std::string ending(path.substr(std::min(path.rfind('.'), path.size())));
  std::ranges::transform(ending, ending.begin(), [](unsigned char letter) { return std::tolower(letter); });
  if (ending != ".npy" && ending != ".tif" && ending != ".tiff") {
    fail("{}: the name must end in .npy, .tif or .tiff", path);
  }
  const std::string header = ending == ".npy" ? makeNpyHeader(image) : makeTiffHeader(image);
  const auto* const numbers = reinterpret_cast<const std::uint8_t*>(image.bytes.data());
  std::vector<std::uint8_t> file(header.begin(), header.end());
  file.insert(file.end(), numbers, numbers + image.bytes.size());
  writeFile(path, file);
}

}  // namespace marsh
