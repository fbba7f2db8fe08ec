// A shader of your own: shaders/shader/flag.glsl moves the vertices and paints the surface, and the shadow follows.
// Give it an edited copy of that file to have it compiled at run time.
#include "example.h"
#include "flag.glsl.h"

namespace {

marsh::Ref<marsh::Mesh> makeCloth(std::uint32_t cells) {
  marsh::MeshData cloth{.customAttributes = {{.name = "slack"}}};
  for (std::uint32_t index = 0; index < (cells + 1) * (cells + 1); ++index) {
    const glm::vec2 at = glm::vec2(index % (cells + 1), index / (cells + 1)) / static_cast<float>(cells);
    cloth.positions.emplace_back(at.x * 2.4f, 1.9f - at.y * 1.3f, 0.0f);
    cloth.normals.emplace_back(0.0f, 0.0f, 1.0f);
    cloth.texCoords.push_back(at);
    cloth.customAttributes[0].values.emplace_back(at.x);
    const std::uint32_t below = index + cells + 1;
    if (at.x < 1 && at.y < 1)
      cloth.indices.insert(cloth.indices.end(), {index, below, below + 1, index, below + 1, index + 1});
  }
  return marsh::Mesh::create(cloth, 0.3f);  // The margin leaves room for the waves.
}

marsh::Ref<marsh::Texture> makeEmblem() {
  marsh::Image image({240, 130}, marsh::Color::fromRgb(0x14508c));
  for (int y = 0; y < 130; ++y) {
    for (int x = 0; x < 240; ++x) {
      if (std::abs(y - 65) < 12) image.setPixel(x, y, marsh::Color::fromRgb(0xf2efe6));
      if (std::hypot(x - 80, y - 65) < 38.0) image.setPixel(x, y, marsh::Color::fromRgb(0xf5b82e));
    }
  }
  return marsh::Texture::create(image);
}

}  // namespace

int main(int argc, char** argv) {
  return Example::main(argc, argv, [](Example& example) {
    auto& scene = example.scene;
    const auto material = marsh::Material::create({.roughness = 0.8f, .doubleSided = true});
    material->setShader(example.file.empty() ? createFlagShader()
                                             : marsh::loadShader(example.device->getFileSystem(), example.file));
    material->setParameter("wind", 0.2f);
    material->setTexture("emblem", makeEmblem(), {.wrapU = marsh::Wrap::Clamp, .wrapV = marsh::Wrap::Clamp});
    scene.addMeshNode(makeCloth(48), material);

    scene.addCylinder({.radius = 0.03f, .height = 2.0f})->setPosition({0.0f, 1.0f, 0.0f});
    scene
        .addCylinder({.radius = 3.0f, .height = 0.01f},
                     marsh::Material::create({.baseColor = {0.4f, 0.38f, 0.33f, 1.0f}}))
        ->setPosition({1.0f, 0.0f, 0.0f});
    scene.addLight({.direction = {0.5f, -0.9f, -0.6f}, .shadow = {.enabled = true, .distance = 12.0f}});
    scene.setEnvironmentIntensity(0.4f);
    scene.addCamera({1.5f, 1.7f, 3.4f}, {1.2f, 0.9f, 0.0f});
    while (example.run()) example.drawFrame();
  });
}
