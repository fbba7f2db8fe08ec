#include <marshlight/scene/asset_cache.h>
#include <marshlight/video/video_driver.h>

#include <algorithm>
#include <chrono>

#include "core/fail.h"
#include "scene/assets/load_queue.h"
#include "scene/model/blueprint.h"

namespace marsh {
namespace {

/// How long a frame may spend on handing new meshes and textures to the driver.
constexpr std::chrono::milliseconds kUploadTime(4);

}  // namespace

BackgroundLoad::BackgroundLoad(std::shared_ptr<LoadJob> job, LoadCallback onDone)
    : job_(std::move(job)), onDone_(std::move(onDone)) {}

BackgroundLoad::~BackgroundLoad() = default;

const std::string& BackgroundLoad::getPath() const {
  return job_->path;
}

double BackgroundLoad::getProgress() const {
  return isDone() ? 1.0 : job_->progress.getShare();
}

bool BackgroundLoad::isDone() const {
  return job_->isDone();
}

void BackgroundLoad::cancel() {
  job_->progress.cancel();
}

std::string BackgroundLoad::getError() {
  job_->wait();
  if (const std::shared_ptr<const Blueprint> blueprint = std::exchange(job_->blueprint, nullptr)) {
    try {
      model_ = ModelNode::instantiate(blueprint, job_->path);
    } catch (const Error& error) {
      job_->error = error.what();
    }
  }
  return job_->error;
}

void BackgroundLoad::requireSuccess() {
  if (const std::string error = getError(); !error.empty()) throw Error(error);
}

Ref<ModelNode> BackgroundLoad::getModel() {
  if (!job_->isModel) fail("BackgroundLoad::getModel: {} is being loaded as a texture", getPath());
  requireSuccess();
  return model_;
}

Ref<Texture> BackgroundLoad::getTexture() {
  if (job_->isModel) fail("BackgroundLoad::getTexture: {} is being loaded as a model", getPath());
  requireSuccess();
  return job_->texture;
}

struct AssetCache::State {
  VideoDriver& driver;
  JobPool& jobs;
  Logger& logger;
  AssetStore store;
  std::vector<ModelFormat> formats{};
  std::deque<Ref<BackgroundLoad>> pending{};
  std::chrono::steady_clock::time_point uploadDeadline{};
  LoadQueue queue{store, jobs.getThreadCount()};
};

AssetCache::AssetCache(VideoDriver& driver, FileSystem& files, JobPool& jobs, Logger& logger)
    : state_(new State{driver, jobs, logger, AssetStore(files)}) {}

AssetCache::~AssetCache() {
  // A callback may hold its own load.
  for (const Ref<BackgroundLoad>& load : state_->pending) load->onDone_ = {};
}

Ref<ModelNode> AssetCache::loadModel(std::string_view path) {
  const std::string key(path);
  state_->store.forgetIfEdited(key);
  return ModelNode::instantiate(
      state_->store.getModel(key, state_->jobs, state_->logger, {.userFormats = state_->formats}), key);
}

Ref<Texture> AssetCache::loadTexture(std::string_view path) {
  Ref<Texture> texture = state_->store.getTexture(std::string(path));
  state_->store.trimTexturesIfGrown(kSpareTextureBytes);
  return texture;
}

Ref<BackgroundLoad> AssetCache::loadModelInBackground(std::string_view path, LoadCallback onDone) {
  return start(path, true, std::move(onDone));
}

Ref<BackgroundLoad> AssetCache::loadTextureInBackground(std::string_view path, LoadCallback onDone) {
  return start(path, false, std::move(onDone));
}

std::size_t AssetCache::getPendingCount() const {
  return state_->pending.size();
}

void AssetCache::addModelFormat(ModelFormat format) {
  if (!format.load) fail("AssetCache::addModelFormat: the format has no load function");
  if (format.extensions.empty() && !format.recognizes) {
    fail("AssetCache::addModelFormat: the format needs an extension or a recognizes function");
  }
  for (std::string& extension : format.extensions) {
    if (extension.starts_with('.')) extension.erase(0, 1);
  }
  state_->formats.push_back(std::move(format));
  clear();
}

std::size_t AssetCache::getTextureCount() const {
  return state_->store.getTextureCount();
}

void AssetCache::clear() {
  state_->store.clear();
}

Ref<BackgroundLoad> AssetCache::start(std::string_view path, bool isModel, LoadCallback onDone) {
  const auto job = std::make_shared<LoadJob>();
  job->path = path;
  job->isModel = isModel;
  job->formats = state_->formats;
  state_->store.forgetIfEdited(job->path);
  state_->queue.push(job);
  return state_->pending.emplace_back(new BackgroundLoad(job, std::move(onDone)));
}

Ref<BackgroundLoad> AssetCache::startAdding(std::string_view path, LoadCallback onDone) {
  Ref<BackgroundLoad> load = start(path, true, std::move(onDone));
  load->joinsScene_ = true;
  return load;
}

void AssetCache::cancelAdding() {
  for (const Ref<BackgroundLoad>& load : state_->pending) {
    if (load->joinsScene_) load->cancel();
  }
}

void AssetCache::deliver(Node& root, bool waits) {
  state_->store.trimTextures(kSpareTextureBytes);
  state_->uploadDeadline = std::chrono::steady_clock::now() + kUploadTime;
  // Loads that a callback starts wait for a later frame, so that one that retries cannot hang this.
  for (std::size_t left = state_->pending.size(); left > 0 && !state_->pending.empty(); --left) {
    const Ref<BackgroundLoad> load = state_->pending.front();
    const bool isCancelled = load->job_->progress.isCancelled();
    if (!isCancelled && !waits && (!load->isDone() || !uploadSome(*load))) return;
    state_->pending.pop_front();
    const LoadCallback onDone = std::exchange(load->onDone_, {});
    if (isCancelled) continue;

    const std::string error = load->getError();
    for (const auto& [level, message] : load->job_->messages) state_->logger.log(level, message);
    if (load->model_ && load->joinsScene_) root.addChild(load->model_);
    if (onDone) {
      onDone(*load);
    } else if (!error.empty()) {
      state_->logger.log(LogLevel::Error, error);
    }
    if (!waits && std::chrono::steady_clock::now() > state_->uploadDeadline) return;
  }
}

// Otherwise the first frame that shows a large model would do all of this, and stall.
bool AssetCache::uploadSome(BackgroundLoad& load) {
  if (!load.getError().empty() || !load.model_) return true;
  const Blueprint& blueprint = load.model_->getBlueprint();
  while (load.uploaded_ < blueprint.parts.size()) {
    const ModelData::Part& part = blueprint.parts[load.uploaded_++];
    state_->driver.upload(*blueprint.meshes[part.mesh], *load.model_->getMaterials()[part.material]);
    if (std::chrono::steady_clock::now() > state_->uploadDeadline) break;
  }
  return load.uploaded_ == blueprint.parts.size();
}

}  // namespace marsh
