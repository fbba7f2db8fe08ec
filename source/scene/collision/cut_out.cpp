#include "scene/collision/cut_out.h"

#include "core/finite.h"

namespace marsh::collision {
namespace {

int toTexel(float coordinate, Wrap wrap, int size) {
  if (wrap == Wrap::Repeat) coordinate = glm::fract(coordinate);
  if (wrap == Wrap::Mirror) coordinate = 1.0f - std::abs(2.0f * glm::fract(coordinate / 2.0f) - 1.0f);
  return std::min(static_cast<int>(std::clamp(coordinate, 0.0f, 1.0f) * static_cast<float>(size)), size - 1);
}

float readAlpha(const TextureMap& map, const SurfacePoint& point) {
  if (!map.texture || map.texture->isRenderTarget()) return 1.0f;
  const auto& texCoords = map.usesSecondTexCoords ? point.mesh.secondTexCoords : point.mesh.texCoords;
  const glm::vec2 scaled = point.read(texCoords, glm::vec2(0.0f)) * map.transform.scale;
  const glm::vec2 at = map.transform.offset + scaled * std::cos(map.transform.rotation) +
                       glm::vec2(scaled.y, -scaled.x) * std::sin(map.transform.rotation);
  if (!isFinite(at)) return 1.0f;
  const Size size = map.texture->getSize();
  const Color texel = map.texture->getImage().getPixel(toTexel(at.x, map.sampler.wrapU, size.width),
                                                       toTexel(at.y, map.sampler.wrapV, size.height));
  return static_cast<float>(texel.a) / 255.0f;
}

}  // namespace

bool isCutOut(const Material& material, const SurfacePoint& point) {
  const float alpha = material.baseColor.a * point.read(point.mesh.colors, glm::vec4(1.0f)).a;
  return alpha * readAlpha(material.baseColorMap, point) < material.alphaCutoff;
}

}  // namespace marsh::collision
