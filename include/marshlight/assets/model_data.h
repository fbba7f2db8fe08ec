#pragma once

#include <marshlight/assets/image.h>
#include <marshlight/assets/material_properties.h>
#include <marshlight/assets/mesh_data.h>

#include <glm/ext/quaternion_float.hpp>

#include <cstddef>
#include <optional>
#include <string>
#include <vector>

namespace marsh {

/// A model file's contents as plain data. Every index in it is in range.
struct ModelData {
  struct Texture {
    std::string name{};
    Image image{};
  };

  struct Map {
    std::size_t texture = 0;
    Sampler sampler{};
    bool usesSecondTexCoords = false;
  };

  struct Material {
    std::string name{};
    MaterialProperties properties{};
    std::optional<Map> baseColorMap{};
    std::optional<Map> metallicRoughnessMap{};
    std::optional<Map> normalMap{};
    std::optional<Map> occlusionMap{};
    std::optional<Map> emissiveMap{};
  };

  /// One mesh drawn with one material.
  struct Part {
    std::size_t mesh = 0;
    std::size_t material = 0;
  };

  /// Looks along -Z of its node.
  struct Camera {
    std::string name{};
    bool orthographic = false;
    /// Perspective: the vertical field of view in radians.
    float fieldOfView = 0.8f;
    /// Orthographic: the height of the view.
    float height = 2.0f;
    float nearPlane = 0.1f;
    /// May be infinite for a perspective camera.
    float farPlane = 1000.0f;
  };

  struct Node {
    std::string name{};
    /// Comes before this node in `nodes`. Roots have none.
    std::optional<std::size_t> parent{};
    glm::vec3 position{0.0f};
    glm::quat rotation{1.0f, 0.0f, 0.0f, 0.0f};
    glm::vec3 scale{1.0f};
    std::vector<Part> parts{};
    std::optional<std::size_t> camera{};
  };

  struct Animation {
    std::string name{};
    /// Seconds.
    float duration = 0.0f;
  };

  std::vector<MeshData> meshes{};
  std::vector<Texture> textures{};
  std::vector<Material> materials{};
  /// In the file's order.
  std::vector<Camera> cameras{};
  /// The nodes of the file's default scene.
  std::vector<Node> nodes{};
  std::vector<Animation> animations{};
  /// The other files that it refers to and that exist, whether they were needed or not.
  std::vector<std::string> referencedFiles{};
};

}  // namespace marsh
