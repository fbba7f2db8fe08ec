#include "scene/assets/load_queue.h"

#include <algorithm>

#include "core/fail.h"

namespace marsh {

void LoadJob::finish() {
  const std::scoped_lock lock(mutex_);
  isDone_ = true;
  finished_.notify_all();
}

void LoadJob::wait() {
  std::unique_lock lock(mutex_);
  finished_.wait(lock, [this] { return isDone(); });
}

LoadQueue::LoadQueue(AssetStore& store, int threads) : store_(store), jobs_(std::max(1, threads - 1)) {}

LoadQueue::~LoadQueue() {
  {
    const std::scoped_lock lock(mutex_);
    isStopping_ = true;
    for (const std::shared_ptr<LoadJob>& job : queue_) job->progress.cancel();
  }
  changed_.notify_one();
  if (thread_.joinable()) thread_.join();
}

void LoadQueue::push(std::shared_ptr<LoadJob> job) {
  if (!thread_.joinable()) thread_ = std::thread([this] { serve(); });
  const std::scoped_lock lock(mutex_);
  queue_.push_back(std::move(job));
  changed_.notify_one();
}

void LoadQueue::serve() {
  std::unique_lock lock(mutex_);
  for (;;) {
    changed_.wait(lock, [this] { return isStopping_ || !queue_.empty(); });
    if (queue_.empty()) return;
    const std::shared_ptr<LoadJob> job = queue_.front();
    lock.unlock();
    run(*job);
    job->finish();
    lock.lock();
    queue_.pop_front();
  }
}

void LoadQueue::run(LoadJob& job) try {
  if (job.progress.isCancelled()) fail("{}: the load was cancelled", job.path);
  if (job.isModel) {
    Logger logger(LogLevel::Debug,
                  [&job](LogLevel level, std::string_view message) { job.messages.emplace_back(level, message); });
    job.blueprint = store_.getModel(job.path, jobs_, logger, {.userFormats = job.formats, .progress = &job.progress});
  } else {
    job.texture = store_.getTexture(job.path);
  }
} catch (const Error& error) {
  job.error = error.what();
} catch (const std::exception& error) {
  // A user's format may throw anything, and nothing else on this thread could catch it.
  job.error = fmt::format("{}: {}", job.path, error.what());
} catch (...) {
  job.error = fmt::format("{}: its loader threw something that is not an exception", job.path);
}

}  // namespace marsh
