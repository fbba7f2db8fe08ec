#include "assets/gltf/textures.h"

#include "assets/gltf/document.h"
#include "assets/gltf/stored_values.h"
#include "core/fail.h"
#include "io/uri.h"

namespace marsh::gltf {
namespace {

Wrap toWrap(int code) {
  if (code == TINYGLTF_TEXTURE_WRAP_CLAMP_TO_EDGE) return Wrap::Clamp;
  return code == TINYGLTF_TEXTURE_WRAP_MIRRORED_REPEAT ? Wrap::Mirror : Wrap::Repeat;
}

Filter toFilter(int code) {
  const bool isNearest = code == TINYGLTF_TEXTURE_FILTER_NEAREST ||
                         code == TINYGLTF_TEXTURE_FILTER_NEAREST_MIPMAP_NEAREST ||
                         code == TINYGLTF_TEXTURE_FILTER_NEAREST_MIPMAP_LINEAR;
  return isNearest ? Filter::Nearest : Filter::Linear;
}

Sampler toSampler(const tinygltf::Sampler& source) {
  Sampler sampler{.wrapU = toWrap(source.wrapS), .wrapV = toWrap(source.wrapT)};
  sampler.magFilter = toFilter(source.magFilter);
  sampler.minFilter = toFilter(source.minFilter);
  const auto isAnyOf = [&](auto... codes) { return ((source.minFilter == codes) || ...); };
  if (isAnyOf(TINYGLTF_TEXTURE_FILTER_NEAREST, TINYGLTF_TEXTURE_FILTER_LINEAR)) sampler.mipFilter = MipFilter::None;
  if (isAnyOf(TINYGLTF_TEXTURE_FILTER_NEAREST_MIPMAP_NEAREST, TINYGLTF_TEXTURE_FILTER_LINEAR_MIPMAP_NEAREST)) {
    sampler.mipFilter = MipFilter::Nearest;
  }
  readStored(getStored(source), sampler);
  return sampler;
}

bool isFile(const ImageEntry& image) {
  return !image.bufferView && image.uri && !isDataUri(*image.uri);
}

}  // namespace

ModelData::Map TextureReader::addMap(int texture, Color placeholder) {
  const tinygltf::Texture& source = document_.model.textures[texture];
  if (source.source < 0) document_.context.warn(fmt::format("textures[{}] has no image, and is left plain", texture));
  const std::optional<std::size_t> found = source.source < 0 ? std::nullopt : addImage(source.source);
  return {.texture = found ? *found : table_.addPlaceholder(getName(source.source), placeholder),
          .sampler = source.sampler < 0 ? Sampler() : toSampler(document_.model.samplers[source.sampler])};
}

std::optional<std::size_t> TextureReader::addImage(int image) {
  const auto [known, isNew] = byImage_.try_emplace(image);
  if (!isNew) return known->second;

  const ImageEntry& entry = document_.images[image];
  std::string description =
      isFile(entry) ? fmt::format("the image \"{}\"", *entry.uri) : fmt::format("images[{}]", image);
  if (!entry.bufferView && !entry.uri) fail("{} has no uri and no bufferView", description);
  std::optional<ByteSpan> bytes;
  try {
    bytes = entry.bufferView ? document_.views[*entry.bufferView]
                             : document_.context.readReference(*entry.uri, ReferenceKind::Image);
  } catch (const Error& error) {
    fail("{}: {}", description, error.what());
  }
  if (!bytes) {
    document_.context.warn(fmt::format("{} was not found, and is left plain", description));
    return {};
  }

  return known->second = table_.addBytes(getName(image), *bytes, std::move(description));
}

std::string TextureReader::getName(int image) const {
  if (image < 0) return {};
  const ImageEntry& entry = document_.images[image];
  return entry.name.empty() && isFile(entry) ? *entry.uri : entry.name;
}

}  // namespace marsh::gltf
