#pragma once

#include <deque>

#include "assets/finite.h"
#include "assets/glb_writer/mesh_writer.h"

namespace marsh::glb {

/// Writes billboards, terrains, water and particle systems, and the meshes that other viewers show in their place.
class SpecialWriter {
 public:
  SpecialWriter(const ModelData& model, GlbFile& file, MaterialWriter& materials, MeshWriter& meshes)
      : model_(model), file_(file), materials_(materials), meshes_(meshes) {}

  /// Sets `special` in a node's own extension.
  void describe(const SpecialNode& special, JsonObject& own);
  /// The index of a mesh that looks much like it, if there is one.
  std::optional<std::size_t> addStandIn(const SpecialNode& special);

 private:
  JsonObject describeParticles(SpecialNode::ParticleSystem system);
  std::optional<MaterialWriter::Entry> addMaterial(std::optional<std::size_t> material);
  JsonObject nameMaterial(std::optional<std::size_t> material);

  const ModelData& model_;
  GlbFile& file_;
  MaterialWriter& materials_;
  MeshWriter& meshes_;
  std::deque<MeshData> standIns_;
};

/// An image of floats, as the own extension holds it.
template <class T>
JsonObject describeGrid(GlbFile& file, Size size, const std::vector<T>& values, std::string_view kind) {
  if (size.isEmpty() || size.getArea() != values.size()) {
    fail("{} has {} values for a size of {}x{}", kind, values.size(), size.width, size.height);
  }
  if (!areFinite(values)) fail("{} has a value that is not finite", kind);
  return JsonObject().setFields(size).set("values", file.addAccessor(values));
}

}  // namespace marsh::glb
