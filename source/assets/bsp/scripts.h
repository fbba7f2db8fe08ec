#pragma once

#include <marshlight/core/geometry.h>

#include <cstdint>
#include <map>
#include <optional>
#include <string>
#include <vector>

namespace marsh {
class LoadContext;
}

namespace marsh::bsp {

enum class BlendFactor : std::uint8_t {
  Zero,
  One,
  SourceColor,
  OneMinusSourceColor,
  BehindColor,
  OneMinusBehindColor,
  SourceAlpha,
  OneMinusSourceAlpha,
};

struct Blending {
  BlendFactor source = BlendFactor::One;
  BlendFactor behind = BlendFactor::Zero;

  bool operator==(const Blending&) const = default;
};

inline constexpr Blending kAdding{BlendFactor::One, BlendFactor::One};
inline constexpr Blending kFiltering{BlendFactor::BehindColor, BlendFactor::Zero};
inline constexpr Blending kDoubling{BlendFactor::BehindColor, BlendFactor::SourceColor};
inline constexpr Blending kMixing{BlendFactor::SourceAlpha, BlendFactor::OneMinusSourceAlpha};

enum class AlphaTest : std::uint8_t { None, AboveZero, FromHalf, BelowHalf };

/// One pass that the game draws. What changes with time has its mean value.
struct Stage {
  /// Empty for white.
  std::string imageName{};
  /// Which of the level's decoded images that is, once it is found.
  std::optional<std::size_t> image{};
  Blending blending{};
  AlphaTest alphaTest = AlphaTest::None;
  /// As displayed, not in linear light.
  glm::vec4 color{1.0f};
  glm::vec2 scale{1.0f};
  bool isLightmap = false;
  bool isReflection = false;
  bool clamps = false;
  bool hasColorSource = false;
  bool usesVertexColor = false;
  bool usesVertexAlpha = false;
};

struct Shader {
  std::vector<Stage> stages{};
  bool doubleSided = false;
  bool isDecal = false;
  bool isSky = false;
  /// What the names of the sky's six images start with.
  std::string skyBox{};
  float cloudHeight = 512.0f;
};

/// In lower case, with forward slashes and no extension, as the game compares them.
std::string toShaderKey(std::string_view name);

/// Fills in those of `shaders`, by key, that a file in `scripts` defines. Later files win.
void readScripts(LoadContext& context, std::map<std::string, std::optional<Shader>>& shaders);

}  // namespace marsh::bsp
