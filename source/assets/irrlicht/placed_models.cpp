#include "assets/irrlicht/placed_models.h"

#include <glm/gtc/quaternion.hpp>

#include <algorithm>
#include <array>
#include <numbers>

#include "assets/animation_keys.h"
#include "assets/irrlicht/frame_loops.h"
#include "assets/material_maps.h"
#include "core/fail.h"
#include "core/text.h"

namespace marsh::irrlicht {
namespace {

/// A scene with one of these is not damaged. They load only if the program has added a format for them.
constexpr auto kFormatsOfIrrlichtAlone =
    std::to_array<std::string_view>({"csm", "dmf", "lmts", "lwo", "mdl", "mesh", "my3d", "oct", "smf"});

std::string getLowerCaseName(std::string_view path) {
  return toLowerCase(path.substr(path.find_last_of("/\\") + 1));
}

std::string findMeshPath(LoadContext& context, std::string_view reference) {
  // Irrlicht ignores the folders of an archive, so a level in a pk3 is saved by its name alone.
  if (getFileExtension(reference) == "bsp" && !context.hasReference(reference, ReferenceKind::Data)) {
    std::string inMaps = "maps/" + getLowerCaseName(reference);
    if (context.hasReference(inMaps, ReferenceKind::Data)) return inMaps;
  }
  return std::string(shortenToFind(context, reference, ReferenceKind::Data));
}

bool isInPlace(const ModelData::Node& node) {
  return node.position == glm::vec3(0.0f) && node.rotation == glm::quat(1, 0, 0, 0) && node.scale == glm::vec3(1.0f);
}

/// From where our loader for a format puts a model, to where Irrlicht's does once the scene is mirrored.
ModelData::Node findCorrection(std::string_view extension, const ModelData& model) {
  constexpr float kRootOfHalf = std::numbers::sqrt2_v<float> / 2.0f;
  // It mirrors X, and the scene mirrors Z.
  if (extension == "obj") return {.rotation = {0.0f, 0.0f, 1.0f, 0.0f}};
  // The same, and it takes Y for up where we take Z.
  if (extension == "stl") return {.rotation = {0.0f, 0.0f, kRootOfHalf, -kRootOfHalf}};
  // It takes Z for up.
  if (extension == "ply") return {.rotation = {kRootOfHalf, -kRootOfHalf, 0.0f, 0.0f}};
  // It keeps the inches.
  if (extension == "bsp") return {.scale = glm::vec3(1.0f / 0.0254f)};
  if (extension != "dae" || model.nodes.empty() || !(model.nodes.front().scale.x > 1e-9f)) return {};
  // It ignores the unit, and does not change the handedness of a file that has Y up.
  const ModelData::Node& root = model.nodes.front();
  return {.scale = glm::vec3(1.0f, 1.0f, std::abs(root.rotation.w) > 0.999f ? -1.0f : 1.0f) / root.scale.x};
}

/// A user's format may give any indices, and they are followed here before `ModelNode::create` checks them.
void checkIndices(ModelData& model) {
  const auto check = [](std::optional<std::size_t> index, std::size_t count, const char* kind) {
    if (index && *index >= count) fail("its mesh has no {} {} among {}", kind, *index, count);
  };
  for (const ModelData::Material& material : model.materials) {
    for (const auto map : kMaterialMaps) {
      if (material.*map) check((material.*map)->texture, model.textures.size(), "texture");
    }
  }
  for (ModelData::Node& node : model.nodes) {
    check(node.parent, &node - model.nodes.data(), "earlier node");
    check(node.skin, model.skins.size(), "skin");
    for (const ModelData::Part& part : node.parts) {
      check(part.mesh, model.meshes.size(), "mesh");
      check(part.material, model.materials.size(), "material");
      node.morphWeights.resize(std::max(node.morphWeights.size(), model.meshes[part.mesh].morphTargets.size()));
    }
  }
  for (ModelData::Animation& animation : model.animations) {
    for (ModelData::Channel& channel : animation.channels) {
      check(channel.node, model.nodes.size(), "node");
      prepareKeys(channel, getWidth(channel.property, model.nodes[channel.node]));
    }
  }
}

}  // namespace

/// Finds the scene's material for each part of a mesh. Irrlicht lists one for each of its buffers, and its loaders do
/// not all split a file as ours do.
class PlacedModels::Wardrobe {
 public:
  Wardrobe(const SceneNode& node, const Source& source) : source_(source) {
    // The light maps of a level are not files, so the scene cannot name them.
    if (node.attributes.getBool("ReadOnlyMaterials", false) || source.extension == "bsp") return;
    materials_ = node.materials;
    for (std::size_t slot = 0; slot < materials_.size(); ++slot) {
      const std::string_view texture = materials_[slot].getText("Texture1");
      const glm::vec4 diffuse = materials_[slot].getColor("Diffuse", glm::vec4(1.0f));
      looks_.push_back(describeLook(getLowerCaseName(texture), toLinearLight(diffuse)));
      slotsByLook_.try_emplace(looks_.back(), slot);
    }
    for (const ModelData::Node& each : source.model.nodes) partCount_ += each.parts.size();
  }

  /// Call it for each part in turn. Null keeps the mesh's own.
  const Attributes* takeNext(const ModelData::Part& part) {
    const std::size_t ordinal = nextPart_++;
    if (materials_.empty()) return nullptr;
    if (source_.extension == "irrmesh") return part.material < materials_.size() ? &materials_[part.material] : nullptr;
    const std::size_t byUse = usedMaterials_.try_emplace(part.material, usedMaterials_.size()).first->second;
    // Irrlicht has a buffer for each group of an OBJ file, so a short list reaches only the first few.
    const std::size_t slot = partCount_ == materials_.size() || source_.extension == "obj" ? ordinal : byUse;
    const ModelData::Material& own = source_.model.materials[part.material];
    const std::string look =
        describeLook(own.baseColorMap ? source_.textureNames[own.baseColorMap->texture] : "", own.properties.baseColor);
    // The same texture or colour says more than the place in the list.
    const auto alike = slotsByLook_.find(look);
    const bool isAlike = slot < looks_.size() && looks_[slot] == look;
    const bool trustsPlace = !own.baseColorMap && partCount_ == materials_.size() && source_.extension != "obj";
    if (!isAlike && !trustsPlace && alike != slotsByLook_.end()) return &materials_[alike->second];
    return slot < materials_.size() ? &materials_[slot] : nullptr;
  }

 private:
  static std::string describeLook(const std::string& texture, const glm::vec4& color) {
    const Color shown = Color::fromLinear(color);
    return texture.empty() ? fmt::format("/{} {} {}", shown.r / 8, shown.g / 8, shown.b / 8) : texture;
  }

  const Source& source_;
  std::span<const Attributes> materials_;
  std::vector<std::string> looks_;
  std::map<std::string, std::size_t> slotsByLook_;
  std::map<std::size_t, std::size_t> usedMaterials_;
  std::size_t partCount_ = 0;
  std::size_t nextPart_ = 0;
};

void PlacedModels::place(const SceneNode& node, bool plays) {
  Source* const source = load(findMeshPath(parts_.context, node.attributes.getText("Mesh")));
  if (source == nullptr) return;
  const ModelData& model = source->model;
  Wardrobe wardrobe(node, *source);
  ModelData::Node correction = findCorrection(source->extension, model);
  correction.parent = node.holder;
  const std::size_t top = isInPlace(correction) ? node.holder : parts_.addNode(std::move(correction));

  // A model that is one plain mesh needs no node of its own.
  if (model.nodes.size() == 1 && model.animations.empty()) {
    const ModelData::Node& only = model.nodes.front();
    if (isInPlace(only) && only.isVisible && !only.skin && only.morphWeights.empty() && only.instances.empty()) {
      parts_.context.geometryBudget.spend(only.parts.size() * SceneParts::kBytesForPart);
      parts_.model.nodes[top].parts = takeParts(*source, only, wardrobe);
      return;
    }
  }
  const std::size_t firstNode = parts_.model.nodes.size();
  const std::size_t firstSkin = parts_.model.skins.size();
  for (const ModelData::Skin& skin : model.skins) {
    parts_.context.geometryBudget.spend(sizeof skin + skin.joints.size() * (sizeof(glm::mat4x3) + sizeof(std::size_t)));
    for (std::size_t& joint : parts_.model.skins.emplace_back(skin).joints) joint += firstNode;
  }
  for (const ModelData::Node& original : model.nodes) {
    ModelData::Node copy = original;
    copy.parent = original.parent ? firstNode + *original.parent : top;
    copy.parts = takeParts(*source, original, wardrobe);
    if (copy.skin) *copy.skin += firstSkin;
    // To Irrlicht, the file is only a mesh.
    copy.camera = copy.light = std::nullopt;
    copy.special = nullptr;
    parts_.addNode(std::move(copy));
  }
  if (plays) addFrameLoop(parts_, node.attributes, model, source->extension, firstNode);
}

PlacedModels::Source* PlacedModels::load(std::string_view reference) {
  if (reference.empty()) return nullptr;
  const std::optional<ByteSpan> bytes = parts_.context.readFile(reference);
  if (!bytes) {
    parts_.context.warn(fmt::format("the mesh \"{}\" was not found, and is left out", reference));
    return nullptr;
  }
  const auto [known, isNew] = sources_.try_emplace(bytes->data());
  Source& source = known->second;
  if (!isNew) return &source;
  source.extension = getFileExtension(reference);
  try {
    source.model = parts_.context.loadNested(reference).value_or(ModelData());
  } catch (const Error& error) {
    if (std::ranges::count(kFormatsOfIrrlichtAlone, source.extension) == 0) throw;
    parts_.context.warn(fmt::format("a mesh is left out: {}", error.what()));
  }
  checkIndices(source.model);
  keepOneClip(source.model, source.extension);
  showFirstFrame(source.model);
  for (const ModelData::Texture& texture : source.model.textures) {
    source.textureNames.push_back(getLowerCaseName(texture.name));
  }
  return &source;
}

std::size_t PlacedModels::takeMesh(Source& source, std::size_t mesh) {
  const auto [known, isNew] = source.meshes.try_emplace(mesh);
  if (isNew) known->second = parts_.addMesh(std::move(source.model.meshes[mesh]));
  return known->second;
}

std::size_t PlacedModels::takeMaterial(Source& source, std::size_t material) {
  const auto [known, isNew] = source.materials.try_emplace(material);
  if (!isNew) return known->second;
  ModelData::Material copy = source.model.materials[material];
  for (const auto member : kMaterialMaps) {
    std::optional<ModelData::Map>& map = copy.*member;
    if (!map) continue;
    ModelData::Texture& texture = source.model.textures[map->texture];
    const auto [taken, isFirst] = source.textures.try_emplace(map->texture);
    if (isFirst) taken->second = parts_.textures.addImage(texture.name, std::move(texture.image));
    map->texture = taken->second;
  }
  known->second = parts_.addMaterial(std::move(copy));
  return known->second;
}

std::vector<ModelData::Part> PlacedModels::takeParts(Source& source, const ModelData::Node& original,
                                                     Wardrobe& wardrobe) {
  const bool showsDiffuse = source.extension == "obj" || source.extension == "3ds" || source.extension == "ms3d";
  std::vector<ModelData::Part> taken;
  for (const ModelData::Part& part : original.parts) {
    const std::size_t mesh = takeMesh(source, part.mesh);
    if (const Attributes* material = wardrobe.takeNext(part)) {
      const bool isInsideOut = source.model.materials[part.material].name.ends_with(kInsideOut);
      taken.push_back(parts_.dress(mesh, *material, showsDiffuse, isInsideOut));
    } else {
      taken.push_back({mesh, takeMaterial(source, part.material)});
    }
  }
  return taken;
}

}  // namespace marsh::irrlicht
