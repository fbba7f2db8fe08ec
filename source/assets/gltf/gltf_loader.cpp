#include "assets/gltf/gltf_loader.h"

#include <algorithm>
#include <atomic>

#include "assets/gltf/animations.h"
#include "assets/gltf/cameras_and_lights.h"
#include "assets/gltf/document.h"
#include "assets/gltf/instances.h"
#include "assets/gltf/meshes.h"
#include "assets/gltf/stored_scene.h"
#include "assets/gltf/stored_values.h"
#include "assets/model_formats.h"
#include "core/job_pool.h"
#include "core/text.h"

namespace marsh::gltf {
namespace {

/// Gives the shown nodes their meshes, skins and instances.
void attachMeshes(const Document& document, Hierarchy& hierarchy, MeshReader& meshes,
                  std::vector<ModelData::Skin>& skins) {
  std::map<int, std::size_t> skinSlots;
  for (const int index : hierarchy.shown) {
    const tinygltf::Node& source = document.model.nodes[index];
    if (source.mesh < 0) continue;
    const MeshReader::Parts& mesh =
        meshes.add(source.mesh, source.skin < 0 ? 0 : document.model.skins[source.skin].joints.size());
    ModelData::Node& node = hierarchy.nodes[*hierarchy.slots[index]];
    node.parts = mesh.parts;
    node.morphWeights = mesh.morphWeights;
    if (!source.weights.empty()) {
      node.morphWeights.assign(source.weights.begin(), source.weights.end());
      node.morphWeights.resize(mesh.morphWeights.size());
    }
    if (mesh.isSkinned) {
      const auto [slot, isNew] = skinSlots.try_emplace(source.skin, skins.size());
      if (isNew) skins.push_back(readSkin(document, source.skin, hierarchy));
      node.skin = slot->second;
    }
    readInstances(document, index, node);
  }
  if (!document.model.nodes.empty() || !document.model.scenes.empty()) return;
  // A file of meshes alone is shown too.
  for (int index = 0; index < std::ssize(document.model.meshes); ++index) {
    const MeshReader::Parts& mesh = meshes.add(index, 0);
    hierarchy.nodes.push_back({.parts = mesh.parts, .morphWeights = mesh.morphWeights});
  }
}

void attachCamerasAndLights(const Document& document, Hierarchy& hierarchy, const ModelData& model) {
  const std::vector<ModelData::Light>& lights = model.lights;
  bool anyShines = false;
  for (const int index : hierarchy.shown) {
    const tinygltf::Node& source = document.model.nodes[index];
    ModelData::Node& node = hierarchy.nodes[*hierarchy.slots[index]];
    if (source.camera >= 0) node.camera = source.camera;
    const int light = getInteger(getExtension(source.extensions, "KHR_lights_punctual"), "light", -1);
    if (light < 0) continue;
    node.light = light;
    anyShines = anyShines || (lights[light].intensity > 0.0f && lights[light].color != glm::vec3(0.0f));
  }
  if (anyShines || model.isSaved) return;
  // Lights that are all off would turn the studio off too, and leave the model black.
  for (ModelData::Node& node : hierarchy.nodes) node.light.reset();
}

bool recognizes(ByteSpan bytes) {
  const std::string_view start = skipByteOrderMark(asText(bytes)).substr(0, 256);
  const std::size_t first = start.find_first_not_of(" \t\r\n");
  return start.starts_with("glTF") || (first != std::string_view::npos && start[first] == '{');
}

ModelData readModel(LoadContext& context, bool decodesImages) {
  const Document document(context);
  ModelData model{.cameras = readCameras(document), .lights = readLights(document)};
  model.isSaved = getStored(document.model).IsObject();
  model.settings = readSettings(document);

  Hierarchy hierarchy = readHierarchy(document);
  TextureTable table(context);
  TextureReader textures(document, table);
  MaterialReader materials(document, textures, model.materials);
  MeshReader meshes(document, materials);
  attachMeshes(document, hierarchy, meshes, model.skins);
  for (const int node : hierarchy.shown) {
    hierarchy.nodes[*hierarchy.slots[node]].special = readSpecialNode(document, node, materials, meshes);
  }
  attachCamerasAndLights(document, hierarchy, model);
  model.animations = readAnimations(document, hierarchy);
  model.nodes = std::move(hierarchy.nodes);

  // Images come first, since the longest jobs should start earliest.
  const std::size_t textureCount = decodesImages ? table.getCount() : 0;
  model.meshes.resize(meshes.getMeshCount());
  const std::size_t jobCount = textureCount + model.meshes.size();
  std::atomic<std::size_t> done = 0;
  context.jobs.forEach(jobCount, [&](std::size_t job, int /*thread*/) {
    if (job < textureCount) {
      table.decode(job);
    } else {
      model.meshes[job - textureCount] = meshes.read(job - textureCount);
    }
    context.reportImageProgress(static_cast<double>(++done) / static_cast<double>(jobCount));
  });
  model.textures = table.release();
  return model;
}

ModelData load(LoadContext& context) {
  return readModel(context, true);
}

}  // namespace

ModelData loadWithBlankImages(LoadContext& context) {
  ModelData model = readModel(context, false);
  for (ModelData::Texture& texture : model.textures) texture.image = Image({1, 1});
  return model;
}

}  // namespace marsh::gltf

const marsh::BuiltInFormat marsh::kGltfFormat = {"gltf glb", gltf::recognizes, gltf::load};
