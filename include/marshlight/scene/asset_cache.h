#pragma once

#include <marshlight/scene/background_load.h>

#include <cstddef>
#include <memory>
#include <string_view>

namespace marsh {

class FileSystem;
class JobPool;
class Logger;
class VideoDriver;
struct ModelFormat;

/// Loads models and textures, and shares what is loaded already unless one of its files has changed since. A model
/// is kept while any instance of it lives. Use it from the scene's thread.
class AssetCache {
 public:
  /// Of textures that nothing else holds, the cache keeps this many bytes: those that were last asked for.
  static constexpr std::size_t kSpareTextureBytes = std::size_t{64} << 20;

  AssetCache(const AssetCache&) = delete;
  AssetCache& operator=(const AssetCache&) = delete;
  /// Cancels the loads that are not done.
  ~AssetCache();

  /// A new instance, in no scene. It has its own nodes and materials, and shares meshes, textures and clips.
  /// Throws `Error`, naming the file and the cause, if it cannot be loaded.
  Ref<ModelNode> loadModel(std::string_view path);
  /// Throws `Error` as `loadImage` does.
  Ref<Texture> loadTexture(std::string_view path);

  /// These two return at once. Loads run one after another. With no callback, a failure is logged as an error.
  Ref<BackgroundLoad> loadModelInBackground(std::string_view path, LoadCallback onDone = {});
  Ref<BackgroundLoad> loadTextureInBackground(std::string_view path, LoadCallback onDone = {});
  /// The background loads whose callbacks are still to come.
  [[nodiscard]] std::size_t getPendingCount() const;

  /// Adds a format for the loads that start from now on. It comes before those that are known already.
  /// Throws `Error` if it has no `load`, or no way to be chosen.
  void addModelFormat(ModelFormat format);

  /// How many textures the cache holds.
  [[nodiscard]] std::size_t getTextureCount() const;
  /// Forgets all that is loaded, so that the next load shares nothing with it.
  void clear();

 private:
  friend class SceneManager;
  struct State;

  AssetCache(VideoDriver& driver, FileSystem& files, JobPool& jobs, Logger& logger);

  Ref<BackgroundLoad> start(std::string_view path, bool isModel, LoadCallback onDone);
  Ref<BackgroundLoad> startAdding(std::string_view path, LoadCallback onDone);
  void cancelAdding();
  /// Hands over the loads that are done, or all if it `waits`. Models that are to join the scene go under `root`.
  void deliver(Node& root, bool waits);
  /// False if there is more to do in a later frame.
  bool uploadSome(BackgroundLoad& load);

  std::unique_ptr<State> state_;
};

}  // namespace marsh
