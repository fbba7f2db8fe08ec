// Walks a Quake 3 level: level [ARCHIVE...] [MAP]. A click takes the mouse, WASD steers, and Space jumps.
#include <cstdio>

#include "example.h"

namespace {

/// Stands in for a level, with the same two things that a walker needs: a spawn point and "collision".
marsh::Ref<marsh::CameraNode> addCourtyard(marsh::SceneManager& scene) {
  const auto walls = scene.add(marsh::Node::create());
  walls->setName("collision");
  const auto addBlock = [&](const glm::vec3& size, const glm::vec3& position, const glm::vec3& color) {
    walls->addChild(scene.addCube({size}, marsh::Material::create({.baseColor = {color, 1}, .roughness = 0.9f})));
    walls->getChildren().back()->setPosition(position);
  };
  addBlock({12, 1, 16}, {0, -0.5f, 0}, {0.25f, 0.22f, 0.18f});
  for (const float side : {-1.0f, 1.0f}) {
    addBlock({1, 5, 16}, {6 * side, 2.5f, 0}, {0.45f, 0.25f, 0.16f});
    addBlock({12, 5, 1}, {0, 2.5f, 8 * side}, {0.45f, 0.25f, 0.16f});
    for (const float z : {-5.0f, -2.0f, 1.0f}) addBlock({0.7f, 4, 0.7f}, {3.2f * side, 2, z}, {0.6f, 0.55f, 0.45f});
  }
  for (const float y : {0.15f, 0.45f, 0.75f, 1.05f}) addBlock({4, 0.3f, 5 - 2 * y}, {0, y, -5 - y}, {0.4f, 0.4f, 0.4f});
  const auto flame = marsh::Material::create({.shading = marsh::Shading::Unlit, .baseColor = {1, 0.7f, 0.3f, 1}});
  for (const glm::vec3 torch : {glm::vec3(-2.5f, 2.4f, -2), glm::vec3(2.5f, 2.4f, -5), glm::vec3(4, 2.4f, 1)}) {
    scene.addSphere({.radius = 0.1f}, flame)->setPosition(torch);
    scene.addLight({.type = marsh::LightType::Point, .color = {1, 0.6f, 0.3f}, .intensity = 14})->setPosition(torch);
  }
  scene.addLight(
      {.color = {0.5f, 0.7f, 1}, .intensity = 1.2f, .direction = {1, -1, -0.4f}, .shadow = {.enabled = true}});
  scene.setEnvironmentIntensity(0.1f);
  return scene.addCamera({1, 1.27f, 4.5f}, {0, 1.6f, -4}, {.fieldOfView = 1.1f});
}

marsh::Ref<marsh::CameraNode> addLevel(Example& example) {
  std::string map = "maps/oa_dm1.bsp";
  for (const std::string& file : example.files) {
    if (file.ends_with(".bsp")) {
      map = file;
    } else {
      example.device->getFileSystem().mount(file);
    }
  }
  const auto level = example.scene.addModel(map);
  if (level->getCameras().empty()) throw marsh::Error(map + " has no spawn point");
  // Nothing opens doors here, so they go.
  for (const char* group : {"entities", "collision"}) {
    for (const auto& node : level->findByName(group)->getChildren()) {
      if (node->getName().starts_with("func_door")) node->setVisible(false);
    }
  }
  return level->getCameras().front();
}

void walk(Example& example) {
  auto& scene = example.scene;
  if (example.files.empty()) std::puts("To walk an OpenArena level: level baseoa/*.pk3 maps/oa_dm1.bsp");
  const auto spawn = example.files.empty() ? addCourtyard(scene) : addLevel(example);
  const float abyss = scene.getBounds().min.y;
  const auto walls = scene.getRootNode()->findByName("collision");
  walls->setVisible(true);  // In a level they draw nothing, but hidden nodes do not collide.

  const auto camera = scene.add(marsh::FirstPersonCamera::create({.speed = 5, .runFactor = 1.6f}, spawn->getLens()));
  camera->setPosition(spawn->getWorldPosition());
  camera->setRotation(spawn->getRotation());
  scene.setActiveCamera(camera);
  // The game's player is 30 inches wide and 56 tall, and steps up 18.
  const marsh::Collider player{.radii = {0.38f, 0.71f, 0.38f}, .stepHeight = 0.47f, .subtree = walls.get()};
  const auto body = scene.addCollisionResponse(camera, {player, {0, -0.56f, 0}, {0, -20.3f, 0}});
  camera->setJumpHandler([body] { body->jump(6.9f); });

  while (example.run()) {
    if (example.device->getInput().wasMousePressed(marsh::MouseButton::Left)) {
      example.device->setRelativeMouseMode(true);
    }
    if (camera->getPosition().y < abyss) body->teleport(spawn->getWorldPosition());
    example.drawFrame();
  }
}

}  // namespace

int main(int argc, char** argv) {
  return Example::main(argc, argv, walk, true);
}
