#pragma once

#include <marshlight/core/logger.h>

#include <condition_variable>
#include <deque>
#include <thread>
#include <utility>

#include "core/job_pool.h"
#include "scene/assets/asset_store.h"

namespace marsh {

/// One load in the background.
struct LoadJob {
  std::string path;
  bool isModel = false;
  std::vector<ModelFormat> formats;
  LoadProgress progress;

  // The loading thread writes these, and then calls `finish`.
  std::shared_ptr<const Blueprint> blueprint;
  Ref<Texture> texture;
  std::string error;
  /// They wait for the scene's thread, since a program's log sink need not be ready for others.
  std::vector<std::pair<LogLevel, std::string>> messages;

  void finish();
  void wait();
  [[nodiscard]] bool isDone() const { return isDone_; }

 private:
  // GCC 12's std::atomic::wait can miss its notification.
  std::mutex mutex_;
  std::condition_variable finished_;
  std::atomic<bool> isDone_ = false;
};

/// Runs loads in order, on a thread that starts with the first.
class LoadQueue {
 public:
  /// `threads` is the device's count, of which one is left for drawing.
  LoadQueue(AssetStore& store, int threads);
  LoadQueue(const LoadQueue&) = delete;
  LoadQueue& operator=(const LoadQueue&) = delete;
  /// Cancels the jobs that are left, and waits for them to end.
  ~LoadQueue();

  void push(std::shared_ptr<LoadJob> job);

 private:
  void serve();
  void run(LoadJob& job);

  AssetStore& store_;
  /// The device's own pool would leave a frame with one thread while it was busy here.
  JobPool jobs_;
  std::mutex mutex_;
  std::condition_variable changed_;
  /// The first is the one that runs.
  std::deque<std::shared_ptr<LoadJob>> queue_;
  bool isStopping_ = false;
  std::thread thread_;
};

}  // namespace marsh
