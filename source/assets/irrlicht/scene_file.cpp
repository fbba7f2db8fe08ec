// The .irr format: a tree of nodes, each with attributes, materials and animators.
#include <algorithm>
#include <array>

#include "assets/irrlicht/animators.h"
#include "assets/irrlicht/placed_models.h"
#include "assets/irrlicht/scene_lights.h"
#include "assets/model_formats.h"
#include "core/fail.h"
#include "core/text.h"

namespace marsh::irrlicht {
namespace {

using Parent = std::optional<std::size_t>;

class SceneReader {
 public:
  explicit SceneReader(LoadContext& context) : parts_(context) {}

  ModelData read(pugi::xml_node root) {
    readTree(root);
    SceneSettings settings = addLighting(parts_, lights_, Attributes(root.child("attributes")));
    // Each new camera takes over.
    if (!parts_.model.cameras.empty()) settings.activeCamera = parts_.model.cameras.size() - 1;
    parts_.model.settings = std::make_shared<SceneSettings>(settings);
    return parts_.finish();
  }

 private:
  /// Without recursion, since nodes may be nested to any depth.
  void readTree(pugi::xml_node root) {
    const auto tops = root.children("node");
    const auto topCount = static_cast<double>(std::distance(tops.begin(), tops.end()));
    double topsDone = -1.0;
    std::vector<std::pair<pugi::xml_node, Parent>> pending{{root.child("node"), {}}};
    while (!pending.empty()) {
      const auto [element, parent] = pending.back();
      pending.pop_back();
      if (!element) continue;
      if (element.parent() == root) topsDone += 1.0;
      parts_.context.reportProgress(topsDone / topCount);
      pending.emplace_back(element.next_sibling("node"), parent);
      pending.emplace_back(element.child("node"), readNode(element, parent));
    }
  }

  /// Returns the parent of its children.
  Parent readNode(pugi::xml_node element, Parent parent) {
    SceneNode node{Attributes(element.child("attributes")), readAttributeList(element, "materials")};
    const Attributes& attributes = node.attributes;
    const std::string_view givenType = element.attribute("type").value();
    const std::string type = toLowerCase(givenType);
    try {
      ModelData::Node placed{.name = std::string(attributes.getText("Name")),
                             .parent = parent,
                             .position = attributes.getVector("Position"),
                             .isVisible = attributes.getBool("Visible", true)};
      const Motion motion(readAttributeList(element, "animators"), parts_.context);
      if (type == "terrain") {
        addTerrain(parts_, node, std::move(placed));
        return parent;
      }
      // A camera faces its target whatever its rotation, which its children still follow.
      const bool isCamera = type == "camera" || type == "camerafps" || type == "cameramaya";
      if (isCamera) addCamera(attributes, placed, motion);
      if (isCamera && !element.child("node")) return parent;
      placed.scale = attributes.getTriple("Scale", glm::vec3(1.0f));
      node.holder = addMovingNode(parts_, std::move(placed), attributes.getTriple("Rotation"), motion);
      if (!isCamera && !addContents(type, node)) {
        parts_.context.warn(fmt::format("nodes of the type \"{}\" are not read, and are left empty", givenType));
      }
      return node.holder;
    } catch (const Error& error) {
      fail("the {} node \"{}\": {}", givenType, attributes.getText("Name"), error.what());
    }
  }

  /// False for a type that is not known.
  bool addContents(std::string_view type, const SceneNode& node) {
    if (type == "mesh" || type == "octree" || type == "octtree" || type == "animatedmesh") {
      models_.place(node, type == "animatedmesh");
    } else if (type == "watersurface") {
      models_.place(node, false);
      addWaves(parts_, node);
    } else if (type == "cube") {
      shapes_.addCube(node);
    } else if (type == "sphere") {
      shapes_.addSphere(node);
    } else if (type == "light") {
      lights_.push_back({.attributes = node.attributes, .holder = node.holder});
    } else if (type == "billboard") {
      addBillboard(parts_, node);
    } else if (type == "particlesystem") {
      addParticleSystem(parts_, node);
    } else if (type == "skybox") {
      addSkyBox(parts_, node);
    } else if (type == "skydome") {
      addSkyDome(parts_, node);
    } else {
      return type == "empty" || type == "dummytransformation";
    }
    return true;
  }

  void addCamera(const Attributes& attributes, ModelData::Node placed, const Motion& motion) {
    const float nearPlane = std::max(attributes.getNumber("ZNear", 1.0f), 1e-4f);
    placed.camera = parts_.model.cameras.size();
    parts_.model.cameras.push_back({.name = placed.name,
                                    .fieldOfView = std::clamp(attributes.getNumber("Fovy", 1.256637f), 0.001f, 3.14f),
                                    .nearPlane = nearPlane,
                                    .farPlane = std::max(attributes.getNumber("ZFar", 3000.0f), nearPlane * 1.001f)});
    addWatchingNode(parts_, std::move(placed), attributes.getVector("Target", {0.0f, 0.0f, 100.0f}),
                    attributes.getVector("UpVector", {0.0f, 1.0f, 0.0f}), motion);
  }

  SceneParts parts_;
  Shapes shapes_{parts_};
  PlacedModels models_{parts_};
  std::vector<SceneNode> lights_;
};

bool isSceneFile(ByteSpan bytes) {
  return peekAtRoot(bytes).starts_with("<irr_scene");
}

ModelData loadSceneFile(LoadContext& context) {
  pugi::xml_document document;
  return SceneReader(context).read(readRoot(document, context, "irr_scene"));
}

}  // namespace
}  // namespace marsh::irrlicht

const marsh::BuiltInFormat marsh::kIrrSceneFormat = {"irr", irrlicht::isSceneFile, irrlicht::loadSceneFile};
