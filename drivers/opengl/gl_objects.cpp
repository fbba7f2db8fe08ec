#include "opengl/gl_objects.h"

#include <algorithm>
#include <utility>
#include <vector>

#include "core/fail.h"

namespace marsh {
namespace {

/// Runs `build` on a new object, which is destroyed again if that or any OpenGL call fails.
template <class Object, class Build>
Object create(const GlApi& gl, std::string_view action, const Build& build) {
  Object object;
  try {
    build(object);
    gl.check(action);
  } catch (...) {
    destroy(gl, object);
    throw;
  }
  return object;
}

template <class T>
void fillBuffer(const GlApi& gl, GLenum target, GLuint buffer, std::span<const T> contents, GLenum usage) {
  gl.glBindBuffer(target, buffer);
  gl.glBufferData(target, static_cast<GLsizeiptr>(contents.size_bytes()), contents.data(), usage);
}

GLenum toMode(Topology topology) {
  if (topology == Topology::Points) return GL_POINTS;
  return topology == Topology::Lines ? GL_LINES : GL_TRIANGLES;
}

/// All but the indices, into the geometry's vertex array, which it leaves bound.
void fillVertices(const GlApi& gl, GlGeometry& geometry, const GeometryDescription& description, GLenum usage) {
  geometry.mode = toMode(description.topology);
  geometry.indexCount = static_cast<GLsizei>(description.indices.size());
  gl.glBindVertexArray(geometry.vertexArray);
  fillBuffer(gl, GL_ARRAY_BUFFER, geometry.buffers[0], description.vertices, usage);
  for (GLuint location = 0; location < kVertexAttributeCount; ++location) {
    const auto [offset, components] = description.attributes[location];
    (components == 0 ? gl.glDisableVertexAttribArray : gl.glEnableVertexAttribArray)(location);
    if (components == 0) continue;
    pointAttribute(gl, location, components, description.stride * sizeof(float), offset * sizeof(float));
  }
}

/// Binds a new texture of `levelCount` levels, which are yet to be filled.
void beginTexture(const GlApi& gl, GlTexture& texture, Size size, std::size_t levelCount) {
  const GLint limit = gl.getInteger(GL_MAX_TEXTURE_SIZE);
  if (std::max(size.width, size.height) > limit) {
    fail("{}x{} is too large for this OpenGL driver, whose limit is {} pixels a side", size.width, size.height, limit);
  }
  texture.size = size;
  gl.glGenTextures(1, &texture.texture);
  gl.glBindTexture(GL_TEXTURE_2D, texture.texture);
  gl.glTexParameteri(GL_TEXTURE_2D, GL_TEXTURE_MAX_LEVEL, static_cast<GLint>(levelCount) - 1);
}

void fillLevel(const GlApi& gl, GLint level, TextureFormat format, Size size, const void* texels) {
  const bool isWide = format == TextureFormat::Unorm16;
  const GLint linearFormat = isWide ? GL_RGBA16 : GL_RGBA8;
  gl.glTexImage2D(GL_TEXTURE_2D, level, format == TextureFormat::Srgb8 ? GL_SRGB8_ALPHA8 : linearFormat, size.width,
                  size.height, 0, GL_RGBA, isWide ? GL_UNSIGNED_SHORT : GL_UNSIGNED_BYTE, texels);
}

void bindNewFramebuffer(const GlApi& gl, GLuint& framebuffer) {
  gl.glGenFramebuffers(1, &framebuffer);
  gl.glBindFramebuffer(GL_FRAMEBUFFER, framebuffer);
}

/// Gives the bound texture of `target` its storage, and makes the bound framebuffer draw into it.
void attachTexture(const GlApi& gl, const GlTexture& target) {
  const bool isDepth = target.format == TargetFormat::Depth;
  if (isDepth) {
    gl.glTexImage2D(GL_TEXTURE_2D, 0, GL_DEPTH_COMPONENT32F, target.size.width, target.size.height, 0,
                    GL_DEPTH_COMPONENT, GL_FLOAT, nullptr);
    gl.glDrawBuffer(GL_NONE);
    gl.glReadBuffer(GL_NONE);
  } else {
    const TextureFormat texels = target.format == TargetFormat::Color ? TextureFormat::Srgb8 : TextureFormat::Unorm8;
    fillLevel(gl, 0, texels, target.size, nullptr);
  }
  gl.glFramebufferTexture2D(GL_FRAMEBUFFER, isDepth ? GL_DEPTH_ATTACHMENT : GL_COLOR_ATTACHMENT0, GL_TEXTURE_2D,
                            target.texture, 0);
}

}  // namespace

GlGeometry createGlGeometry(const GlApi& gl, const GeometryDescription& description) {
  return create<GlGeometry>(gl, "store a mesh", [&](GlGeometry& geometry) {
    gl.glGenVertexArrays(1, &geometry.vertexArray);
    gl.glGenBuffers(2, geometry.buffers.data());
    fillVertices(gl, geometry, description, GL_STATIC_DRAW);
    for (GLuint index = 0; index < kInstanceAttributeCount + kExtraAttributeCount; ++index) {
      if (index < kInstanceAttributeCount) gl.glEnableVertexAttribArray(kVertexAttributeCount + index);
      gl.glVertexAttribDivisor(kVertexAttributeCount + index, 1);
    }

    if (const std::vector<std::uint16_t> narrow = description.narrowIndices(); !narrow.empty()) {
      geometry.indexType = GL_UNSIGNED_SHORT;
      fillBuffer(gl, GL_ELEMENT_ARRAY_BUFFER, geometry.buffers[1], std::span(narrow), GL_STATIC_DRAW);
    } else {
      fillBuffer(gl, GL_ELEMENT_ARRAY_BUFFER, geometry.buffers[1], description.indices, GL_STATIC_DRAW);
    }
    if (!description.data.empty())
      fillDataBuffer(gl, geometry.data, kGeometryDataSlot, description.data, GL_STATIC_DRAW);
  });
}

void updateGlGeometry(const GlApi& gl, GlGeometry& geometry, const GeometryDescription& description) {
  fillVertices(gl, geometry, description, GL_STREAM_DRAW);
  geometry.indexType = GL_UNSIGNED_INT;
  fillBuffer(gl, GL_ELEMENT_ARRAY_BUFFER, geometry.buffers[1], description.indices, GL_STREAM_DRAW);
}

void fillDataBuffer(const GlApi& gl, GlDataBuffer& data, std::size_t slot, std::span<const glm::vec4> contents,
                    GLenum usage) {
  constexpr std::size_t kLeastLimit = 65536;
  if (contents.size() > kLeastLimit && std::cmp_greater(contents.size(), gl.getInteger(GL_MAX_TEXTURE_BUFFER_SIZE))) {
    fail("{} bytes of poses, morph targets or lights are too many for this OpenGL driver", contents.size_bytes());
  }
  if (data.buffer == 0) {
    gl.glGenBuffers(1, &data.buffer);
    gl.glGenTextures(1, &data.texture);
  }
  fillBuffer(gl, GL_TEXTURE_BUFFER, data.buffer, contents, usage);
  gl.glActiveTexture(static_cast<GLenum>(GL_TEXTURE0 + slot));
  gl.glBindTexture(GL_TEXTURE_BUFFER, data.texture);
  gl.glTexBuffer(GL_TEXTURE_BUFFER, GL_RGBA32F, data.buffer);
}

GlTexture createGlTexture(const GlApi& gl, const TextureDescription& description) {
  Size size = description.size;
  return create<GlTexture>(gl, fmt::format("store a {}x{} texture", size.width, size.height), [&](GlTexture& texture) {
    beginTexture(gl, texture, size, description.levels.size());
    GLint level = 0;
    for (const std::span<const std::byte> texels : description.levels) {
      fillLevel(gl, level++, description.format, size, texels.data());
      size = halve(size);
    }
  });
}

GlTexture createGlTarget(const GlApi& gl, Size size, int samples, TargetFormat format) {
  const std::string action = fmt::format("make a {}x{} framebuffer", size.width, size.height);
  const auto attach = [&](GLenum attachment, GLenum storage, GLuint& buffer) {
    gl.glGenRenderbuffers(1, &buffer);
    gl.glBindRenderbuffer(GL_RENDERBUFFER, buffer);
    gl.glRenderbufferStorageMultisample(GL_RENDERBUFFER, samples > 1 ? samples : 0, storage, size.width, size.height);
    gl.glFramebufferRenderbuffer(GL_FRAMEBUFFER, attachment, GL_RENDERBUFFER, buffer);
  };
  return create<GlTexture>(gl, action, [&](GlTexture& target) {
    beginTexture(gl, target, size, 1);
    target.format = format;
    bindNewFramebuffer(gl, samples > 1 ? target.resolved : target.framebuffer);
    attachTexture(gl, target);
    if (samples > 1) {
      bindNewFramebuffer(gl, target.framebuffer);
      attach(GL_COLOR_ATTACHMENT0, GL_SRGB8_ALPHA8, target.colorSamples);
    }
    if (format != TargetFormat::Depth) attach(GL_DEPTH_ATTACHMENT, GL_DEPTH_COMPONENT32F, target.depth);
    gl.check(action);

    const GLenum status = gl.glCheckFramebufferStatus(GL_FRAMEBUFFER);
    if (status != GL_FRAMEBUFFER_COMPLETE) fail("OpenGL cannot {}: status {:#06x}", action, status);
    clearFramebuffer(gl, {0, 0, 0, 0}, format);
    resolveSamples(gl, target);
  });
}

void resolveSamples(const GlApi& gl, const GlTexture& target) {
  if (target.resolved == 0) return;
  const auto [width, height] = target.size;
  gl.glBindFramebuffer(GL_READ_FRAMEBUFFER, target.framebuffer);
  gl.glBindFramebuffer(GL_DRAW_FRAMEBUFFER, target.resolved);
  gl.glBlitFramebuffer(0, 0, width, height, 0, 0, width, height, GL_COLOR_BUFFER_BIT, GL_NEAREST);
}

void destroy(const GlApi& gl, const GlGeometry& geometry) {
  gl.glDeleteVertexArrays(1, &geometry.vertexArray);
  gl.glDeleteBuffers(2, geometry.buffers.data());
  gl.glDeleteBuffers(1, &geometry.data.buffer);
  gl.glDeleteTextures(1, &geometry.data.texture);
}

void destroy(const GlApi& gl, const GlTexture& texture) {
  gl.glDeleteFramebuffers(1, &texture.framebuffer);
  gl.glDeleteFramebuffers(1, &texture.resolved);
  gl.glDeleteRenderbuffers(1, &texture.depth);
  gl.glDeleteRenderbuffers(1, &texture.colorSamples);
  gl.glDeleteTextures(1, &texture.texture);
}

void clearFramebuffer(const GlApi& gl, Color stored, TargetFormat format) {
  // The driver encodes this back to the same bytes. Turning GL_FRAMEBUFFER_SRGB off instead would split the pass in
  // two.
  const glm::vec4 linear = decodeStored(stored, format);
  gl.glClearColor(linear.r, linear.g, linear.b, linear.a);
  gl.glDepthMask(GL_TRUE);
  gl.glClear(GL_COLOR_BUFFER_BIT | GL_DEPTH_BUFFER_BIT);
}

void pointAttribute(const GlApi& gl, std::size_t location, int components, std::size_t stride, std::size_t offset) {
  gl.glVertexAttribPointer(static_cast<GLuint>(location), components, GL_FLOAT, GL_FALSE, static_cast<GLsizei>(stride),
                           reinterpret_cast<const void*>(offset));  // NOLINT(performance-no-int-to-ptr)
}

}  // namespace marsh
