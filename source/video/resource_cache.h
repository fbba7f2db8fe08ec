#pragma once

#include <marshlight/video/environment.h>
#include <marshlight/video/material.h>
#include <marshlight/video/mesh.h>

#include <memory>
#include <utility>
#include <vector>

#include "video/backend.h"
#include "video/environment/environment_data.h"
#include "video/mesh_upload.h"
#include "video/parameter_store.h"
#include "video/residency.h"

namespace marsh {

class JobPool;

/// Copies meshes and textures to one backend on first use, and frees the copies after the originals die.
class ResourceCache {
 public:
  ResourceCache(Backend& backend, JobPool& jobs) : backend_(backend), jobs_(jobs) {}
  ResourceCache(const ResourceCache&) = delete;
  ResourceCache& operator=(const ResourceCache&) = delete;
  ~ResourceCache() { released_->close(); }

  /// `mesh` is not empty. `edges` asks for the lines around its triangles.
  GeometryHandle getGeometry(const Mesh& mesh, bool edges = false);
  /// One triangle that covers clip space.
  GeometryHandle getScreenTriangle();
  /// `map` has a texture. `format` is Srgb8 or Unorm8.
  TextureBinding getBinding(const TextureMap& map, TextureFormat format);
  TextureHandle getTarget(const Texture& target);
  TextureBinding getSpecularAlbedo();
  TextureBinding getWhite();

  /// What these two return lasts until `collect`, even if the shader dies.
  const ShaderPrograms& getPrograms(const Shader& shader);
  std::span<const std::uint32_t> keepParameters(std::span<const std::uint32_t> words) {
    return parameters_.keep(words);
  }

  /// In these, null is the built-in studio.
  EnvironmentLighting getLighting(const Environment* environment);
  TextureBinding getEnvironment(const Environment* environment);
  /// The map to look at is the first of these.
  std::pair<EnvironmentMaps, TextureBinding> getBackdrop(const Environment* environment);

  /// The least anisotropy of trilinear maps.
  void setAnisotropy(int anisotropy) { anisotropy_ = anisotropy; }
  [[nodiscard]] int getAnisotropy() const { return anisotropy_; }

  /// Frees what is no longer wanted. No draw may be waiting for the backend.
  void collect();
  /// The same, after a frame.
  void endFrame();

 private:
  void refresh(GeometryCopy& copy, const MeshData& data, bool edges);
  TextureHandle upload(const Image& image, TextureFormat format, bool mipmapped);
  TextureBinding getTable(TextureHandle& handle, Size size, std::span<const char16_t> words);

  Backend& backend_;
  JobPool& jobs_;
  std::shared_ptr<ReleaseQueue> released_ = std::make_shared<ReleaseQueue>();
  std::vector<ResourceCopy> collected_;
  MeshPacker packer_;
  ParameterStore parameters_;
  /// A mesh that changes between two draws of a frame leaves its old geometry here until the frame ends. Then that is a
  /// spare for one frame.
  std::vector<GeometryHandle> superseded_;
  std::vector<GeometryHandle> spares_;
  std::uint64_t frame_ = 1;
  int anisotropy_ = 1;
  GeometryHandle screenTriangle_;
  TextureHandle studio_;
  TextureHandle specularAlbedo_;
  TextureHandle white_;
};

}  // namespace marsh
