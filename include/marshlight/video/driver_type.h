#pragma once

#include <cstdint>
#include <optional>
#include <string_view>

namespace marsh {

enum class DriverType : std::uint8_t {
  Auto,  ///< A GPU driver where there is a real GPU, else Software.
  OpenGL,
  Vulkan,
  Software,
  Null,  ///< Validates and counts, and draws nothing.
};

/// The instruction set of the software driver. All of them give the same picture, bit for bit.
enum class SimdLevel : std::uint8_t { Best, Avx512, Avx2, Baseline };

/// "auto", "opengl", "vulkan", "software" or "null".
std::string_view toString(DriverType type);
std::optional<DriverType> parseDriverType(std::string_view name);

/// "best", "avx512", "avx2" or "baseline".
std::string_view toString(SimdLevel level);
std::optional<SimdLevel> parseSimdLevel(std::string_view name);

}  // namespace marsh
