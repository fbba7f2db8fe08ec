#pragma once

#include <marshlight/video/texture.h>

#include <map>
#include <memory>
#include <mutex>
#include <string>

#include "assets/model_loader.h"

namespace marsh {

struct Blueprint;

/// The models and textures that are loaded, by path. Any thread may use any call but `forgetIfEdited`.
class AssetStore {
 public:
  explicit AssetStore(const FileSystem& files) : files_(files) {}

  std::shared_ptr<const Blueprint> getModel(const std::string& path, JobPool& jobs, Logger& logger,
                                            LoadOptions options);
  Ref<Texture> getTexture(const std::string& path);

  /// A model whose meshes were updated no longer shows its file. For the thread that updates them.
  void forgetIfEdited(const std::string& path);
  /// Drops the textures that nothing else holds, oldest first, until they take at most `spareBytes`.
  void trimTextures(std::size_t spareBytes);
  /// The same, if much was loaded since the last time, so that loading many textures does not walk them all each time.
  void trimTexturesIfGrown(std::size_t spareBytes);
  [[nodiscard]] std::size_t getTextureCount();
  void clear();

 private:
  struct ModelEntry {
    std::weak_ptr<const Blueprint> blueprint{};
    std::shared_ptr<const FileRecord> record{};
    /// How many of the user's formats its load knew. One that waited in the queue may lack the latest.
    std::size_t formatCount = 0;
  };

  struct TextureEntry {
    Ref<Texture> texture{};
    std::shared_ptr<const FileRecord> record{};
    std::uint64_t lastUse = 0;
  };

  const FileSystem& files_;
  std::mutex mutex_;
  std::map<std::string, ModelEntry> models_;
  std::map<std::string, TextureEntry> textures_;
  std::uint64_t uses_ = 0;
  std::atomic<std::size_t> bytesSinceTrim_ = 0;
  /// A load that began before `clear` must not be stored after it.
  std::uint64_t generation_ = 0;
  /// The entries of dead models are removed whenever their number has doubled.
  std::size_t sweepAt_ = 16;
};

}  // namespace marsh
