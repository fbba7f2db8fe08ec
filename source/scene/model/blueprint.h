#pragma once

#include <marshlight/scene/model_node.h>
#include <marshlight/video/mesh.h>

#include <map>

#include "scene/model/clip.h"
#include "scene/model/skeleton.h"

namespace marsh {

/// What all the instances of a model share. Every index in it is in range.
struct Blueprint {
  /// Throws `Error` if `data` is not valid.
  explicit Blueprint(ModelData data);

  /// Each load of a model has its own, for the program to change.
  [[nodiscard]] std::vector<Ref<Material>> makeMaterials() const;

  std::vector<Ref<Mesh>> meshes;
  std::vector<ModelTexture> textures;
  /// For each texture, its `ModelData::Texture::jpeg`.
  std::vector<std::vector<std::uint8_t>> jpegFiles;
  std::vector<ModelData::Material> materials;
  /// Those of all nodes, each once.
  std::vector<ModelData::Part> parts;
  std::vector<ModelData::Camera> cameras;
  std::vector<ModelData::Light> lights;
  /// Each has a morph weight for every target of its parts.
  std::vector<ModelData::Node> nodes;
  /// By skin, for those that are used.
  std::map<std::size_t, SkeletonPlan> skeletons;
  ClipSet clips;
  std::vector<ModelAnimation> animations;
  std::vector<std::string> referencedFiles;
  std::shared_ptr<const SceneSettings> settings;
  bool isSaved = false;
};

}  // namespace marsh
