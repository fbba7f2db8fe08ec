#include "assets/sky_box.h"

#include <glm/common.hpp>
#include <glm/geometric.hpp>

#include <algorithm>
#include <array>

#include "core/fail.h"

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

std::vector<SkyFace> makeSkyBox(const SkyBoxImages& images) {
  const Faces faces = {{{"right", &images.right, {1, 0, 0}, {0, 0, 1}},
                        {"left", &images.left, {-1, 0, 0}, {0, 0, -1}},
                        {"top", &images.top, {0, 1, 0}, {1, 0, 0}},
                        {"bottom", &images.bottom, {0, -1, 0}, {1, 0, 0}},
                        {"front", &images.front, {0, 0, -1}, {1, 0, 0}},
                        {"back", &images.back, {0, 0, 1}, {-1, 0, 0}}}};
  for (const Face& face : faces) {
    const Size size = face.image->getSize();
    if (size.isEmpty() || std::max(size.width, size.height) > kMaxImageSide - 2) {
      fail("the sky's {} image is {}x{}, but its sides must be from 1 to {}", face.name, size.width, size.height,
           kMaxImageSide - 2);
    }
  }
  std::vector<SkyFace> box;
  for (const Face& face : faces) box.push_back({face.name, makeSquare(face), addBorder(face, faces)});
  return box;
}

std::vector<ModelData::Part> addSkyBox(ModelData& model, const SkyBoxImages& images) {
  std::vector<ModelData::Part> parts;
  for (SkyFace& face : makeSkyBox(images)) {
    const std::string name = "sky " + face.name;
    const ModelData::Map map{model.textures.size(), {.wrapU = Wrap::Clamp, .wrapV = Wrap::Clamp}};
    parts.push_back({model.meshes.size(), model.materials.size()});
    model.meshes.push_back(std::move(face.square));
    model.textures.push_back({name, std::move(face.image)});
    model.materials.push_back({.name = name, .properties = kSkyProperties, .baseColorMap = map});
  }
  return parts;
}

}  // namespace marsh
