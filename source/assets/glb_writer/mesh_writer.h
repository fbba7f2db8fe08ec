#pragma once

#include <map>

#include "assets/glb_writer/material_writer.h"

namespace marsh::glb {

/// Writes meshes, with their data brought within glTF's rules in ways that do not change the picture.
class MeshWriter {
 public:
  struct Part {
    /// It has positions, and must live until the file is finished.
    const MeshData* mesh = nullptr;
    std::optional<MaterialWriter::Entry> material{};
  };

  explicit MeshWriter(GlbFile& file) : file_(file) {}

  /// A glTF mesh in which every part has `targetCount` morph targets, and with `jointCount` above 0 has joints.
  std::size_t add(std::span<const Part> parts, std::size_t targetCount = 0, std::size_t jointCount = 0);
  void finish(JsonObject& root) const;

 private:
  /// What all the primitives of one `MeshData` share.
  struct Geometry {
    JsonObject attributes{};
    std::array<std::optional<std::size_t>, 2> texCoords{};
    std::optional<std::size_t> indices{};
    std::vector<JsonObject> targets{};
    /// For the engine, in place of those that had to be changed in a way that shows.
    JsonObject trueAttributes{};
    JsonList customAttributes{};
    /// These are made at the first use with a skin.
    std::optional<std::size_t> joints{};
    std::size_t weights = 0;
    std::size_t jointsNeeded = 0;
  };

  JsonObject describePrimitive(const Part& part, std::size_t targetCount, std::size_t jointCount);
  Geometry addGeometry(const MeshData& mesh);
  void addDirections(const MeshData& mesh, Geometry& geometry);
  void addColors(const MeshData& mesh, Geometry& geometry);
  void addCustomAttributes(const MeshData& mesh, Geometry& geometry);
  void addJoints(const MeshData& mesh, Geometry& geometry);
  /// `values` themselves, or with a warning a copy that has 0 for each number that is not finite.
  template <class T>
  const std::vector<T>& makeFinite(const std::vector<T>& values, std::string_view kind);

  GlbFile& file_;
  JsonList meshes_;
  std::map<const MeshData*, Geometry> geometries_;
};

}  // namespace marsh::glb
