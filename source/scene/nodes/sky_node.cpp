#include <marshlight/scene/primitives.h>
#include <marshlight/scene/sky_node.h>

#include <numbers>
#include <utility>

#include "assets/sky_box.h"
#include "scene/nodes/node_checks.h"

namespace marsh {

Ref<SkyNode> SkyNode::createBox(const SkyBoxImages& images) try {
  Ref<SkyNode> sky = new SkyNode;
  for (SkyFace& face : makeSkyBox(images)) {
    sky->addPart(std::move(face.square), Texture::create(std::move(face.image)), Wrap::Clamp);
  }
  return sky;
} catch (const Error& error) {
  fail("SkyNode::createBox: {}", error.what());
}

Ref<SkyNode> SkyNode::create(Ref<Mesh> mesh, Ref<Material> material) {
  if (!mesh || !material) fail("SkyNode::create: the {} is null", mesh ? "material" : "mesh");
  if (material->depthMode != DepthMode::Sky) fail("SkyNode::create: the material's depthMode must be Sky");
  Ref<SkyNode> sky = new SkyNode;
  sky->parts_.push_back({std::move(mesh), std::move(material)});
  return sky;
}

Ref<SkyNode> SkyNode::createDome(Ref<Texture> panorama, float extent) {
  constexpr float kPi = std::numbers::pi_v<float>;
  if (!panorama) fail("SkyNode::createDome: the panorama is null");
  if (!(extent > 0.0f && extent <= kPi)) {
    fail("SkyNode::createDome: the extent must be above 0 and at most pi radians, not {}", extent);
  }
  MeshData dome = createSphereMesh({.radius = 1.0f, .segments = 64, .rings = 32})->getData();
  dome.normals.clear();
  // This mirroring turns the sphere inside out, and brings the middle of the picture to +X.
  for (glm::vec3& position : dome.positions) std::swap(position.x, position.z);
  for (glm::vec2& texCoord : dome.texCoords) texCoord.y *= kPi / extent;
  Ref<SkyNode> sky = new SkyNode;
  sky->addPart(std::move(dome), std::move(panorama), Wrap::Repeat);
  return sky;
}

void SkyNode::setColor(const glm::vec4& color) {
  checkFiniteColor("SkyNode::setColor: the colour", color);
  for (const Part& part : parts_) {
    part.material->baseColor = color;
    part.material->alphaMode = color.a < 1.0f ? AlphaMode::Blend : AlphaMode::Opaque;
  }
}

void SkyNode::addPart(MeshData shape, Ref<Texture> texture, Wrap wrapU) {
  const Ref<Material> material = Material::create(kSkyProperties);
  material->baseColorMap = {.texture = std::move(texture), .sampler = {.wrapU = wrapU, .wrapV = Wrap::Clamp}};
  parts_.push_back({Mesh::create(std::move(shape)), material});
}

void SkyNode::draw(DrawContext& context) {
  for (const Part& part : parts_) context.draw(*part.mesh, *part.material);
}

}  // namespace marsh
