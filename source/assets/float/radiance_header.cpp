#include <marshlight/assets/image_io.h>

#include <glm/matrix.hpp>

#include <algorithm>
#include <charconv>
#include <cmath>
#include <string>

#include "assets/float/radiance.h"
#include "core/fail.h"
#include "core/finite.h"

namespace marsh {
namespace {

/// Radiance's own tools keep each command that made a picture there, which takes some kilobytes.
constexpr std::size_t kMaxHeaderSize = std::size_t{1} << 20;
constexpr std::size_t kMaxQuotedLength = 60;
constexpr std::string_view kSpaces = " \t\r";
constexpr std::string_view kByteOrderMark = "\xef\xbb\xbf";

std::string_view trim(std::string_view text) {
  text.remove_prefix(std::min(text.find_first_not_of(kSpaces), text.size()));
  return text.substr(0, text.find_last_not_of(kSpaces) + 1);
}

/// Reads a number from the start of `text`, and drops it from there.
template <class Number>
std::optional<Number> takeNumber(std::string_view& text) {
  text = trim(text);
  Number number{};
  const auto [end, error] = std::from_chars(text.data(), text.data() + text.size(), number);
  text = trim(text.substr(static_cast<std::size_t>(end - text.data())));
  return error == std::errc() ? std::optional(number) : std::nullopt;
}

[[noreturn]] void refuseLine(std::string_view line, std::string_view wanted) {
  fail("its header is damaged: \"{}\" should hold {}", trim(line).substr(0, kMaxQuotedLength), wanted);
}

/// What a line such as EXPOSURE=2 says that the pixels were multiplied by.
glm::vec3 readFactors(std::string_view line, int count) {
  std::string value(line.substr(line.find('=') + 1));
  // Writers print these in their user's locale.
  std::ranges::replace(value, ',', '.');
  std::string_view rest = value;
  glm::vec3 factors(1.0f);
  for (int index = 0; index < count; ++index) {
    const std::optional<float> factor = takeNumber<float>(rest);
    if (!factor || !std::isfinite(*factor) || *factor < 0.0f) {
      refuseLine(line, count == 1 ? "a positive number" : "three positive numbers");
    }
    // No picture was multiplied by 0, so that stands for "not known".
    if (*factor > 0.0f) factors[index] = *factor;
  }
  return count == 1 ? glm::vec3(factors.x) : factors;
}

bool startsWithAxis(std::string_view text) {
  return text.size() >= 2 && (text[0] == '+' || text[0] == '-') && (text[1] == 'X' || text[1] == 'Y');
}

/// The line names the axis that runs across scanlines, and then the one along them. +Y is up.
void readResolution(std::string_view line, RadianceHeader& header) {
  constexpr std::string_view kWanted = "the size, as in \"-Y 512 +X 1024\"";
  std::string_view rest = trim(line);
  header.storesColumns = rest[1] == 'X';
  for (const bool isX : {header.storesColumns, !header.storesColumns}) {
    if (!startsWithAxis(rest) || (rest[1] == 'X') != isX) refuseLine(line, kWanted);
    (isX ? header.startsAtRight : header.startsAtBottom) = rest[0] == (isX ? '-' : '+');
    rest.remove_prefix(2);
    const std::optional<int> count = takeNumber<int>(rest);
    if (!count || *count <= 0) refuseLine(line, kWanted);
    (isX ? header.size.width : header.size.height) = *count;
  }
  if (!rest.empty()) refuseLine(line, kWanted);
  checkFloatImageSize(header.size);
}

/// To the primaries of sRGB. Radiance's white has equal X, Y and Z, of 179 lumens for each watt.
glm::mat3 getXyzToLight() {
  glm::mat3 rows(3.2406f, -1.5372f, -0.4986f, -0.9689f, 1.8758f, 0.0415f, 0.0557f, -0.2040f, 1.0570f);
  for (int row = 0; row < 3; ++row) rows[row] /= 179.0f * (rows[row].x + rows[row].y + rows[row].z);
  return glm::transpose(rows);
}

std::optional<glm::mat3> findToLight(std::string_view format, const glm::vec3& factors) {
  const bool isXyz = format == "32-bit_rle_xyze";
  if (!isXyz && format != "32-bit_rle_rgbe") {
    fail("its format is \"{}\", not 32-bit_rle_rgbe or 32-bit_rle_xyze", format.substr(0, kMaxQuotedLength));
  }
  if (!isFinite(factors) || !isFinite(1.0f / factors)) fail("its EXPOSURE is out of range");
  if (!isXyz && factors == glm::vec3(1.0f)) return std::nullopt;
  glm::mat3 toLight = isXyz ? getXyzToLight() : glm::mat3(1.0f);
  for (int channel = 0; channel < 3; ++channel) toLight[channel] /= factors[channel];
  return toLight;
}

}  // namespace

void checkFloatImageSize(Size size) {
  if (std::max(size.width, size.height) > kMaxImageSide || size.getArea() > kMaxFloatImageArea) {
    fail("its size of {}x{} is above the limit of {} pixels a side and {} in all", size.width, size.height,
         kMaxImageSide, kMaxFloatImageArea);
  }
}

bool isRadiance(ByteSpan bytes) {
  // The word after the mark varies, and some files have no such line.
  std::string_view start = asText(bytes).substr(0, 1024);
  if (start.starts_with(kByteOrderMark)) start.remove_prefix(kByteOrderMark.size());
  return start.starts_with("#?") || start.substr(0, start.find('\0')).find("FORMAT=32-bit_rle_") != std::string::npos;
}

RadianceHeader readRadianceHeader(ByteSpan bytes) {
  const std::string_view text = asText(bytes).substr(0, kMaxHeaderSize);
  std::string_view format = "32-bit_rle_rgbe";
  glm::vec3 factors(1.0f);
  for (std::size_t start = 0, end = 0; (end = text.find('\n', start)) != std::string_view::npos; start = end + 1) {
    // An indented line is a copy from the header of an earlier picture, and does not apply to this one.
    const std::string_view line = text.substr(start, end - start);
    if (line.starts_with("FORMAT=")) format = trim(line.substr(line.find('=') + 1));
    if (line.starts_with("EXPOSURE=")) factors *= readFactors(line, 1);
    if (line.starts_with("COLORCORR=")) factors *= readFactors(line, 3);
    if (!startsWithAxis(line)) continue;

    RadianceHeader header{.toLight = findToLight(format, factors),
                          .hasCarriageReturns = line.ends_with('\r'),
                          .scanlines = bytes.subspan(end + 1)};
    readResolution(line, header);
    return header;
  }
  fail("its header is cut short or damaged: no line gives the size, as in \"-Y 512 +X 1024\"");
}

}  // namespace marsh
