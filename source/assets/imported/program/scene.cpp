#include <assimp/commonMetaData.h>

#include <algorithm>
#include <glm/gtc/matrix_transform.hpp>
#include <glm/gtc/quaternion.hpp>
#include <limits>
#include <numbers>
#include <set>

#include "assets/decompose.h"
#include "assets/imported/display_color.h"
#include "assets/imported/program/conversion.h"
#include "core/fail.h"
#include "core/finite.h"

namespace marsh::imported {
namespace {

constexpr float kPi = std::numbers::pi_v<float>;
constexpr float kMetresPerCentimetre = 0.01f;
/// 3D Studio's field of view in degrees is this over the lens in millimetres.
constexpr float kLensTimesDegrees = 2400.0f;
/// Radians. What assimp gives for a Collada camera with no angle is below it.
constexpr float kNarrowestView = 0.015f;
constexpr float kDefaultAspect = 4.0f / 3.0f;

template <class T>
T readMetadata(const aiScene& scene, const std::string& key, T value) {
  if (scene.mMetaData != nullptr) scene.mMetaData->Get(key, value);
  return value;
}

/// From the axes and the unit that an FBX file states.
glm::mat4 findFbxSpace(const aiScene& scene) {
  glm::mat3 axes(0.0f);
  int row = 0;
  for (const std::string name : {"CoordAxis", "UpAxis", "FrontAxis"}) {
    const int axis = std::clamp(readMetadata(scene, name, row), 0, 2);
    axes[axis][row++] = readMetadata(scene, name + "Sign", 1) < 0 ? -1.0f : 1.0f;
  }
  if (glm::determinant(axes) == 0.0f) axes = glm::mat3(1.0f);
  return glm::mat4(axes * (readMetadata(scene, "UnitScaleFactor", 1.0f) * kMetresPerCentimetre));
}

glm::mat4 findRootTransform(const aiScene& scene, Format format) {
  // An FBX root has no transform of its own. Newer versions of assimp put the axes and the unit there.
  if (format == Format::Fbx) return findFbxSpace(scene);
  // assimp divides by the master scale, which only says what the tool's rulers showed.
  if (format == Format::ThreeDs) return glm::mat4(glm::mat3(1, 0, 0, 0, 0, -1, 0, 1, 0));
  return toMatrix(scene.mRootNode->mTransformation);
}

/// A rotation that turns -Z to `forward`.
glm::mat4 face(const glm::vec3& forward, const glm::vec3& up) {
  for (const glm::vec3& sky : {up, glm::vec3(0.0f, 1.0f, 0.0f), glm::vec3(0.0f, 0.0f, -1.0f)}) {
    const glm::mat4 turn = glm::transpose(glm::lookAt(glm::vec3(0.0f), forward, sky));
    if (isFinite(turn)) return turn;
  }
  return glm::mat4(1.0f);
}

class SceneConverter {
 public:
  explicit SceneConverter(Conversion& conversion)
      : conversion_(conversion), scene_(conversion.scene), model_(conversion.answer.model) {
    for (const aiAnimation* animation : std::span(scene_.mAnimations, scene_.mNumAnimations)) {
      for (const aiNodeAnim* track : std::span(animation->mChannels, animation->mNumChannels)) {
        animated_.insert(toString(track->mNodeName));
      }
    }
  }

  void convert() {
    std::vector<std::pair<const aiNode*, std::size_t>> nodes;
    std::vector<std::pair<const aiNode*, std::optional<std::size_t>>> pending = {{scene_.mRootNode, {}}};
    while (!pending.empty()) {
      const auto [source, parent] = pending.back();
      pending.pop_back();
      const std::string name = toString(source->mName);
      const std::size_t node = addNode(
          name, parent, parent ? toMatrix(source->mTransformation) : findRootTransform(scene_, conversion_.format));
      conversion_.nodesByName.emplace(name, node);
      nodes.emplace_back(source, node);
      for (unsigned child = source->mNumChildren; child-- > 0;) pending.emplace_back(source->mChildren[child], node);
    }
    for (const auto& [source, node] : nodes) attachMeshes(conversion_, *source, node);
    for (const aiCamera* camera : std::span(scene_.mCameras, scene_.mNumCameras)) addCamera(*camera);
    const Box bounds = findBounds();
    for (const aiLight* light : std::span(scene_.mLights, scene_.mNumLights)) addLight(*light, bounds);
  }

 private:
  std::size_t addNode(const std::string& name, std::optional<std::size_t> parent, const glm::mat4& local) {
    const glm::mat4 world = parent ? worlds_[*parent] * local : local;
    if (!isFinite(world)) fail("the transform of \"{}\" is not finite", name);
    const Decomposition linear = decompose(glm::dmat3(local));
    ModelData::Node node{.parent = parent, .position = local[3], .rotation = linear.rotation, .scale = linear.scale};
    // No one node can shear, but a turned child of a stretched parent does. Keys replace the whole transform.
    if (linear.innerRotation && animated_.contains(name)) {
      node.rotation = linear.rotation * *linear.innerRotation;
    } else if (linear.innerRotation) {
      model_.nodes.push_back(node);
      node = {.parent = model_.nodes.size() - 1, .rotation = *linear.innerRotation};
    }
    node.name = name;
    model_.nodes.push_back(std::move(node));
    worlds_.resize(model_.nodes.size(), world);
    return model_.nodes.size() - 1;
  }

  /// A node that looks along `forward` of the node of this name: that one if it can be, and else a new child.
  std::size_t addAimedNode(const aiString& name, const aiVector3D& forward) {
    const std::size_t parent = conversion_.findNode(name.C_Str()).value_or(0);
    glm::mat4 local = face(toVector(forward), {0.0f, 1.0f, 0.0f});
    if (const auto found = conversion_.aims.find(toString(name)); found != conversion_.aims.end()) {
      const Aim& aim = found->second;
      const glm::mat4 world =
          worlds_[0] * glm::translate(glm::mat4(1.0f), aim.position) *
          glm::rotate(face(aim.target - aim.position, {0.0f, 0.0f, 1.0f}), glm::radians(aim.roll), {0.0f, 0.0f, -1.0f});
      local = glm::inverse(worlds_[parent]) * world;
    }
    const ModelData::Node& holder = model_.nodes[parent];
    if (!isFinite(local)) local = glm::mat4(1.0f);
    return local == glm::mat4(1.0f) && !holder.camera && !holder.light ? parent : addNode("", parent, local);
  }

  void addCamera(const aiCamera& source) {
    const bool is3ds = conversion_.format == Format::ThreeDs;
    // assimp takes a 3DS lens for an angle. It gives whole angles, whatever its header says.
    const float across =
        is3ds ? glm::radians(kLensTimesDegrees / glm::degrees(source.mHorizontalFOV)) : source.mHorizontalFOV;
    const float aspect = source.mAspect > 0.0f ? source.mAspect : kDefaultAspect;
    const float upright = 2.0f * std::atan(std::tan(across / 2.0f) / aspect);
    const float unit = glm::length(worlds_[0][0]);
    ModelData::Camera camera{.name = toString(source.mName), .farPlane = std::numeric_limits<float>::max()};
    if (upright > kNarrowestView && upright < 0.99f * kPi) camera.fieldOfView = upright;
    // The ranges of a 3DS camera are for fog.
    const glm::vec2 planes = glm::vec2(source.mClipPlaneNear, source.mClipPlaneFar) * unit;
    if (!is3ds && isFinite(planes) && planes.x > 0.0f && planes.y > planes.x) {
      camera.nearPlane = planes.x;
      camera.farPlane = planes.y;
    }
    const std::size_t node = addAimedNode(source.mName, source.mLookAt);
    model_.nodes[node].camera = model_.cameras.size();
    model_.cameras.push_back(std::move(camera));
  }

  [[nodiscard]] Box findBounds() const {
    Box bounds;
    for (std::size_t node = 0; node < model_.nodes.size() && scene_.mNumLights > 0; ++node) {
      for (const ModelData::Part& part : model_.nodes[node].parts) {
        for (const glm::vec3& position : model_.meshes[part.mesh].positions) {
          const glm::vec3 point = worlds_[node] * glm::vec4(position, 1.0f);
          bounds = {glm::min(bounds.min, point), glm::max(bounds.max, point)};
        }
      }
    }
    return bounds;
  }

  /// These formats' lights have no unit, and most do not fade. Each is made to give its colour to a white surface in
  /// the middle of the model.
  void addLight(const aiLight& source, const Box& bounds) {
    using Type = ModelData::Light::Type;
    const glm::vec3 color =
        glm::max(glm::vec3(source.mColorDiffuse.r, source.mColorDiffuse.g, source.mColorDiffuse.b), 0.0f);
    const float strength = std::max({color.r, color.g, color.b});
    if (source.mType == aiLightSource_AMBIENT) {
      const aiColor3D& ambient = source.mColorAmbient;
      conversion_.answer.ambientLight += glm::vec3(conversion_.toLinear({ambient.r, ambient.g, ambient.b, 1.0f}));
      return;
    }
    if (!isFinite(color) || strength == 0.0f) return;

    ModelData::Light light{.name = toString(source.mName),
                           .color = conversion_.toLinear({color / strength, 1.0f}),
                           .intensity = kPi * std::min(strength, 1.0f)};
    const std::size_t node = addAimedNode(source.mName, source.mDirection);
    if (source.mType != aiLightSource_DIRECTIONAL) {
      light.type = source.mType == aiLightSource_SPOT ? Type::Spot : Type::Point;
      const float reach = std::max(glm::distance(glm::vec3(worlds_[node][3]), (bounds.min + bounds.max) / 2.0f),
                                   glm::length(bounds.getSize()) / 4.0f);
      if (std::isfinite(kPi * reach * reach)) light.intensity *= reach * reach;
    }
    // assimp adds a 3DS light's hot spot to its falloff. All of them are whole angles.
    const float outer =
        source.mAngleOuterCone - (conversion_.format == Format::ThreeDs ? source.mAngleInnerCone : 0.0f);
    if (light.type == Type::Spot && outer > 0.0f && source.mAngleInnerCone >= 0.0f) {
      light.outerConeAngle = std::min(outer, kPi) / 2.0f;
      light.innerConeAngle = std::min(source.mAngleInnerCone / 2.0f, light.outerConeAngle);
    }
    model_.nodes[node].light = model_.lights.size();
    model_.lights.push_back(std::move(light));
  }

  Conversion& conversion_;
  const aiScene& scene_;
  ModelData& model_;
  std::set<std::string> animated_;
  /// For each node.
  std::vector<glm::mat4> worlds_;
};

}  // namespace

std::optional<std::size_t> Conversion::findNode(std::string_view name) const {
  const auto first = nodesByName.lower_bound(name);
  return first != nodesByName.end() && first->first == name ? std::optional(first->second) : std::nullopt;
}

glm::vec4 Conversion::toLinear(const glm::vec4& color) const {
  return isFromBlender ? glm::clamp(color, 0.0f, 1.0f) : fromDisplay(color);
}

void Conversion::warn(std::string message) {
  answer.warnings.push_back(std::move(message));
}

Answer convertScene(const aiScene& scene, Format format, std::string_view file) {
  if (scene.mRootNode == nullptr) fail("it holds no scene");
  const std::string tool = toString(readMetadata(scene, AI_METADATA_SOURCE_GENERATOR, aiString()));
  Conversion conversion{scene, format, file, tool.starts_with("Blender")};
  if (format == Format::ThreeDs) conversion.aims = read3dsAims(file);
  SceneConverter(conversion).convert();
  convertMaterials(conversion);
  convertAnimations(conversion);
  return std::move(conversion.answer);
}

}  // namespace marsh::imported
