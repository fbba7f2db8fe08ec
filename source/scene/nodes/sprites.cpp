#include "scene/nodes/sprites.h"

#include <glm/matrix.hpp>

#include "core/finite.h"

namespace marsh {

const Mesh& getSpriteMesh() {
  static const Ref<Mesh> kMesh =
      Mesh::create({.positions = {{-0.5f, -0.5f, 0}, {0.5f, -0.5f, 0}, {0.5f, 0.5f, 0}, {-0.5f, 0.5f, 0}},
                    .normals = std::vector(4, glm::vec3(0, 0, 1)),
                    .texCoords = {{0, 1}, {1, 1}, {1, 0}, {0, 0}},
                    .indices = {0, 1, 2, 0, 2, 3}});
  return *kMesh;
}

Ref<Material> createSpriteMaterial() {
  Ref<Material> material =
      Material::create({.shading = Shading::Unlit, .alphaMode = AlphaMode::Blend, .castsShadows = false});
  material->baseColorMap.sampler = {.wrapU = Wrap::Clamp, .wrapV = Wrap::Clamp};
  return material;
}

glm::mat3 getCameraAxes(const View& view) {
  const glm::mat3 axes = glm::inverse(glm::mat3(view.view));
  return {glm::normalize(axes[0]), glm::normalize(axes[1]), glm::normalize(axes[2])};
}

Box toLocalBounds(const Box& box, const glm::mat4& world) {
  const glm::vec3 origin(world[3]);
  const Box local = Box{box.min - origin, box.max - origin}.transformed(
      glm::mat4x3(glm::mat3(glm::inverse(glm::dmat3(glm::mat3(world))))));
  return isFinite(local.getSize()) ? local : Box{};
}

}  // namespace marsh
