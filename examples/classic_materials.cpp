// The cheap materials: a highlight, a sphere map, a wireframe and a glow, on a floor with light and detail maps. The
// red ball is PBR with a clearcoat, for comparison.
#include <cmath>
#include <functional>

#include "example.h"

namespace {

/// A texture from a function of the offset from its middle, which runs from -1 to 1.
marsh::Ref<marsh::Texture> paint(const std::function<glm::vec3(glm::vec2)>& colorAt) {
  marsh::Image image({64, 64});
  for (int y = 0; y < 64; ++y) {
    for (int x = 0; x < 64; ++x) {
      image.setPixel(x, y, marsh::Color::fromLinear({colorAt((glm::vec2(x, y) - 31.5f) / 32.0f), 1.0f}));
    }
  }
  return marsh::Texture::create(image);
}

}  // namespace

int main(int argc, char** argv) {
  return Example::main(argc, argv, [](Example& example) {
    using marsh::Shading;
    auto& scene = example.scene;
    const auto floor = marsh::Material::create({.shading = Shading::Unlit});
    floor->lightMap.texture =
        paint([](glm::vec2 at) { return glm::vec3(0.5f, 0.4f, 0.3f) * std::exp(-3 * dot(at, at)); });
    floor->detailMap.texture = paint([](glm::vec2 at) { return glm::vec3(at.x * at.y > 0.0f ? 0.25f : 0.17f); });
    floor->detailMap.transform = {.rotation = 0.785f, .scale = {7.0f, 4.0f}};
    scene.addPlane({.size = {7.0f, 4.0f}}, floor)->setPosition({0.0f, -0.5f, 0.0f});

    float x = -3.6f;
    const auto addBall = [&](const marsh::MaterialProperties& properties, int rings = 24) {
      const auto ball = scene.addSphere({.segments = 2 * rings, .rings = rings}, marsh::Material::create(properties));
      ball->setPosition({x += 1.2f, 0.0f, 0.0f});
      return ball->getMaterial();
    };
    addBall({.shading = Shading::BlinnPhong, .baseColor = {0.05f, 0.2f, 0.7f, 1.0f}, .shininess = 40.0f});
    addBall({.shading = Shading::Unlit})->sphereMap.texture = paint([](glm::vec2 at) {
      return at.y < 0.0f ? glm::vec3(0.8f, 0.9f, 1.0f) + glm::vec3(0.7f, 0.6f, 0.2f) * at.y
                         : glm::vec3(0.5f, 0.3f, 0.1f) * at.y;
    });
    addBall({.shading = Shading::Unlit, .baseColor = {0.3f, 0.9f, 0.4f, 1.0f}, .wireframe = true}, 4);
    addBall({.shading = Shading::Lambert,
             .baseColor = {1.0f, 0.35f, 0.05f, 0.8f},
             .alphaMode = marsh::AlphaMode::Additive});
    addBall(
        {.baseColor = {0.5f, 0.01f, 0.02f, 1.0f}, .metallic = 0.8f, .clearcoat = 1.0f, .clearcoatRoughness = 0.05f});

    scene.addLight({.intensity = 2.0f, .direction = {1.0f, -1.5f, -1.0f}});
    scene.setEnvironmentIntensity(0.5f);
    scene.addCamera({0.0f, 1.6f, 4.3f}, {0.0f, -0.2f, 0.0f});
    while (example.run()) example.drawFrame();
  });
}
