#pragma once

#include <marshlight/assets/model_data.h>
#include <marshlight/scene/model_node.h>
#include <marshlight/video/mesh.h>

#include <map>
#include <set>
#include <unordered_map>

namespace marsh {

struct Blueprint;

/// Copies the meshes, materials and textures that a scene uses into a model, each once.
class SavedResources {
 public:
  SavedResources(ModelData& model, std::set<std::string>& warnings) : model_(model), warnings_(warnings) {}

  std::size_t addMesh(const Mesh& mesh);
  /// Null stands for the plain white of a mesh node that has none.
  std::size_t addMaterial(const Material* material);
  /// Gives the textures that came from this model their names and their JPEG files. Call it after the last `add`.
  void nameTextures(const Blueprint& blueprint);

 private:
  std::optional<ModelData::Map> addMap(const TextureMap& map, const Material& owner);

  ModelData& model_;
  std::set<std::string>& warnings_;
  /// A user's node may make what it hands over only for that moment, and the next would get the same address.
  std::vector<Ref<const RefCounted>> held_;
  /// By mesh and revision.
  std::map<std::pair<const Mesh*, std::uint64_t>, std::size_t> meshes_;
  std::unordered_map<const Material*, std::size_t> materials_;
  std::unordered_map<const Texture*, std::size_t> textures_;
};

}  // namespace marsh
