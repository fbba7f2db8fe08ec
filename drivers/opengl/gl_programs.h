#pragma once

#include <cstdint>
#include <map>
#include <utility>

#include "opengl/gl_api.h"
#include "video/backend.h"

namespace marsh {

/// One OpenGL program for each shader and set of features in use.
class GlPrograms {
 public:
  explicit GlPrograms(const GlApi& gl) : gl_(gl) {}

  /// Makes the variant current, and compiles it first if it is new. Throws Error with the compiler's message.
  void use(const ShaderProgram& source, Features features);
  /// Deletes all variants of `source`.
  void forget(const ShaderProgram& source);

 private:
  const GlApi& gl_;
  std::map<std::pair<const ShaderProgram*, Features>, GLuint> variants_;
};

}  // namespace marsh
