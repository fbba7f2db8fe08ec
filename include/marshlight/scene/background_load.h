#pragma once

#include <marshlight/scene/model_node.h>

#include <functional>
#include <memory>
#include <string>

namespace marsh {

class BackgroundLoad;
struct LoadJob;

/// Called from `SceneManager::advance`, and so from `Device::run`, once a load has succeeded or failed.
using LoadCallback = std::function<void(BackgroundLoad& load)>;

/// A model or texture that another thread is loading. It goes on if you drop this. Use it from the scene's thread.
class BackgroundLoad : public RefCounted {
 public:
  ~BackgroundLoad() override;

  [[nodiscard]] const std::string& getPath() const;
  /// From 0 to 1. It never goes back, and is 1 once the load is done.
  [[nodiscard]] double getProgress() const;
  /// Whether the load has succeeded or failed, so that the calls below do not wait.
  [[nodiscard]] bool isDone() const;
  /// Ends the load soon, with an error unless it is done already. Its callback is not called, and nothing is added to
  /// the scene.
  void cancel();

  /// Waits. Empty if the load succeeded, or else the file and the cause.
  std::string getError();
  /// Waits, and returns the same model each time. Throws `Error` if the load failed or is of a texture.
  Ref<ModelNode> getModel();
  /// Waits. Throws `Error` if the load failed or is of a model.
  Ref<Texture> getTexture();

 private:
  friend class AssetCache;

  BackgroundLoad(std::shared_ptr<LoadJob> job, LoadCallback onDone);

  void requireSuccess();

  std::shared_ptr<LoadJob> job_;
  LoadCallback onDone_;
  Ref<ModelNode> model_;
  bool joinsScene_ = false;
  /// How many of the model's parts the driver has been given.
  std::size_t uploaded_ = 0;
};

}  // namespace marsh
