#include "scene/assets/asset_store.h"

#include <marshlight/assets/image_io.h>

#include <algorithm>
#include <new>

#include "core/fail.h"
#include "io/file_record.h"
#include "scene/model/blueprint.h"

namespace marsh {
namespace {

/// The entry counts too, so that tiny textures cannot pile up.
std::size_t getKeptBytes(const Texture& texture) {
  return texture.getImage().getPixels().size_bytes() + (16 << 10);
}

}  // namespace

std::shared_ptr<const Blueprint> AssetStore::getModel(const std::string& path, JobPool& jobs, Logger& logger,
                                                      LoadOptions options) {
  std::unique_lock lock(mutex_);
  const auto found = models_.find(path);
  const ModelEntry known = found != models_.end() ? found->second : ModelEntry();
  const std::uint64_t generation = generation_;
  lock.unlock();
  std::shared_ptr<const Blueprint> blueprint = known.blueprint.lock();
  const std::size_t formatCount = options.userFormats.size();
  if (blueprint && known.formatCount == formatCount && known.record->isCurrent(files_)) return blueprint;

  options.record = std::make_shared<FileRecord>(files_, path);
  ModelData data = loadModelData(files_, path, jobs, logger, options);
  try {
    blueprint = std::make_shared<const Blueprint>(std::move(data));
  } catch (const Error& error) {
    fail("{}: {}", path, error.what());
  }

  lock.lock();
  // Another thread may have loaded it meanwhile.
  if (const auto rival = models_.find(path); rival != models_.end() && rival->second.formatCount == formatCount) {
    std::shared_ptr<const Blueprint> shared = rival->second.blueprint.lock();
    if (shared && rival->second.record != known.record && rival->second.record->isCurrent(files_)) return shared;
  }
  if (generation == generation_) models_[path] = {blueprint, options.record, formatCount};
  if (models_.size() >= sweepAt_) {
    std::erase_if(models_, [](const auto& entry) { return entry.second.blueprint.expired(); });
    sweepAt_ = 2 * models_.size() + 16;
  }
  return blueprint;
}

Ref<Texture> AssetStore::getTexture(const std::string& path) try {
  std::unique_lock lock(mutex_);
  TextureEntry entry;
  if (const auto found = textures_.find(path); found != textures_.end()) entry = found->second;
  const std::uint64_t generation = generation_;
  lock.unlock();
  if (!entry.texture || !entry.record->isCurrent(files_)) {
    const auto record = std::make_shared<FileRecord>(files_, path);
    entry = {Texture::create(decodeImage(record->readFirst(files_), path)), record};
    bytesSinceTrim_ += getKeptBytes(*entry.texture);
  }

  lock.lock();
  // Another thread may have loaded it meanwhile.
  if (const auto rival = textures_.find(path); rival != textures_.end()) {
    if (rival->second.record != entry.record && rival->second.record->isCurrent(files_)) entry = rival->second;
  }
  entry.lastUse = ++uses_;
  if (generation == generation_) textures_[path] = entry;
  return entry.texture;
} catch (const std::bad_alloc&) {
  fail("{}: there is not enough memory to load it", path);
}

void AssetStore::forgetIfEdited(const std::string& path) {
  const std::scoped_lock lock(mutex_);
  const auto found = models_.find(path);
  const std::shared_ptr<const Blueprint> blueprint = found != models_.end() ? found->second.blueprint.lock() : nullptr;
  const auto isEdited = [](const Ref<Mesh>& mesh) { return mesh->getRevision() != 0; };
  if (blueprint && std::ranges::any_of(blueprint->meshes, isEdited)) models_.erase(found);
}

void AssetStore::trimTextures(std::size_t spareBytes) {
  const auto getSpareBytes = [](const TextureEntry& entry) {
    return entry.texture->getReferenceCount() > 1 ? 0 : getKeptBytes(*entry.texture);
  };
  bytesSinceTrim_ = 0;
  const std::scoped_lock lock(mutex_);
  std::size_t bytes = 0;
  for (const auto& [path, entry] : textures_) bytes += getSpareBytes(entry);
  if (bytes <= spareBytes) return;

  std::map<std::uint64_t, std::string> byAge;
  for (const auto& [path, entry] : textures_) {
    // The latest stays however large it is, since a program may ask for it in every frame.
    if (getSpareBytes(entry) > 0 && entry.lastUse != uses_) byAge[entry.lastUse] = path;
  }
  for (auto oldest = byAge.begin(); oldest != byAge.end() && bytes > spareBytes; ++oldest) {
    bytes -= std::min(bytes, getSpareBytes(textures_.extract(oldest->second).mapped()));
  }
}

void AssetStore::trimTexturesIfGrown(std::size_t spareBytes) {
  if (bytesSinceTrim_ > spareBytes / 4) trimTextures(spareBytes);
}

std::size_t AssetStore::getTextureCount() {
  const std::scoped_lock lock(mutex_);
  return textures_.size();
}

void AssetStore::clear() {
  const std::scoped_lock lock(mutex_);
  models_.clear();
  textures_.clear();
  ++generation_;
}

}  // namespace marsh
