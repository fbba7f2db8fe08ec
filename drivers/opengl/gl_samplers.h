#pragma once

#include <marshlight/assets/material_properties.h>

#include <utility>
#include <vector>

#include "opengl/gl_api.h"

namespace marsh {

/// One sampler object for each Sampler in use. A program uses only a few.
class GlSamplers {
 public:
  explicit GlSamplers(const GlApi& gl);

  GLuint get(const Sampler& sampler);
  /// For kDepthTextureSlot.
  GLuint getComparing();

 private:
  [[nodiscard]] GLuint create(const Sampler& sampler) const;

  const GlApi& gl_;
  GLint maxAnisotropy_ = 1;
  GLuint comparing_ = 0;
  std::vector<std::pair<Sampler, GLuint>> objects_;
};

}  // namespace marsh
