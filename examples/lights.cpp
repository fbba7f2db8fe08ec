// A directional light, a spot light and a moving point light. With lights in it, a scene has no studio environment.
#include <cmath>

#include "example.h"

int main(int argc, char** argv) {
  return Example::main(argc, argv, [](Example& example) {
    auto& scene = example.scene;
    scene.addPlane({.size = {7.0f, 7.0f}});
    for (const float x : {-1.6f, 0.0f, 1.6f}) scene.addSphere()->setPosition({x, 0.5f, 0.0f});
    scene.addOrbitCamera();

    scene.addLight({.color = {0.4f, 0.55f, 1.0f}, .intensity = 0.6f, .direction = {1.0f, -1.0f, -0.5f}});
    scene.addLight({.type = marsh::LightType::Spot,
                    .intensity = 40.0f,
                    .position = {-2.5f, 4.0f, 2.0f},
                    .direction = {0.9f, -4.0f, -2.0f},
                    .innerConeAngle = 0.22f,
                    .outerConeAngle = 0.3f});
    const auto lamp = scene.addLight(
        {.type = marsh::LightType::Point, .color = {1.0f, 0.45f, 0.1f}, .intensity = 4.0f, .range = 5.0f});
    // A light is not drawn, so give it a bulb.
    lamp->addChild(scene.addSphere({.radius = 0.06f}, marsh::Material::create({.shading = marsh::Shading::Unlit,
                                                                               .baseColor = {1, 0.8f, 0.4f, 1}})));

    while (example.run()) {
      const float angle = example.getTime() + 0.7f;
      lamp->setPosition({2.6f * std::sin(angle), 0.7f, 1.4f * std::cos(angle)});
      example.drawFrame();
    }
  });
}
