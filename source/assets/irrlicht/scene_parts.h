#pragma once

#include <map>

#include "assets/irrlicht/materials.h"
#include "assets/load_context.h"
#include "assets/texture_table.h"

namespace marsh::irrlicht {

/// Collects a model. It charges each piece to the budget, and shares those that are alike.
class SceneParts {
 public:
  static constexpr std::uint64_t kBytesForPart = 128;

  explicit SceneParts(LoadContext& loadContext) : context(loadContext), textures(loadContext) {}

  /// Its transform is final, but what it holds may still change.
  std::size_t addNode(ModelData::Node node);
  /// From a node's space to the scene's, at the time 0.
  [[nodiscard]] glm::dmat4 getWorld(std::optional<std::size_t> node) const;

  /// For a mesh that the budget has been charged for.
  std::size_t addMesh(MeshData mesh);
  /// A copy, which may then be changed.
  std::size_t copyMesh(std::size_t mesh);
  std::size_t addMaterial(ModelData::Material material);
  /// Converts each distinct material once.
  std::size_t addMaterial(const Attributes& source, const Wearer& wearer);
  /// A mesh in one of the file's materials, or a copy of it if that needs one.
  ModelData::Part dress(std::size_t mesh, const Attributes& material, bool showsDiffuse = false,
                        bool isInsideOut = false);

  /// To the one clip that moves the whole scene.
  void addChannel(ModelData::Channel channel);

  /// Whether any material lets fog cover it.
  [[nodiscard]] bool usesFog() const { return usesFog_; }
  ModelData finish();

  LoadContext& context;
  TextureTable textures;
  ModelData model;

 private:
  std::vector<glm::dmat4x3> worlds_;
  std::map<std::string, std::size_t> materials_;
  std::map<std::pair<std::size_t, MeshFit>, std::size_t> fittedMeshes_;
  std::vector<ModelData::Channel> channels_;
  bool usesFog_ = false;
};

/// `vector` as floats, or `fallback` if it is too large to compute with.
glm::vec3 narrow(const glm::dvec3& vector, const glm::vec3& fallback = glm::vec3(0.0f));

}  // namespace marsh::irrlicht
