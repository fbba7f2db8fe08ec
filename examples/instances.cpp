// One node draws 10,000 pillars, and gives each a new height and colour in every frame.
#include <cmath>
#include <vector>

#include "example.h"

int main(int argc, char** argv) {
  return Example::main(argc, argv, [](Example& example) {
    const auto pillars = example.scene.add(marsh::InstancedMeshNode::create(
        marsh::createCubeMesh({.size = {0.9f, 1.0f, 0.9f}}), marsh::Material::create({.roughness = 0.6f})));
    example.scene.addCamera({19.0f, 22.0f, 31.0f}, {2.0f, 0.0f, 4.0f});
    example.scene.addLight({.intensity = 2.5f, .direction = {1.0f, -1.2f, -0.6f}});
    example.scene.setEnvironmentIntensity(0.4f);

    constexpr int kSide = 100;
    std::vector<glm::mat4x3> transforms(kSide * kSide);
    std::vector<glm::vec4> colors(transforms.size());
    while (example.run()) {
      for (int i = 0; i < kSide * kSide; ++i) {
        const glm::vec2 place = glm::vec2(glm::ivec2(i % kSide, i / kSide) - kSide / 2);
        const float distance = glm::length(place);
        const float wave = 0.5f + 0.5f * std::cos(0.45f * distance - 2.0f * example.getTime());
        const float height = 1.0f + 7.0f * wave * std::exp(-0.05f * distance);
        transforms[i] = marsh::makeTransform({place.x, height / 2.0f, place.y}, {1, 0, 0, 0}, {1.0f, height, 1.0f});
        colors[i] = glm::mix(glm::vec4(0.02f, 0.12f, 0.35f, 1), glm::vec4(1.0f, 0.45f, 0.08f, 1), wave * wave);
      }
      pillars->setInstances(transforms, colors);
      example.drawFrame();
    }
  });
}
