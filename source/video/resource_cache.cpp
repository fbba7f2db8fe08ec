#include "video/resource_cache.h"

#include <algorithm>
#include <utility>

#include "video/baked_lighting.h"
#include "video/mipmaps.h"

namespace marsh {

GeometryHandle ResourceCache::getGeometry(const Mesh& mesh, bool edges) {
  ResourceCopy& copies = Residency::copyOf(mesh, released_);
  GeometryCopy& copy = edges ? copies.edges : copies.geometry;
  if (!copy.handle || copy.revision != mesh.getRevision()) {
    refresh(copy, mesh.getData(), edges);
    copy.revision = mesh.getRevision();
  }
  copy.frame = frame_;
  return copy.handle;
}

void ResourceCache::refresh(GeometryCopy& copy, const MeshData& data, bool edges) {
  const bool canBeUpdated = data.morphTargets.empty();
  if (!copy.handle || !copy.canBeUpdated || !canBeUpdated) {
    // A packer of its own, so that the memory for a large mesh is not kept.
    const GeometryHandle created = backend_.createGeometry(MeshPacker().pack(data, edges));
    if (copy.handle) released_->push({.geometry = copy});
    copy = {.handle = created, .canBeUpdated = canBeUpdated};
    return;
  }
  const GeometryDescription description = packer_.pack(data, edges);
  if (copy.frame == frame_ && spares_.empty()) {
    superseded_.push_back(std::exchange(copy.handle, backend_.createGeometry(description)));
    return;
  }
  if (copy.frame == frame_) {
    superseded_.push_back(std::exchange(copy.handle, spares_.back()));
    spares_.pop_back();
  }
  backend_.updateGeometry(copy.handle, description);
}

GeometryHandle ResourceCache::getScreenTriangle() {
  if (!screenTriangle_) {
    const MeshData triangle{.positions = {{-1.0f, -1.0f, 0.0f}, {-1.0f, 3.0f, 0.0f}, {3.0f, -1.0f, 0.0f}}};
    screenTriangle_ = backend_.createGeometry(MeshPacker().pack(triangle, false));
  }
  return screenTriangle_;
}

TextureBinding ResourceCache::getBinding(const TextureMap& map, TextureFormat format) {
  const Texture& texture = *map.texture;
  Sampler sampler = map.sampler;
  if (texture.isRenderTarget()) sampler.mipFilter = MipFilter::None;
  const bool trilinear = sampler.mipFilter == MipFilter::Linear && sampler.minFilter == Filter::Linear &&
                         sampler.magFilter == Filter::Linear;
  sampler.anisotropy =
      static_cast<std::uint8_t>(trilinear ? std::clamp<int>(sampler.anisotropy, anisotropy_, kMaxAnisotropy) : 1);
  if (texture.isRenderTarget()) return {getTarget(texture), sampler};

  ResourceCopy& copies = Residency::copyOf(texture, released_);
  TextureCopy& copy = format == TextureFormat::Srgb8 ? copies.color : copies.data;
  const bool mipmapped = map.sampler.mipFilter != MipFilter::None;
  if (!copy.handle || (mipmapped && !copy.mipmapped)) {
    const TextureCopy replaced = std::exchange(copy, {upload(texture.getImage(), format, mipmapped), mipmapped});
    if (replaced.handle) released_->push({.color = replaced});
  }
  return {copy.handle, sampler};
}

TextureHandle ResourceCache::getTarget(const Texture& target) {
  TextureHandle& handle = Residency::copyOf(target, released_).color.handle;
  if (!handle) handle = backend_.createTarget(target.getSize(), target.getMsaa(), TargetFormat::Color);
  return handle;
}

EnvironmentLighting ResourceCache::getLighting(const Environment* environment) {
  if (environment) return EnvironmentData::getLighting(*environment, jobs_);
  return {{kEnvironmentSize, kBakedLighting.environment, kBakedLighting.environmentScale}, kBakedLighting.irradiance};
}

TextureBinding ResourceCache::getEnvironment(const Environment* environment) {
  if (!environment) return getTable(studio_, kEnvironmentSize, kBakedLighting.environment);
  const EnvironmentMaps& maps = EnvironmentData::getLighting(*environment, jobs_).maps;
  return getTable(Residency::copyOf(*environment, released_).data.handle, maps.size, maps.texels);
}

std::pair<EnvironmentMaps, TextureBinding> ResourceCache::getBackdrop(const Environment* environment) {
  if (!environment) return {getLighting(nullptr).maps, getEnvironment(nullptr)};
  const EnvironmentMaps& maps = EnvironmentData::getBackdrop(*environment, jobs_);
  return {maps, getTable(Residency::copyOf(*environment, released_).color.handle, maps.size, maps.texels)};
}

TextureBinding ResourceCache::getSpecularAlbedo() {
  return getTable(specularAlbedo_, kSpecularAlbedoSize, kBakedLighting.specularAlbedo);
}

TextureBinding ResourceCache::getWhite() {
  constexpr std::array<char16_t, 4> kTexel{0xffff, 0xffff, 0xffff, 0xffff};
  return getTable(white_, {1, 1}, kTexel);
}

const ShaderPrograms& ResourceCache::getPrograms(const Shader& shader) {
  // Those that were compiled ahead have no owner, and last for ever.
  if (shader.programs_.use_count() > 0) Residency::copyOf(shader, released_).programs = shader.programs_;
  return *shader.programs_;
}

void ResourceCache::collect() {
  parameters_.clear();
  released_->takeAll(collected_);
  for (const ResourceCopy& copy : collected_) {
    if (copy.geometry.handle) backend_.destroyGeometry(copy.geometry.handle);
    if (copy.edges.handle) backend_.destroyGeometry(copy.edges.handle);
    if (copy.color.handle) backend_.destroyTexture(copy.color.handle);
    if (copy.data.handle) backend_.destroyTexture(copy.data.handle);
    if (copy.programs) {
      backend_.forgetProgram(copy.programs->color);
      backend_.forgetProgram(copy.programs->facts);
    }
  }
  collected_.clear();
}

void ResourceCache::endFrame() {
  collect();
  for (; !spares_.empty(); spares_.pop_back()) backend_.destroyGeometry(spares_.back());
  spares_.swap(superseded_);
  ++frame_;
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
