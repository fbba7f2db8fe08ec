#pragma once

#include <marshlight/video/material.h>
#include <marshlight/video/mesh.h>

#include <memory>
#include <vector>

#include "video/backend.h"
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

  /// `mesh` is not empty.
  GeometryHandle getGeometry(const Mesh& mesh);
  /// `map` has a texture. `format` is Srgb8 or Unorm8.
  TextureBinding getBinding(const TextureMap& map, TextureFormat format);
  TextureHandle getTarget(const Texture& target);
  TextureBinding getEnvironment();
  TextureBinding getSpecularAlbedo();

  /// Frees what is no longer wanted. No draw may be waiting for the backend.
  void collect();

 private:
  TextureHandle upload(const Image& image, TextureFormat format, bool mipmapped);
  TextureBinding getTable(TextureHandle& handle, Size size, std::span<const char16_t> words);

  Backend& backend_;
  JobPool& jobs_;
  std::shared_ptr<ReleaseQueue> released_ = std::make_shared<ReleaseQueue>();
  std::vector<ResourceCopy> collected_;
  TextureHandle environment_;
  TextureHandle specularAlbedo_;
};

}  // namespace marsh
