#include "software/kernel.h"

#include "software/texture.h"

namespace marsh::software {

static_assert(shader::kBlockBindings == kUniformBlockCount && shader::kTextureBindings == kTextureSlotCount &&
              shader::kDepthTextureBinding == kDepthTextureSlot && shader::kFeatureBits == kFeatureCount &&
              shader::kTextureBindings + shader::kDataBindings == kGeometryDataSlot + 1);

std::int32_t sideOf(const BoundTexture& bound, std::uint32_t axis) {
  if (bound.texture == nullptr) return 1;
  return static_cast<std::int32_t>(axis == 0 ? bound.texture->widths()[0] : bound.texture->heights()[0]);
}

}  // namespace marsh::software
