#pragma once

#include <map>
#include <set>

#include "assets/obj/material_library.h"
#include "assets/texture_table.h"

namespace marsh::obj {

/// Reads a model's MTL files, and converts the materials that it uses.
class MaterialTable {
 public:
  MaterialTable(LoadContext& context, std::string_view modelText);

  /// `names` is the rest of an `mtllib` line.
  void addLibraries(const std::string& names);
  /// An index for `use`, or nothing if no library defines the material. Call it after all `addLibraries`.
  std::optional<std::size_t> find(std::string_view name);
  /// The index that the material will have in the model.
  std::size_t use(std::size_t found);
  /// After `use`: whether the image of its base colour was found.
  [[nodiscard]] bool hasColorImage(std::size_t found) const { return definitions_[found].hasColorImage; }
  /// Gives a model that has none its materials and textures.
  void finish(ModelData& model);

 private:
  struct Definition {
    MaterialStatements statements;
    /// Of its library, as the model names it, with the last slash.
    std::string folder;
    std::optional<std::size_t> used{};
    bool hasColorImage = false;
    /// Whether a later library defines its name too.
    bool hasRival = false;
  };

  struct FoundMap {
    std::optional<ModelData::Map> map{};
    bool isPlaceholder = false;
  };

  bool tryAddLibrary(std::string_view reference);
  bool tryAddOwnLibrary();
  FoundMap addMap(const Definition& definition, MapKind kind, std::optional<Color> placeholder = {});

  LoadContext& context_;
  Exporter exporter_;
  TextureTable textures_;
  std::set<std::string> libraryNames_;
  std::set<const std::uint8_t*> libraries_;
  bool lacksLibrary_ = false;
  bool hasTriedOwnLibrary_ = false;
  bool hasWarnedOfName_ = false;
  bool hasWarnedOfRival_ = false;
  std::vector<Definition> definitions_;
  std::map<std::string, std::size_t, std::less<>> byName_;
  std::vector<ModelData::Material> materials_;
  std::vector<SeparateMaps> separateMaps_;
};

}  // namespace marsh::obj
