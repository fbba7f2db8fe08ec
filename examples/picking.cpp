// Picking: the shape under the pointer turns gold, and a pin stands on its surface. Drag to turn the view.
#include "example.h"

int main(int argc, char** argv) {
  return Example::main(argc, argv, [](Example& example) {
    auto& scene = example.scene;
    const auto plain = marsh::Material::create({.baseColor = {0.12f, 0.3f, 0.42f, 1}, .roughness = 0.4f});
    const auto gold = marsh::Material::create({.baseColor = {0.95f, 0.55f, 0.08f, 1}, .roughness = 0.4f});
    const auto shapes = scene.add(marsh::Node::create());
    const marsh::Ref<marsh::Mesh> meshes[] = {marsh::createCubeMesh({.size = glm::vec3(0.8f)}),
                                              marsh::createSphereMesh(), marsh::createTorusMesh(),
                                              marsh::createConeMesh()};
    for (int index = 0; index < 15; ++index) {
      const auto shape = marsh::MeshNode::create(meshes[(index + 2) % 4], plain);
      shape->setPosition(1.5f * glm::vec3(glm::ivec3(index % 5 - 2, 0, index / 5 - 1)));
      shapes->addChild(shape);
    }
    const auto pin = scene.add(marsh::Node::create());
    const auto cone = scene.addCone({0.09f, 0.6f}, marsh::Material::create({.baseColor = {0.9f, 0.04f, 0.03f, 1}}));
    cone->setPosition({0, 0, -0.3f});
    cone->setRotation(glm::angleAxis(1.5708f, glm::vec3(1, 0, 0)));
    pin->addChild(cone);
    const auto camera = scene.addOrbitCamera();
    camera->setAngles(0.35f, 0.6f);

    const marsh::InputState& input = example.device->getInput();
    marsh::Ref<marsh::MeshNode> chosen;
    while (example.run()) {
      // Until the pointer comes, aim at the place where a point of the scene shows.
      const glm::vec2 pixel = input.isMouseInside() ? input.getMousePosition()
                                                    : scene.worldToScreen({0.35f, 0.35f, 0}).value_or(glm::vec2(0));
      const std::optional<marsh::RayHit> hit = scene.pickAt(pixel, {.subtree = shapes.get()});
      if (chosen) chosen->setMaterial(plain);
      chosen = hit ? dynamic_cast<marsh::MeshNode*>(hit->node.get()) : nullptr;
      pin->setVisible(hit.has_value());
      if (hit) {
        chosen->setMaterial(gold);
        pin->setPosition(hit->point);
        pin->lookAlong(hit->normal);
      }
      example.drawFrame();
    }
  });
}
