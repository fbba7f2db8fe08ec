// Water with waves, the sun's glint and a mirror image of the scene.
#include "example.h"

int main(int argc, char** argv) {
  return Example::main(argc, argv, [](Example& example) {
    auto& scene = example.scene;
    scene.add(marsh::WaterNode::create({.size = {400.0f, 400.0f}}));

    const auto paint = [](std::uint32_t rgb) {
      return marsh::Material::create({.baseColor = marsh::Color::fromRgb(rgb).toLinear(), .roughness = 0.8f});
    };
    // A lighthouse on a rock, and some buoys.
    scene.addSphere({.radius = 4.0f}, paint(0x6b6257))->setPosition({-3.0f, -3.0f, -4.0f});
    for (int level = 0; level < 4; ++level) {
      scene
          .addCylinder({.radius = 0.6f - 0.05f * static_cast<float>(level)},
                       paint(level % 2 == 0 ? 0xf4f1ea : 0xd2342a))
          ->setPosition({-3.0f, 1.3f + static_cast<float>(level), -4.0f});
    }
    scene.addCone({.radius = 0.65f, .height = 0.7f}, paint(0x27313d))->setPosition({-3.0f, 5.15f, -4.0f});
    for (const glm::vec3 place : {glm::vec3(1.0f, 0.3f, 4.0f), {7.0f, 0.3f, -2.0f}, {3.0f, 0.3f, -14.0f}}) {
      scene.addCone({.radius = 0.4f, .height = 1.3f}, paint(0xffa51e))->setPosition(place);
    }

    const marsh::Color haze = marsh::Color::fromRgb(0xb4d2ee);
    scene.addLight({.color = {1.0f, 0.85f, 0.65f}, .direction = {-0.35f, -0.28f, 1.0f}});
    scene.setEnvironmentIntensity(0.9f);
    scene.setFog({.mode = marsh::FogMode::Linear, .color = haze, .start = 30.0f, .end = 200.0f});
    scene.addCamera({0.0f, 2.0f, 12.0f}, {0.0f, 0.8f, 0.0f});
    while (example.run()) {
      example.driver.beginScene(haze);
      scene.drawAll();
      example.driver.endScene();
    }
  });
}
