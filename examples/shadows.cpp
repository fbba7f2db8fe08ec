// Shadows from the sun, a spot light and a lamp. Any light casts them once its `shadow` is enabled.
#include <cmath>

#include "example.h"

int main(int argc, char** argv) {
  return Example::main(argc, argv, [](Example& example) {
    auto& scene = example.scene;
    scene.addPlane({.size = {40.0f, 40.0f}},
                   marsh::Material::create({.baseColor = {0.6f, 0.6f, 0.6f, 1}, .roughness = 1}));
    const auto stone = marsh::Material::create({.baseColor = {0.8f, 0.72f, 0.6f, 1.0f}, .roughness = 0.8f});
    for (int index = 0; index < 9; ++index) {
      const float angle = 0.7f * static_cast<float>(index);
      const auto column = scene.addCylinder({.radius = 0.14f, .height = 1.4f}, stone);
      column->setPosition({1.5f * std::sin(angle) + 1.5f, 0.7f, 1.5f * std::cos(angle)});
    }
    const auto ring = scene.addTorus({.radius = 0.55f, .tubeRadius = 0.14f}, stone);
    ring->setPosition({-2.2f, 1.1f, 0.5f});
    scene.addCamera({0.0f, 4.0f, 6.5f}, {0.0f, 0.2f, 0.3f});

    scene.setAmbientLight({0.03f, 0.04f, 0.07f});
    scene.addLight({.color = {0.6f, 0.7f, 1.0f}, .intensity = 0.8f, .direction = {-1, -1, 0.6f}, .shadow = {true}});
    scene.addLight({.type = marsh::LightType::Spot,
                    .intensity = 45.0f,
                    .position = {-1.8f, 4.0f, 0.0f},
                    .direction = {-0.6f, -4.0f, 0.7f},
                    .innerConeAngle = 0.3f,
                    .outerConeAngle = 0.38f,
                    .shadow = {true}});
    const auto lamp = scene.addLight(
        {.type = marsh::LightType::Point, .color = {1.0f, 0.5f, 0.15f}, .intensity = 12.0f, .shadow = {true}});
    const auto glass = marsh::Material::create({.shading = marsh::Shading::Unlit});
    lamp->addChild(scene.addSphere({.radius = 0.07f}, glass));

    while (example.run()) {
      const float time = example.getTime();
      lamp->setPosition({1.5f + 0.5f * std::sin(time), 1.0f, 0.5f * std::cos(time)});
      ring->setRotation(glm::angleAxis(time + 0.5f, glm::vec3(1, 0, 0)));
      example.drawFrame();
    }
  });
}
