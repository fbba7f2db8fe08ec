#pragma once

#include "assets/irrlicht/scene_parts.h"

namespace marsh::irrlicht {

/// One `<node>` of a scene, and the node that is to hold what it shows.
struct SceneNode {
  /// Irrlicht's default if the file has none.
  [[nodiscard]] Attributes getMaterial(std::size_t index = 0) const {
    return index < materials.size() ? materials[index] : Attributes();
  }

  Attributes attributes{};
  std::vector<Attributes> materials{};
  std::size_t holder = 0;
};

/// The shapes that Irrlicht makes itself. Equal ones share a mesh.
class Shapes {
 public:
  explicit Shapes(SceneParts& parts) : parts_(parts) {}

  void addCube(const SceneNode& node);
  void addSphere(const SceneNode& node);

 private:
  SceneParts& parts_;
  std::map<float, std::size_t> cubes_;
  std::map<std::tuple<float, int, int>, std::size_t> spheres_;
};

void addSkyBox(SceneParts& parts, const SceneNode& node);
void addSkyDome(SceneParts& parts, const SceneNode& node);
/// `placed` has the terrain's name, visibility, position and parent. Irrlicht places the rest in a way of its own.
void addTerrain(SceneParts& parts, const SceneNode& node, ModelData::Node placed);

void addBillboard(SceneParts& parts, const SceneNode& node);
void addParticleSystem(SceneParts& parts, const SceneNode& node);
/// Makes waves run over the meshes of the holder and all later nodes.
void addWaves(SceneParts& parts, const SceneNode& node);

}  // namespace marsh::irrlicht
