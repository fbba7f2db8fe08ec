#pragma once

#include <optional>

#include "opengl/gl_api.h"
#include "video/backend.h"

// Objects that are not destroyed by name go with their context. Creation throws Error, and then leaves nothing behind.

namespace marsh {

/// What shaders read as a samplerBuffer.
struct GlDataBuffer {
  GLuint buffer = 0;
  GLuint texture = 0;
};

struct GlGeometry {
  GLuint vertexArray = 0;
  /// Vertices, then indices.
  std::array<GLuint, 2> buffers{};
  GlDataBuffer data;
  GLenum mode = GL_TRIANGLES;
  GLenum indexType = GL_UNSIGNED_INT;
  GLsizei indexCount = 0;
  /// Where the instance attributes of `vertexArray` point.
  std::optional<std::uint32_t> firstInstance;
  /// Where its extra attributes point, if they are enabled.
  std::optional<std::uint32_t> firstExtra;
};

/// A texture, or a target if it has a framebuffer.
struct GlTexture {
  GLuint texture = 0;
  GLuint framebuffer = 0;
  GLuint depth = 0;
  /// With multisampling, `framebuffer` draws into `colorSamples`, and `resolved` holds the texture.
  GLuint colorSamples = 0;
  GLuint resolved = 0;
  Size size;
  TargetFormat format = TargetFormat::Color;

  [[nodiscard]] GLuint getReadFramebuffer() const { return resolved != 0 ? resolved : framebuffer; }
};

using GlGeometries = HandlePool<GeometryHandle, GlGeometry>;
using GlTextures = HandlePool<TextureHandle, GlTexture>;

GlGeometry createGlGeometry(const GlApi& gl, const GeometryDescription& description);
void updateGlGeometry(const GlApi& gl, GlGeometry& geometry, const GeometryDescription& description);
/// Replaces the contents of `data`, which is created if it is new, and leaves it bound to the texture unit `slot`.
void fillDataBuffer(const GlApi& gl, GlDataBuffer& data, std::size_t slot, std::span<const glm::vec4> contents,
                    GLenum usage);
GlTexture createGlTexture(const GlApi& gl, const TextureDescription& description);
GlTexture createGlTarget(const GlApi& gl, Size size, int samples, TargetFormat format);
void destroy(const GlApi& gl, const GlGeometry& geometry);
void destroy(const GlApi& gl, const GlTexture& texture);

/// Averages a multisampled target into its texture.
void resolveSamples(const GlApi& gl, const GlTexture& target);
/// Clears the bound framebuffer's depth, and its colour to these stored bytes. Leaves depth writes on.
void clearFramebuffer(const GlApi& gl, Color stored, TargetFormat format);
/// Points an attribute of the bound vertex array at floats in the bound array buffer.
void pointAttribute(const GlApi& gl, std::size_t location, int components, std::size_t stride, std::size_t offset);

}  // namespace marsh
