#include <marshlight/scene/primitives.h>
#include <marshlight/scene/sky_node.h>

#include <glm/common.hpp>

#include <algorithm>
#include <array>
#include <numbers>

#include "scene/nodes/node_checks.h"

namespace marsh {
namespace {

struct Face {
  const char* name;
  const Image* image;
  glm::vec3 center;
  /// The way that its columns run.
  glm::vec3 across;

  [[nodiscard]] glm::vec3 getDown() const { return glm::cross(center, across); }
  [[nodiscard]] glm::vec2 getSize() const { return {image->getSize().width, image->getSize().height}; }
  [[nodiscard]] glm::vec3 toDirection(const glm::vec2& texCoord) const {
    return center + across * (texCoord.x * 2.0f - 1.0f) + getDown() * (texCoord.y * 2.0f - 1.0f);
  }
  [[nodiscard]] Color read(const glm::vec3& direction) const {
    const glm::vec2 onFace =
        glm::vec2(glm::dot(direction, across), glm::dot(direction, getDown())) / glm::dot(direction, center);
    const glm::ivec2 texel(glm::clamp((onFace * 0.5f + 0.5f) * getSize(), glm::vec2(0.0f), getSize() - 1.0f));
    return image->getPixel(texel.x, texel.y);
  }
};
using Faces = std::array<Face, 6>;

/// The face's image inside a border of its neighbours' texels, so that both sides of an edge filter the same colours.
Image addBorder(const Face& face, const Faces& faces) {
  const auto [width, height] = face.image->getSize();
  Image result({width + 2, height + 2});
  for (int y = 0; y < height; ++y) {
    std::ranges::copy(face.image->getPixels().subspan(static_cast<std::size_t>(y) * width, width),
                      &result.getPixels()[static_cast<std::size_t>(y + 1) * (width + 2) + 1]);
  }
  const auto fill = [&](int x, int y) {
    // Just over the edge.
    const glm::vec2 texCoord = glm::clamp((glm::vec2(x, y) - 0.5f) / face.getSize(), -1e-5f, 1.0f + 1e-5f);
    const glm::vec3 direction = face.toDirection(texCoord);
    const auto nearness = [&](const Face& other) { return glm::dot(other.center, direction); };
    result.setPixel(x, y, std::ranges::max(faces, {}, nearness).read(direction));
  };
  for (int x = 0; x < width + 2; ++x) {
    for (const int y : {0, height + 1}) fill(x, y);
  }
  for (int y = 1; y <= height; ++y) {
    for (const int x : {0, width + 1}) fill(x, y);
  }
  return result;
}

MeshData makeSquare(const Face& face) {
  MeshData square{.indices = {0, 1, 2, 0, 2, 3}};
  for (const glm::vec2 corner : {glm::vec2(0, 0), glm::vec2(0, 1), glm::vec2(1, 1), glm::vec2(1, 0)}) {
    square.positions.push_back(face.toDirection(corner));
    square.texCoords.push_back((corner * face.getSize() + 1.0f) / (face.getSize() + 2.0f));
  }
  return square;
}

}  // namespace

Ref<SkyNode> SkyNode::createBox(const SkyBoxImages& images) {
  const Faces faces = {{{"right", &images.right, {1, 0, 0}, {0, 0, 1}},
                        {"left", &images.left, {-1, 0, 0}, {0, 0, -1}},
                        {"top", &images.top, {0, 1, 0}, {1, 0, 0}},
                        {"bottom", &images.bottom, {0, -1, 0}, {1, 0, 0}},
                        {"front", &images.front, {0, 0, -1}, {1, 0, 0}},
                        {"back", &images.back, {0, 0, 1}, {-1, 0, 0}}}};
  for (const Face& face : faces) {
    const Size size = face.image->getSize();
    if (size.isEmpty() || std::max(size.width, size.height) > kMaxImageSide - 2) {
      fail("SkyNode::createBox: the {} image is {}x{}, but its sides must be from 1 to {}", face.name, size.width,
           size.height, kMaxImageSide - 2);
    }
  }
  Ref<SkyNode> sky = new SkyNode;
  for (const Face& face : faces) sky->addPart(makeSquare(face), Texture::create(addBorder(face, faces)), Wrap::Clamp);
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
  const Ref<Material> material =
      Material::create({.shading = Shading::Unlit, .depthMode = DepthMode::Sky, .castsShadows = false});
  material->baseColorMap = {.texture = std::move(texture), .sampler = {.wrapU = wrapU, .wrapV = Wrap::Clamp}};
  parts_.push_back({Mesh::create(std::move(shape)), material});
}

void SkyNode::draw(DrawContext& context) {
  for (const Part& part : parts_) context.draw(*part.mesh, *part.material);
}

}  // namespace marsh
