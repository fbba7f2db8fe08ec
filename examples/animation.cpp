// Three instances of a figure that is built in code, or of the file that is named. Each cross-fades from clip to clip.
#include <algorithm>
#include <cmath>

#include "example.h"

namespace {

using Property = marsh::ModelData::Channel::Property;

/// An egg, 2 m tall, on a chain of five joints. Its morph target is a belly.
marsh::ModelData makeFigure() {
  marsh::MeshData body = marsh::createSphereMesh({.radius = 1.0f, .rings = 48})->getData();
  marsh::MorphTarget& belly = body.morphTargets.emplace_back();
  for (std::size_t i = 0; i < body.positions.size(); ++i) {
    const glm::vec3 point = body.positions[i] = body.positions[i] * glm::vec3(0.65f, 1, 0.65f) + glm::vec3(0, 1, 0);
    body.normals[i] = glm::normalize(body.normals[i] * glm::vec3(1, 0.65f, 1));
    belly.positions.push_back(glm::vec3(point.x, 0, point.z) * (1.0f - glm::smoothstep(0.0f, 1.5f, point.y)));
    const int joint = std::min(static_cast<int>(2.0f * point.y), 3);
    body.joints.emplace_back(joint, joint + 1, 0, 0);
    body.jointWeights.emplace_back(joint + 1 - 2.0f * point.y, 2.0f * point.y - joint, 0, 0);
  }
  marsh::ModelData figure{.meshes = {body},
                          .materials = {{.properties = {.baseColor = {0.05f, 0.5f, 0.45f, 1}, .roughness = 0.35f}}},
                          .nodes = {{.parts = {{.mesh = 0, .material = 0}}, .skin = 0}},
                          .animations = {{.name = "sway"}, {.name = "breathe"}}};
  marsh::ModelData::Skin& skin = figure.skins.emplace_back();
  const std::vector<float> sway = {0, 0, 0, 1, 0, 0, 0.06f, 1, 0, 0, -0.06f, 1, 0, 0, 0, 1};
  for (const char* name : {"foot", "hip", "chest", "face", "crown"}) {
    const std::size_t node = skin.joints.emplace_back(figure.nodes.size());
    figure.nodes.push_back({.name = name, .parent = node - 1, .position = {0, node > 1 ? 0.5f : 0, 0}});
    skin.inverseBindMatrices.emplace_back(1.0f)[3].y = -0.5f * (node - 1);
    figure.animations[0].channels.push_back(
        {.node = node, .property = Property::Rotation, .times = {0, 0.5f, 1.5f, 2}, .values = sway});
  }
  figure.animations[1].channels = {{.property = Property::MorphWeights, .times = {0, 1, 2}, .values = {0, 0.9f, 0}}};
  return figure;
}

/// Joints are ordinary nodes, so their children follow them.
void dress(marsh::SceneManager& scene, const marsh::ModelNode& figure) {
  const auto attach = [&](const char* joint, const marsh::Ref<marsh::MeshNode>& node, glm::vec3 at, glm::vec3 color) {
    node->setMaterial(marsh::Material::create({.baseColor = {color, 1}, .roughness = 0.3f}));
    node->setPosition(at);
    figure.findByName(joint)->addChild(node);
  };
  attach("crown", scene.addCone({.radius = 0.36f, .height = 0.7f}), {0, 0.2f, 0}, {0.9f, 0.3f, 0.03f});
  for (const float side : {-0.19f, 0.19f}) {
    attach("face", scene.addSphere({.radius = 0.15f}), {side, 0, 0.49f}, glm::vec3(0.9f));
    attach("face", scene.addSphere({.radius = 0.07f}), {side, 0, 0.6f}, glm::vec3(0.01f));
  }
}

/// Plays a clip once, and then fades to the next.
void playInTurn(marsh::ModelNode* model, std::size_t clip) {
  const std::size_t next = (clip + 1) % model->getAnimations().size();
  model->playAnimation(clip, {.loop = false, .fade = 0.4f, .onEnd = [=] { playInTurn(model, next); }});
}

}  // namespace

int main(int argc, char** argv) {
  return Example::main(argc, argv, [](Example& example) {
    auto& scene = example.scene;
    const bool isBuilt = example.file.empty();
    const auto first = isBuilt ? scene.add(marsh::ModelNode::create(makeFigure())) : scene.addModel(example.file);
    const float spacing = glm::length(scene.computeTightBounds().getSize());
    for (const auto& [place, headStart] : {std::pair{0.0f, 1.4}, {-1.0f, 1.0}, {1.0f, 0.45}}) {
      const auto model = place == 0.0f ? first : scene.add(first->clone());
      model->setPosition({place * spacing, 0, 0});
      if (isBuilt) dress(scene, *model);
      if (!model->getAnimations().empty()) playInTurn(model.get(), 0);
      scene.advance(headStart);
    }
    scene.addOrbitCamera()->setAngles(0.2f, 0.15f);
    while (example.run()) example.drawFrame();
  });
}
