#pragma once

#include <marshlight/assets/material_properties.h>

#include <utility>
#include <vector>

#include "opengl/gl_api.h"

namespace marsh {

/// One sampler object for each Sampler in use. A program uses only a few.
class GlSamplers {
 public:
  explicit GlSamplers(const GlApi& gl) : gl_(gl) {}

  GLuint get(const Sampler& sampler);

 private:
  const GlApi& gl_;
  std::vector<std::pair<Sampler, GLuint>> objects_;
};

}  // namespace marsh
