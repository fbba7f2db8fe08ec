// One scene through three cameras: one behind each of two players, and a map on top. Their markers face every view.
#include <algorithm>
#include <array>
#include <cmath>

#include "example.h"

int main(int argc, char** argv) {
  return Example::main(argc, argv, [](Example& example) {
    using namespace marsh;
    auto& scene = example.scene;
    scene.addCylinder({.radius = 5.5f, .height = 0.02f}, Material::create({.baseColor = {0.12f, 0.25f, 0.1f, 1}}));
    for (int post = 0; post < 12; ++post) {
      const float angle = 0.5236f * static_cast<float>(post);
      scene.addCube({.size = {0.4f, 1.4f, 0.4f}})->setPosition({4.8f * std::sin(angle), 0.7f, 4.8f * std::cos(angle)});
    }
    std::array<Ref<Node>, 2> players;
    std::array<Ref<CameraNode>, 2> cameras;
    for (const int index : {0, 1}) {
      const glm::vec4 color = index == 0 ? glm::vec4(0.9f, 0.15f, 0.05f, 1) : glm::vec4(0.05f, 0.3f, 0.9f, 1);
      players[index] = scene.addCone({}, Material::create({.baseColor = color}));
      const auto marker = BillboardNode::create({.size = glm::vec2(0.25f), .roll = 0.7854f, .color = color});
      marker->setPosition({0.0f, 0.85f, 0.0f});
      players[index]->addChild(marker);
      cameras[index] = scene.addCamera({1.2f, 1.3f, 2.6f}, {0.2f, 0.2f, -1.0f}, {.fieldOfView = 1.1f});
      players[index]->addChild(cameras[index]);
    }
    const auto above = scene.addCamera({0, 20, 0}, {0, 0, 0}, {.orthographic = true, .height = 12.0f});

    while (example.run()) {
      const float time = example.getTime();
      players[0]->setPosition({2.0f * std::sin(0.5f * time), 0.5f, 2.0f * std::cos(0.5f * time)});
      players[1]->setPosition({std::cos(time), 0.5f, -0.8f});
      for (const int index : {0, 1}) players[index]->lookAt(players[1 - index]->getPosition());

      const auto [width, height] = example.driver.getScreenSize();
      const int side = std::min(width, height) / 3;
      example.driver.beginScene(Color::fromRgb(0x9cc0e0));
      if (side > 0) {
        scene.drawAll(*cameras[0], {0, 0, width / 2, height});
        scene.drawAll(*cameras[1], {width / 2, 0, width - width / 2, height}, Color::fromRgb(0xe0c8a0));
        scene.drawAll(*above, {(width - side) / 2, height - side, side, side}, kDefaultBackground);
      }
      example.driver.endScene();
    }
  });
}
