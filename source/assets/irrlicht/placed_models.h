#pragma once

#include "assets/irrlicht/scenery.h"

namespace marsh::irrlicht {

/// The mesh files of a scene. Each is loaded once, and gives the scene only the pieces that are shown.
class PlacedModels {
 public:
  explicit PlacedModels(SceneParts& parts) : parts_(parts) {}

  /// Puts the node's mesh under its holder, in the scene's materials. Unless it `plays`, it shows its first frame.
  void place(const SceneNode& node, bool plays);

 private:
  struct Source {
    std::string extension{};
    /// Its meshes and images are moved out as they are needed.
    ModelData model{};
    /// Where those, and its materials, went in the scene.
    std::map<std::size_t, std::size_t> meshes{};
    std::map<std::size_t, std::size_t> textures{};
    std::map<std::size_t, std::size_t> materials{};
    /// The file name of each texture, in lower case.
    std::vector<std::string> textureNames{};
  };
  class Wardrobe;

  /// Null if it is not found.
  Source* load(std::string_view reference);
  std::size_t takeMesh(Source& source, std::size_t mesh);
  std::size_t takeMaterial(Source& source, std::size_t material);
  std::vector<ModelData::Part> takeParts(Source& source, const ModelData::Node& original, Wardrobe& wardrobe);

  SceneParts& parts_;
  /// By the address of a file's bytes, which is the same however its name is spelled.
  std::map<const std::uint8_t*, Source> sources_;
};

}  // namespace marsh::irrlicht
