#include <marshlight/video/driver_type.h>

#include <algorithm>
#include <array>
#include <span>

namespace marsh {
namespace {

constexpr std::array<std::string_view, 5> kDriverNames = {"auto", "opengl", "vulkan", "software", "null"};
constexpr std::array<std::string_view, 4> kSimdNames = {"best", "avx512", "avx2", "baseline"};

template <class Enum>
std::string_view nameOf(std::span<const std::string_view> names, Enum value) {
  const auto index = static_cast<std::size_t>(value);
  return index < names.size() ? names[index] : "unknown";
}

template <class Enum>
std::optional<Enum> valueOf(std::span<const std::string_view> names, std::string_view name) {
  const auto found = std::ranges::find(names, name);
  if (found == names.end()) return std::nullopt;
  return static_cast<Enum>(found - names.begin());
}

}  // namespace

std::string_view toString(DriverType type) {
  return nameOf(kDriverNames, type);
}

std::optional<DriverType> parseDriverType(std::string_view name) {
  return valueOf<DriverType>(kDriverNames, name);
}

std::string_view toString(SimdLevel level) {
  return nameOf(kSimdNames, level);
}

std::optional<SimdLevel> parseSimdLevel(std::string_view name) {
  return valueOf<SimdLevel>(kSimdNames, name);
}

}  // namespace marsh
