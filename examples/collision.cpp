// Collision: a walker climbs stairs, slides along a wall and falls off the far end. WASD steers, and Space jumps.
#include "example.h"

int main(int argc, char** argv) {
  return Example::main(argc, argv, [](Example& example) {
    using marsh::Scancode;
    auto& scene = example.scene;
    const auto level = scene.add(marsh::Node::create());
    const auto addBlock = [&](const glm::vec3& size, const glm::vec3& position, const glm::vec3& color) {
      level->addChild(scene.addCube({size}, marsh::Material::create({.baseColor = {color, 1}, .roughness = 0.9f})));
      level->getChildren().back()->setPosition(position);
    };
    addBlock({14, 0.4f, 7}, {0, -0.2f, 0}, {0.1f, 0.2f, 0.16f});
    addBlock({3, 2.6f, 0.3f}, {0.5f, 1.3f, -1.65f}, {0.2f, 0.3f, 0.45f});
    for (int step = 0; step < 6; ++step) {
      const float rise = 0.25f * static_cast<float>(step);
      addBlock({5 - 2 * rise, 0.25f, 3}, {rise - 0.5f, rise + 0.125f, 0}, {0.55f, 0.5f, 0.42f});
    }
    scene.addLight({.intensity = 2.4f, .direction = {0.7f, -1, -0.5f}, .shadow = {.enabled = true}});
    scene.setEnvironmentIntensity(0.45f);
    scene.addCamera({-1.5f, 5, 9}, {0, 0.9f, 0});

    const glm::vec3 start(-5, 0.8f, 1.6f);
    const glm::vec3 radii(0.4f, 0.8f, 0.4f);
    const auto walker = scene.addSphere({.radius = 1}, marsh::Material::create({.baseColor = {0.9f, 0.2f, 0.05f, 1}}));
    walker->setScale(radii);
    walker->setPosition(start);
    const auto response = scene.addCollisionResponse(walker, {.collider = {.radii = radii, .subtree = level.get()}});

    // Beads mark the way that one straight push takes it.
    const auto gold = marsh::Material::create({.baseColor = {1, 0.7f, 0.1f, 1}});
    for (int tick = 0; tick < 50; ++tick) {
      scene.advance(0.05);
      scene.addSphere({0.06f, 12, 6}, gold)->setPosition(walker->getPosition() - glm::vec3(0, 0.7f, 0));
      walker->setPosition(walker->getPosition() + glm::vec3(0.2f, 0, -0.08f));
    }
    response->teleport({-1.9f, 1.55f, 0.35f});

    const marsh::InputState& input = example.device->getInput();
    while (example.run()) {
      const glm::vec3 way(input.isScancodeDown(Scancode::D) - input.isScancodeDown(Scancode::A), 0,
                          input.isScancodeDown(Scancode::S) - input.isScancodeDown(Scancode::W));
      const auto seconds = static_cast<float>(example.device->getTimer().getDeltaTime());
      walker->setPosition(walker->getPosition() + way * 3.0f * seconds);
      if (input.wasScancodePressed(Scancode::Space)) response->jump();
      if (walker->getPosition().y < -20) response->teleport(start);
      example.drawFrame();
    }
  });
}
