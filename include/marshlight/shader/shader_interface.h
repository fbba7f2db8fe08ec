#pragma once

#include <cstddef>
#include <cstdint>
#include <string>
#include <string_view>
#include <vector>

namespace marsh {

inline constexpr std::size_t kMaxShaderTextures = 4;
inline constexpr std::size_t kMaxShaderVaryings = 3;
/// The room for a shader's parameters. Each element of an array takes at least 16 bytes.
inline constexpr std::size_t kMaxShaderParameterBytes = 4096;

/// A surface shader with one of three kinds of shading, or a post effect.
enum class ShaderKind : std::uint8_t { Pbr, Classic, Unlit, Effect };

enum class ParameterType : std::uint8_t { Boolean, Int, Float, Vec2, Vec3, Vec4, Mat4 };

/// The type's name in GLSL.
constexpr std::string_view toString(ParameterType type) {
  constexpr std::string_view kNames[] = {"bool", "int", "float", "vec2", "vec3", "vec4", "mat4"};
  return kNames[static_cast<std::size_t>(type)];
}

/// A `uniform` number, vector or matrix, or an array of them.
struct ShaderParameter {
  std::string name{};
  ParameterType type = ParameterType::Float;
  std::uint32_t elementCount = 1;
  /// Where it starts among the shader's values, and the step between its elements, in words.
  std::uint32_t offset = 0;
  std::uint32_t stride = 0;
};

/// A `uniform sampler2D`.
struct ShaderTexture {
  std::string name{};
  /// Whether its texels are plain numbers, and not sRGB colours.
  bool isData = false;
};

/// What a shader declares.
struct ShaderInterface {
  /// The file that it came from.
  std::string name{};
  ShaderKind kind = ShaderKind::Pbr;
  std::vector<ShaderParameter> parameters{};
  std::vector<ShaderTexture> textures{};
  /// The names of the custom attributes that a mesh must have.
  std::vector<std::string> attributes{};
  /// The bits of all parameters, in GLSL's std140 layout.
  std::vector<std::uint32_t> defaults{};
};

}  // namespace marsh
