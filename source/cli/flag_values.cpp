#include "flag_values.h"

#include <fmt/core.h>
#include <marshlight/assets/image.h>

#include <glm/trigonometric.hpp>

#include <charconv>
#include <limits>

#include "commands.h"
#include "outputs.h"

namespace marsh::cli {
namespace {

constexpr int kMaxFrames = 10'000'000;
constexpr int kMaxThreads = 256;

[[noreturn]] void refuse(std::string_view flag, std::string_view wanted, std::string_view value) {
  throw UsageError(fmt::format("--{} takes {}, not \"{}\"", flag, wanted, value));
}

template <class Number, class... Base>
std::optional<Number> toNumber(std::string_view text, Number least, Number most, Base... base) {
  Number number = 0;
  const auto [end, error] = std::from_chars(text.data(), text.data() + text.size(), number, base...);
  const bool valid = error == std::errc() && end == text.data() + text.size() && number >= least && number <= most;
  return valid ? std::optional(number) : std::nullopt;
}

int parseCount(std::string_view flag, std::string_view text, int least, int most) {
  if (const auto count = toNumber(text, least, most)) return *count;
  refuse(flag, fmt::format("a whole number from {} to {}", least, most), text);
}

Size parseSize(std::string_view text) {
  if (const std::size_t cross = text.find_first_of("xX"); cross != std::string_view::npos) {
    const auto width = toNumber(text.substr(0, cross), 1, kMaxImageSide);
    const auto height = toNumber(text.substr(cross + 1), 1, kMaxImageSide);
    if (width && height) return {*width, *height};
  }
  refuse("size", fmt::format("WIDTHxHEIGHT, each from 1 to {}", kMaxImageSide), text);
}

Color parseBackground(std::string_view text) {
  const std::string_view digits = text.substr(text.starts_with('#') ? 1 : 0);
  const auto value = toNumber<std::uint32_t>(digits, 0, std::numeric_limits<std::uint32_t>::max(), 16);
  if (!value || (digits.size() != 6 && digits.size() != 8))
    refuse("background", "RRGGBB or RRGGBBAA in hex, or environment", text);
  if (digits.size() == 6) return Color::fromRgb(*value);
  Color color = Color::fromRgb(*value >> 8);
  color.a = static_cast<std::uint8_t>(*value);
  return color;
}

double parseReal(std::string_view flag, std::string_view text, double least, double most) {
  if (const auto number = toNumber(text, least, most)) return *number;
  refuse(flag, fmt::format("a number from {} to {}", least, most), text);
}

glm::vec2 parseSunAngles(std::string_view text) {
  if (const std::size_t comma = text.find(','); comma != std::string_view::npos) {
    const auto azimuth = toNumber(text.substr(0, comma), -360.0f, 360.0f);
    const auto elevation = toNumber(text.substr(comma + 1), -90.0f, 90.0f);
    if (azimuth && elevation) return glm::radians(glm::vec2(*azimuth, *elevation));
  }
  refuse("sun-angles", "AZIMUTH,ELEVATION in degrees, up to 360 and 90 either way", text);
}

FrameRange parseRange(std::string_view text) {
  if (const std::size_t colon = text.find(':'); colon != std::string_view::npos) {
    const auto first = toNumber(text.substr(0, colon), 0, kLastFrameNumber);
    const auto last = toNumber(text.substr(colon + 1), first.value_or(0), kLastFrameNumber);
    if (first && (last || colon + 1 == text.size())) return {*first, last};
  }
  refuse("frames", fmt::format("FIRST:LAST or FIRST:, with 0 <= FIRST <= LAST <= {}", kLastFrameNumber), text);
}

void applyOutput(const OutputKind& kind, const std::string& path, Arguments& arguments) {
  if (!kind.allows(path)) refuse(kind.flag, fmt::format("a name that ends in {}", kind.endingsInWords), path);
  arguments.outputs[kind.output] = path;
}

void applyPictureFlag(const std::string& flag, const std::string& value, Arguments& arguments) {
  if (flag == "size") arguments.device.size = parseSize(value);
  if (flag == "camera") arguments.camera = parseCount(flag, value, 0, std::numeric_limits<int>::max());
  if (flag == "anisotropy") arguments.anisotropy = parseCount(flag, value, 1, 16);
  if (flag == "exposure") arguments.exposure = static_cast<float>(parseReal(flag, value, 1e-9, 1e9));
  if (flag == "environment") arguments.environment = value;
  if (flag == "environment-rotation") {
    arguments.environmentRotation = glm::radians(static_cast<float>(parseReal(flag, value, -360.0, 360.0)));
  }
  if (flag == "sun-angles") arguments.sun = parseSunAngles(value);
  if (flag == "background") {
    arguments.showsEnvironment = value == "environment";
    if (!*arguments.showsEnvironment) arguments.background = parseBackground(value);
  }
  if (flag == "tonemap") {
    if (value != "neutral" && value != "none") refuse(flag, "neutral or none", value);
    arguments.toneMapping = value == "none" ? ToneMapping::None : ToneMapping::Neutral;
  }
  if (flag == "msaa") {
    if (value != "1" && value != "4") refuse(flag, "1 or 4", value);
    arguments.samples = value == "4" ? 4 : 1;
  }
}

void applyMotionFlag(const std::string& flag, const std::string& value, Arguments& arguments) {
  if (flag == "animation") arguments.animation = value;
  if (flag == "time") arguments.time = parseReal(flag, value, 0.0, 1e9);
  if (flag == "animation" || flag == "time") arguments.animates = true;
  if (flag == "fps") arguments.fps = parseReal(flag, value, 0.001, 1e6);
  if (flag == "turntable") arguments.turntable = parseCount(flag, value, 1, kLastFrameNumber + 1);
  if (flag == "frames" && arguments.command == render) arguments.sequence = parseRange(value);
  if (flag == "frames" && arguments.command != render) arguments.frames = parseCount(flag, value, 1, kMaxFrames);
}

}  // namespace

void applyFlag(const std::string& flag, const std::string& value, Arguments& arguments) {
  const auto orRefuse = [&](const auto& parsed, std::string_view wanted) {
    if (!parsed) refuse(flag, wanted, value);
    return *parsed;
  };
  for (const OutputKind& kind : kOutputKinds) {
    if (flag == kind.flag) applyOutput(kind, value, arguments);
  }
  applyPictureFlag(flag, value, arguments);
  applyMotionFlag(flag, value, arguments);
  if (flag == "mount") arguments.mounts.push_back(value);
  if (flag == "threads") arguments.device.threads = parseCount(flag, value, 0, kMaxThreads);
  if (flag == "simd") arguments.device.simd = orRefuse(parseSimdLevel(value), "best, avx512, avx2 or baseline");
  if (flag == "driver") {
    arguments.device.driver = orRefuse(parseDriverType(value), "auto, opengl, vulkan, software or null");
  }
}

}  // namespace marsh::cli
