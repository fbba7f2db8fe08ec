// 400 small lights in fog. A light with a range costs only where it reaches.
#include <cmath>
#include <vector>

#include "example.h"

int main(int argc, char** argv) {
  return Example::main(argc, argv, [](Example& example) {
    auto& scene = example.scene;
    const auto tile = marsh::Material::create({.baseColor = {0.7f, 0.7f, 0.7f, 1.0f}, .roughness = 0.6f});
    scene.addPlane({.size = {80.0f, 80.0f}}, tile);
    scene.addCamera({0.0f, 6.0f, 19.0f}, {0.0f, 0.0f, 8.0f});
    scene.setAmbientLight(glm::vec3(0.03f));
    scene.setFog({.mode = marsh::FogMode::Linear, .color = marsh::kDefaultBackground, .start = 14.0f, .end = 40.0f});

    std::vector<marsh::Ref<marsh::Node>> orbits;
    for (int row = 0; row < 20; ++row) {
      for (int column = 0; column < 20; ++column) {
        const auto ball = scene.addSphere({.radius = 0.4f, .segments = 24, .rings = 12}, tile);
        ball->setPosition(glm::vec3(column, 0.0f, row) * 2.0f + glm::vec3(-19.0f, 0.4f, -22.0f));
        const float hue = 2.4f * static_cast<float>(orbits.size());
        const glm::vec3 color(std::cos(hue), std::cos(hue + 2.1f), std::cos(hue + 4.2f));
        ball->addChild(scene.addLight({.type = marsh::LightType::Point,
                                       .color = color * 0.5f + 0.5f,
                                       .intensity = 2.5f,
                                       .position = {0.8f, 0.4f, 0.0f},
                                       .range = 2.0f}));
        orbits.emplace_back(ball);
      }
    }
    while (example.run()) {
      float angle = example.getTime();
      for (const auto& orbit : orbits) orbit->setRotation(glm::angleAxis(angle += 1.0f, glm::vec3(0, 1, 0)));
      example.drawFrame();
    }
  });
}
