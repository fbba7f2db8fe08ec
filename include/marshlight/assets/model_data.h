#pragma once

#include <marshlight/assets/image.h>
#include <marshlight/assets/material_properties.h>
#include <marshlight/assets/mesh_data.h>

#include <glm/ext/quaternion_float.hpp>

#include <cstddef>
#include <cstdint>
#include <memory>
#include <optional>
#include <string>
#include <vector>

namespace marsh {

struct SceneSettings;
struct SpecialNode;

/// A model as plain data, from a file or from your own code. `ModelNode::create` turns it into nodes.
struct ModelData {
  struct Texture {
    std::string name{};
    Image image{};
    /// The JPEG file that the image came from, if any. Saving stores that, while it still holds the same pixels.
    std::vector<std::uint8_t> jpeg{};
  };

  struct Map {
    std::size_t texture = 0;
    Sampler sampler{};
    bool usesSecondTexCoords = false;
    TextureTransform transform{};
  };

  struct Material {
    std::string name{};
    MaterialProperties properties{};
    std::optional<Map> baseColorMap{};
    std::optional<Map> metallicRoughnessMap{};
    std::optional<Map> normalMap{};
    std::optional<Map> occlusionMap{};
    std::optional<Map> emissiveMap{};
    std::optional<Map> clearcoatMap{};
    std::optional<Map> clearcoatRoughnessMap{};
    std::optional<Map> clearcoatNormalMap{};
    std::optional<Map> lightMap{};
    std::optional<Map> detailMap{};
    std::optional<Map> sphereMap{};
  };

  /// One mesh drawn with one material. With `DepthMode::Sky` it becomes a `SkyNode`.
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

  /// Shines along -Z of its node. The units are those of `marsh::Light`.
  struct Light {
    enum class Type : std::uint8_t { Directional, Point, Spot };

    std::string name{};
    Type type = Type::Directional;
    glm::vec3 color{1.0f};
    float intensity = 1.0f;
    float range = 0.0f;
    float innerConeAngle = 0.0f;
    float outerConeAngle = 0.7853982f;
    /// As in `marsh::Shadow`.
    bool castsShadows = false;
    int shadowResolution = 0;
    float shadowDistance = 0.0f;
    /// As for `LightNode::setKeepsStudio`.
    bool keepsStudio = false;
  };

  struct Skin {
    /// The node of each joint that `MeshData::joints` counts.
    std::vector<std::size_t> joints{};
    /// For each joint, from the mesh's space to the joint's as it was bound. With none, each is the identity.
    std::vector<glm::mat4x3> inverseBindMatrices{};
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
    std::optional<std::size_t> light{};
    /// Its joints alone place the parts that have joints: the node's own transform does not.
    std::optional<std::size_t> skin{};
    /// At rest, for the morph targets of all its parts. Those that are missing are 0.
    std::vector<float> morphWeights{};
    /// With any, the parts are drawn once for each of these, which apply before the node's transform.
    std::vector<glm::mat4x3> instances{};
    /// One for each instance, or none.
    std::vector<glm::vec4> instanceColors{};
    bool isVisible = true;
    /// A billboard, a terrain or the like, beside any parts.
    std::shared_ptr<const SpecialNode> special{};
  };

  /// How one property of one node changes with time. Outside its keys, it keeps the value of the nearest.
  struct Channel {
    enum class Property : std::uint8_t { Position, Rotation, Scale, MorphWeights };
    /// As in glTF. `Linear` turns a rotation evenly, the short way round.
    enum class Interpolation : std::uint8_t { Step, Linear, CubicSpline };

    std::size_t node = 0;
    Property property = Property::Position;
    Interpolation interpolation = Interpolation::Linear;
    /// The seconds of each key, in order.
    std::vector<float> times{};
    /// For each key: x, y and z; a quaternion's x, y, z and w; or a weight for each of the node's morph targets.
    /// A key of a cubic spline has three such groups: the slope before it, its value, and the slope after it.
    std::vector<float> values{};
    /// The sparse form of morph weights, for a mesh with a target for each frame. With any, each key has a single
    /// value, the weight of the target named here, and all others are 0. It cannot be a cubic spline.
    std::vector<std::uint32_t> keyTargets{};
    /// Above 0, the keys repeat after this many seconds, whatever the other channels do, and the clip has no end.
    double period = 0.0;
  };

  struct Animation {
    std::string name{};
    /// Seconds. It is raised to the time of the last key.
    float duration = 0.0f;
    std::vector<Channel> channels{};
    /// The model, and each clone, plays it once from the start by itself. Only the first such clip does.
    bool autoplay = false;
    /// How many of the frames or ticks that its file counts make a second, or 0. Other files refer to it by those.
    double framesPerSecond = 0.0;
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
  std::vector<Light> lights{};
  std::vector<Skin> skins{};
  /// What a file that is a whole scene says about light and fog.
  std::shared_ptr<const SceneSettings> settings{};
  /// The engine saved it, so its lights are as strong as they should be, even without `settings`.
  bool isSaved = false;
};

}  // namespace marsh
