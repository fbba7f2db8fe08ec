#pragma once

#include <marshlight/assets/image.h>
#include <marshlight/assets/material_properties.h>
#include <marshlight/assets/mesh_data.h>
#include <marshlight/video/driver_type.h>

#include <array>
#include <cstddef>
#include <cstdint>
#include <optional>
#include <span>
#include <string>
#include <vector>

#include "core/handle_pool.h"
#include "video/shader_program.h"

// The seam between VideoDriver and the code for one API. VideoDriver has validated all that arrives here.
//
// Conventions, the same on every backend:
// - Clip space has y = -1 at the top row and depth from 0 to 1. Front faces look counter-clockwise in the picture.
// - Row 0 of a texture or target is its top, at v = 0.
// - Colour targets hold 8-bit sRGB with premultiplied alpha. Shaders write linear light, and blending is done on it.
// - A target has 1 or 4 samples for each pixel. Four are in the standard pattern, shaded once at the pixel's centre,
//   and averaged in linear light wherever the target is read or shown.
// - Depth is 1 at the near plane and 0 at the far one, which gives a float buffer even precision at every distance.
//   The test is "greater or equal", and depth clears to 0.

namespace marsh {

using GeometryHandle = Handle<struct GeometryTag>;
using TextureHandle = Handle<struct TextureTag>;

/// Shader input locations below this come from vertices. The next three are the instance's mat4x3, as three vec4, and
/// the two after those are its InstanceExtra.
inline constexpr std::size_t kVertexAttributeCount = 11;
inline constexpr std::size_t kInstanceAttributeCount = 3;
inline constexpr std::size_t kExtraAttributeCount = 2;
inline constexpr std::size_t kUniformBlockCount = 3;
inline constexpr std::size_t kTextureSlotCount = 15;
/// The only slot for a depth target, and for nothing else. A read is a bilinear mean of `reference >= depth`.
inline constexpr std::size_t kDepthTextureSlot = 7;
/// Slots from this one on can be read by vertex shaders too.
inline constexpr std::size_t kFirstVertexTextureSlot = 11;
/// Shaders read Pass::data and GeometryDescription::data as a `samplerBuffer` with these bindings in set 0.
inline constexpr std::size_t kPassDataSlot = kTextureSlotCount;
inline constexpr std::size_t kGeometryDataSlot = kPassDataSlot + 1;
inline constexpr int kMaxAnisotropy = 16;
inline constexpr float kMaxPointSize = 64.0f;
/// Uniform blocks start at multiples of this, the most that any GPU asks for.
inline constexpr std::size_t kUniformAlignment = 256;

/// The number of indices in one primitive.
constexpr std::size_t cornersOf(Topology topology) {
  if (topology == Topology::Points) return 1;
  return topology == Topology::Lines ? 2 : 3;
}

struct VertexAttribute {
  /// Floats from the start of the vertex.
  std::uint8_t offset = 0;
  /// Components that are missing read as (0, 0, 0, 1).
  std::uint8_t components = 0;
};

struct GeometryDescription {
  Topology topology = Topology::Triangles;
  /// Floats from one vertex to the next.
  std::uint32_t stride = 0;
  std::array<VertexAttribute, kVertexAttributeCount> attributes{};
  std::span<const float> vertices;
  /// Never empty.
  std::span<const std::uint32_t> indices;
  std::span<const glm::vec4> data{};

  /// The indices in 16 bits, or nothing if they do not fit. 65535 is avoided, since some GPUs always read it as a
  /// restart.
  [[nodiscard]] std::vector<std::uint16_t> narrowIndices() const {
    if (vertices.size() / stride > 65535) return {};
    return {indices.begin(), indices.end()};
  }
};

enum class TextureFormat : std::uint8_t {
  Srgb8,    ///< RGBA bytes; colour is decoded before it is filtered.
  Unorm8,   ///< RGBA bytes.
  Unorm16,  ///< RGBA 16-bit words.
};

/// The size of the next level of a texture.
constexpr Size halve(Size size) {
  return {size.width > 1 ? size.width / 2 : 1, size.height > 1 ? size.height / 2 : 1};
}

struct TextureDescription {
  TextureFormat format = TextureFormat::Srgb8;
  Size size;
  /// The first level alone, or all down to 1x1.
  std::span<const std::span<const std::byte>> levels;
};

enum class TargetFormat : std::uint8_t {
  Color,
  Bytes,  ///< RGBA bytes with no transfer function. It has one sample, and no draw blends into it.
  Depth,  ///< Depth alone, of one sample, in multiples of 64 texels. Each pass clears it. It cannot be read back.
};

/// The value that a shader must write, or a clear must be given, for a target to store `stored`.
inline glm::vec4 decodeStored(Color stored, TargetFormat format) {
  return format == TargetFormat::Color ? stored.toLinear() : glm::vec4(stored.r, stored.g, stored.b, stored.a) / 255.0f;
}

/// Bit N is the value of the shaders' boolean specialization constant N.
using Features = std::uint64_t;
inline constexpr std::uint32_t kFeatureCount = 64;

/// What some instances have besides their transform.
struct InstanceExtra {
  glm::vec4 color;
  glm::vec4 numbers;
};

enum class BlendMode : std::uint8_t { Replace, PremultipliedOver };

struct PipelineState {
  const ShaderProgram* program = nullptr;
  Features features = 0;
  BlendMode blend = BlendMode::Replace;
  bool cullBackFaces = true;
  /// Front faces look clockwise, as under a mirroring transform.
  bool mirrored = false;
  bool depthWrite = true;
  /// Without this, the shader does not read its InstanceExtra.
  bool hasExtras = false;

  bool operator==(const PipelineState&) const = default;
};

struct TextureBinding {
  /// Empty where the shader does not read the slot.
  TextureHandle texture;
  Sampler sampler;

  bool operator==(const TextureBinding&) const = default;
};

/// Bytes of Pass::uniforms. They cover the whole block that the shader declares.
struct UniformRange {
  std::uint32_t offset = 0;
  std::uint32_t size = 0;

  bool operator==(const UniformRange&) const = default;
};

struct Draw {
  PipelineState pipeline;
  GeometryHandle geometry;
  std::array<UniformRange, kUniformBlockCount> uniforms{};
  std::array<TextureBinding, kTextureSlotCount> textures{};
  /// A range of Pass::instances, never empty.
  std::uint32_t firstInstance = 0;
  std::uint32_t instanceCount = 1;
  /// Where clip space lies on the target, and all that the draw may touch. It is inside the target, and not empty.
  Rect viewport;
  /// Clears the viewport's depth first. Only for a draw that covers all of it.
  bool clearsDepth = false;
};

/// All the draws into one target, in their final order.
struct Pass {
  /// Empty for the screen. No draw of the pass reads it.
  TextureHandle target;
  /// Clears depth, and colour to these stored bytes. Without it, the pass continues an earlier one.
  std::optional<Color> clear;
  /// Whether a later pass may continue this one, and so needs its depth.
  bool keepDepth = true;
  std::span<const std::byte> uniforms;
  std::span<const glm::mat4x3> instances;
  std::span<const Draw> draws;
  /// In step with `instances`, as far as the last draw that has extras.
  std::span<const InstanceExtra> extras{};
  std::span<const glm::vec4> data{};
};

class Backend {
 public:
  virtual ~Backend() = default;

  [[nodiscard]] virtual DriverType getType() const = 0;
  [[nodiscard]] virtual std::string getDescription() const = 0;

  virtual GeometryHandle createGeometry(const GeometryDescription& description) = 0;
  /// For the passes that follow. Neither the old contents nor the new have `data`. It reuses the memory where it can.
  virtual void updateGeometry(GeometryHandle geometry, const GeometryDescription& description) = 0;
  virtual void destroyGeometry(GeometryHandle geometry) = 0;

  virtual TextureHandle createTexture(const TextureDescription& description) = 0;
  /// A texture of one level that passes can draw into, with a depth buffer. It starts as zeros.
  virtual TextureHandle createTarget(Size size, int samples, TargetFormat format) = 0;
  virtual void destroyTexture(TextureHandle texture) = 0;
  /// What a depth target holds for the far plane. It holds 1 for the near one.
  [[nodiscard]] virtual float getStoredFarDepth() const { return 0.0f; }

  /// Frees all that was made for `program`, which is about to die: another may then take its address. Passes that
  /// have been executed with it are not affected.
  virtual void forgetProgram(const ShaderProgram& /*program*/) {}

  /// Gives the screen a size that is not empty, and zeros for contents. Called before the screen's first use.
  virtual void resize(Size size, int samples) = 0;
  /// Nothing that `pass` points to is used after this returns.
  virtual void execute(const Pass& pass) = 0;
  /// The stored bytes of a target, or of the screen for an empty handle. The screen keeps them after present().
  virtual Image readPixels(TextureHandle target) = 0;
  /// Shows the screen, if there is a window.
  virtual void present() = 0;
  virtual void finish() = 0;
};

}  // namespace marsh
