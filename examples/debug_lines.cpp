// Lines that show what a program is doing: for one frame, for a while or for good, and on top where that helps.
#include <cmath>

#include "example.h"

int main(int argc, char** argv) {
  return Example::main(argc, argv, [](Example& example) {
    using marsh::Color;
    auto& scene = example.scene;
    const auto cone = scene.addCone({}, marsh::Material::create({.baseColor = {0.25f, 0.3f, 0.4f, 1}}));
    const auto ball = scene.addSphere({.radius = 0.3f}, marsh::Material::create({.baseColor = {0.8f, 0.3f, 0.05f, 1}}));
    cone->setPosition({0.0f, 0.8f, 0.0f});
    scene.addCamera({2.1f, 2.6f, 4.2f}, {0.0f, 0.4f, 0.0f});

    const auto lines = scene.add(marsh::DebugLinesNode::create());
    lines->addGrid({0, 0, 0}, 0.5f, 10, {.color = Color::fromRgb(0x505866), .seconds = INFINITY});
    const auto getOrbit = [](float time) {
      return glm::vec3(1.9f * std::sin(time - 0.7f), 0.7f + 0.2f * std::sin(3.0f * time), 1.9f * std::cos(time - 0.7f));
    };
    ball->setPosition(getOrbit(0.0f));

    while (example.run()) {
      const float time = example.getTime();
      lines->addLine(ball->getPosition(), getOrbit(time), {.color = Color::fromRgb(0xff9040), .seconds = 2.0f});
      ball->setPosition(getOrbit(time));
      cone->setRotation(glm::angleAxis(0.5f * time + 0.5f, glm::normalize(glm::vec3(1, 1, 0))));

      lines->addSphere(ball->getPosition(), 0.45f, {.color = Color::fromRgb(0x60d0e0)});
      lines->addArrow(ball->getPosition(), getOrbit(time + 0.7f));
      lines->addBox(cone->getLocalBounds(), {.color = Color::fromRgb(0xe0c050)}, cone->getWorldTransform());
      lines->addAxes(cone->getWorldTransform(), 1.1f, {.onTop = true});
      example.drawFrame();
    }
  });
}
