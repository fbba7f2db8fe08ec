#pragma once

#include <marshlight/scene/scene_manager.h>

#include "scene/scene_contents.h"
#include "scene/scene_renderer.h"

namespace marsh {

/// The mesh last made for one kind of shape.
template <class Shape, Ref<Mesh> (*create)(const Shape&)>
class ShapeCache {
 public:
  const Ref<Mesh>& get(const Shape& shape) {
    if (!mesh_ || shape != shape_ || mesh_->getRevision() != 0) mesh_ = create(shape);
    shape_ = shape;
    return mesh_;
  }

 private:
  Shape shape_;
  Ref<Mesh> mesh_;
};

struct ShapeCaches {
  ShapeCache<CubeShape, createCubeMesh> cube;
  ShapeCache<SphereShape, createSphereMesh> sphere;
  ShapeCache<PlaneShape, createPlaneMesh> plane;
  ShapeCache<CylinderShape, createCylinderMesh> cylinder;
  ShapeCache<ConeShape, createConeMesh> cone;
  ShapeCache<TorusShape, createTorusMesh> torus;
};

struct SceneManager::State {
  VideoDriver& driver;
  FileSystem& files;
  JobPool& jobs;
  Logger& logger;
  SceneContents contents{jobs};
  SceneRenderer renderer{contents, driver};
  ShapeCaches shapes{};
  Ref<CameraNode> activeCamera{};
  Ref<CameraNode> fallbackCamera = OrbitCamera::create();
  /// The settings that every view of the scene starts from.
  View view{};
  std::optional<float> environmentIntensity{};
  std::vector<glm::vec4> clipPlanes{};
  double time = 0.0;
  CullingStatistics statistics{};
  /// Made when it is first used.
  std::unique_ptr<AssetCache> assets{};

  [[nodiscard]] Ref<CameraNode> getCamera() const { return activeCamera ? activeCamera : fallbackCamera; }
};

}  // namespace marsh
