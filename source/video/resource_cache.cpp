#include "video/resource_cache.h"

#include <utility>

#include "video/baked_lighting.h"
#include "video/mesh_upload.h"
#include "video/mipmaps.h"

namespace marsh {

GeometryHandle ResourceCache::getGeometry(const Mesh& mesh) {
  GeometryHandle& geometry = Residency::copyOf(mesh, released_).geometry;
  if (!geometry) geometry = uploadMesh(backend_, mesh.getData());
  return geometry;
}

TextureBinding ResourceCache::getBinding(const TextureMap& map, TextureFormat format) {
  const Texture& texture = *map.texture;
  if (texture.isRenderTarget()) {
    TextureBinding binding{getTarget(texture), map.sampler};
    binding.sampler.mipFilter = MipFilter::None;
    return binding;
  }
  ResourceCopy& copies = Residency::copyOf(texture, released_);
  TextureCopy& copy = format == TextureFormat::Srgb8 ? copies.color : copies.data;
  const bool mipmapped = map.sampler.mipFilter != MipFilter::None;
  if (!copy.handle || (mipmapped && !copy.mipmapped)) {
    const TextureCopy replaced = std::exchange(copy, {upload(texture.getImage(), format, mipmapped), mipmapped});
    if (replaced.handle) released_->push({.color = replaced});
  }
  return {copy.handle, map.sampler};
}

TextureHandle ResourceCache::getTarget(const Texture& target) {
  TextureHandle& handle = Residency::copyOf(target, released_).color.handle;
  if (!handle) handle = backend_.createTarget(target.getSize(), target.getMsaa());
  return handle;
}

TextureBinding ResourceCache::getEnvironment() {
  return getTable(environment_, kEnvironmentSize, kBakedLighting.environment);
}

TextureBinding ResourceCache::getSpecularAlbedo() {
  return getTable(specularAlbedo_, kSpecularAlbedoSize, kBakedLighting.specularAlbedo);
}

void ResourceCache::collect() {
  released_->takeAll(collected_);
  for (const ResourceCopy& copy : collected_) {
    if (copy.geometry) backend_.destroyGeometry(copy.geometry);
    if (copy.color.handle) backend_.destroyTexture(copy.color.handle);
    if (copy.data.handle) backend_.destroyTexture(copy.data.handle);
  }
}

TextureHandle ResourceCache::upload(const Image& image, TextureFormat format, bool mipmapped) {
  MipChain chain(image);
  if (mipmapped) chain.complete(format, jobs_);
  return backend_.createTexture({format, image.getSize(), chain.getLevels()});
}

TextureBinding ResourceCache::getTable(TextureHandle& handle, Size size, std::span<const char16_t> words) {
  const std::span<const std::byte> texels = std::as_bytes(words);
  if (!handle) handle = backend_.createTexture({TextureFormat::Unorm16, size, {&texels, 1}});
  return {handle, {.mipFilter = MipFilter::None, .wrapU = Wrap::Clamp, .wrapV = Wrap::Clamp}};
}

}  // namespace marsh
