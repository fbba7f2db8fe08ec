#include <glm/common.hpp>

#include <algorithm>
#include <array>
#include <cmath>
#include <limits>
#include <vector>

#include "assets/float/radiance.h"
#include "assets/image_decoder.h"
#include "core/fail.h"

namespace marsh {
namespace {

/// Three mantissas and the exponent that they share.
constexpr std::size_t kChannels = 4;

/// Unpacks scanlines, each of which may be flat or have either kind of runs, into a plane for each channel.
class ScanlineReader {
 public:
  ScanlineReader(ByteSpan bytes, int length, int count)
      : bytes_(bytes), length_(static_cast<std::size_t>(length)), count_(count), planes_(length_ * kChannels) {}

  void readNext() {
    ++number_;
    if (!startsChannelRuns()) {
      readPixels();
      return;
    }
    take(kChannels);
    for (std::size_t channel = 0; channel < kChannels; ++channel) readChannel(&planes_[channel * length_]);
  }

  [[nodiscard]] const std::uint8_t* getPlane(std::size_t channel) const { return &planes_[channel * length_]; }

 private:
  [[noreturn]] void refuse(std::string_view why) const {
    fail("it is damaged: scanline {} of {} {}", number_, count_, why);
  }

  const std::uint8_t* take(std::size_t count) {
    if (count > bytes_.size()) fail("it is cut short in scanline {} of {}", number_, count_);
    const std::uint8_t* const start = bytes_.data();
    bytes_ = bytes_.subspan(count);
    return start;
  }

  /// Both kinds of runs are marked by a pixel that no writer makes, since its largest mantissa is below 128.
  [[nodiscard]] bool startsChannelRuns() const {
    if (bytes_.size() < kChannels || bytes_[0] != 2 || bytes_[1] != 2 || bytes_[2] >= 128) return false;
    const bool fits = std::size_t{bytes_[2]} * 256 + bytes_[3] == length_;
    if (!fits && length_ >= 8) refuse("is not as long as the header says");
    return fits;
  }

  void readChannel(std::uint8_t* plane) {
    for (std::size_t done = 0; done < length_;) {
      const std::size_t code = *take(1);
      const std::size_t count = code > 128 ? code - 128 : code;
      if (count == 0) refuse("has an empty run");
      if (count > length_ - done) refuse("has a run past its end");
      if (code > 128) {
        std::fill_n(plane + done, count, *take(1));
      } else {
        std::copy_n(take(count), count, plane + done);
      }
      done += count;
    }
  }

  /// In the old kind of runs, the pixel (1, 1, 1, n) repeats the one before it. Several give a count, low byte first.
  void readPixels() {
    int shift = 0;
    for (std::size_t done = 0; done < length_;) {
      const std::uint8_t* const pixel = take(kChannels);
      if (pixel[0] != 1 || pixel[1] != 1 || pixel[2] != 1) {
        for (std::size_t channel = 0; channel < kChannels; ++channel)
          planes_[channel * length_ + done] = pixel[channel];
        ++done;
        shift = 0;
        continue;
      }
      const std::size_t count = std::size_t{pixel[3]} << shift;
      if (done == 0) refuse("starts with a repeat");
      if (shift > 8 || count > length_ - done) refuse("has a run past its end");
      for (std::size_t channel = 0; channel < kChannels; ++channel) {
        std::uint8_t* const next = planes_.data() + channel * length_ + done;
        std::fill_n(next, count, next[-1]);
      }
      done += count;
      shift += 8;
    }
  }

  ByteSpan bytes_;
  std::size_t length_;
  int count_;
  int number_ = 0;
  std::vector<std::uint8_t> planes_;
};

/// A file that was written or copied as Windows text has a carriage return before every byte 10, in its pixels too.
/// Returns them as they were, or nothing if they are not so.
std::optional<std::vector<std::uint8_t>> undoTextMode(ByteSpan bytes) {
  const auto isLoneLineFeed = [](std::uint8_t first, std::uint8_t second) { return first != '\r' && second == '\n'; };
  if (std::ranges::adjacent_find(bytes, isLoneLineFeed) != bytes.end()) return std::nullopt;
  std::vector<std::uint8_t> restored;
  restored.reserve(bytes.size());
  for (const std::uint8_t byte : bytes) {
    if (byte == '\n' && !restored.empty()) restored.pop_back();
    restored.push_back(byte);
  }
  return restored;
}

std::array<float, 256> tabulateSteps() {
  std::array<float, 256> steps{};
  for (int exponent = 1; exponent < 256; ++exponent) steps[exponent] = std::ldexp(1.0f, exponent - 136);
  return steps;
}

/// `allocate()` returns the picture's first pixel, and `convert(light)` makes each one.
template <class Allocate, class Convert>
void readPicture(const RadianceHeader& header, const Allocate& allocate, const Convert& convert) {
  const auto restored = header.hasCarriageReturns ? undoTextMode(header.scanlines) : std::nullopt;
  const ByteSpan scanlines = restored ? ByteSpan(*restored) : header.scanlines;
  const auto [width, height] = header.size;
  const int length = header.storesColumns ? height : width;
  const int count = header.storesColumns ? width : height;

  // A few bytes can stand for a whole scanline, so only reading them all shows that the memory will be needed.
  ScanlineReader checker(scanlines, length, count);
  for (int scanline = 0; scanline < count; ++scanline) checker.readNext();

  auto* const corner =
      allocate() + (header.startsAtBottom ? (height - 1) * width : 0) + (header.startsAtRight ? width - 1 : 0);
  std::ptrdiff_t along = header.startsAtRight ? -1 : 1;
  std::ptrdiff_t across = header.startsAtBottom ? -width : width;
  if (header.storesColumns) std::swap(along, across);

  constexpr double kBrightest = std::numeric_limits<float>::max();
  const bool isLight = !header.toLight;
  const glm::dmat3 toLight(header.toLight.value_or(glm::mat3(1.0f)));
  const std::array<float, 256> steps = tabulateSteps();
  ScanlineReader reader(scanlines, length, count);
  const std::array planes = {reader.getPlane(0), reader.getPlane(1), reader.getPlane(2), reader.getPlane(3)};
  for (int scanline = 0; scanline < count; ++scanline) {
    reader.readNext();
    auto* const first = corner + scanline * across;
    for (int index = 0; index < length; ++index) {
      const glm::vec3 value = glm::vec3(planes[0][index], planes[1][index], planes[2][index]) * steps[planes[3][index]];
      first[index * along] =
          convert(isLight ? value : glm::vec3(glm::clamp(toLight * glm::dvec3(value), 0.0, kBrightest)));
    }
  }
}

}  // namespace

FloatImage decodeRadiance(ByteSpan bytes) {
  const RadianceHeader header = readRadianceHeader(bytes);
  FloatImage image{header.size};
  const auto allocate = [&] {
    image.pixels.resize(header.size.getArea());
    return image.pixels.data();
  };
  readPicture(header, allocate, [](const glm::vec3& light) { return light; });
  return image;
}

Size readRadianceSize(ByteSpan bytes) {
  // With the old kind of runs, twelve bytes make the longest scanline.
  constexpr std::size_t kMostPixelsPerByte = kMaxImageSide / 12 + 1;
  const Size size = readRadianceHeader(bytes).size;
  checkStatedSize(size, bytes.size(), kMostPixelsPerByte);
  return size;
}

void decodeClippedRadiance(ByteSpan bytes, Image& image) {
  readPicture(
      readRadianceHeader(bytes), [&] { return image.getPixels().data(); },
      [](const glm::vec3& light) { return Color::fromLinear({light, 1.0f}); });
}

}  // namespace marsh
