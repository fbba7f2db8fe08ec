#include "scene/model/clip_player.h"

#include <algorithm>
#include <cmath>

#include "scene/model/model_tree.h"

namespace marsh {
namespace {

/// Steps are floats, so those that should add up to a clip's length may fall short by this share of it.
constexpr double kStepRounding = 1e-6;

}  // namespace

void ClipPlayer::Layer::setTime(double seconds) {
  if (isEndless() && std::isfinite(seconds)) {
    time = seconds;
    return;
  }
  const double duration = getDuration();
  if (!loops || duration == 0.0) {
    time = std::clamp(seconds, 0.0, duration);
    return;
  }
  // A lap begins at 0, or backwards at the duration.
  time = std::fmod(seconds, duration);
  if (time < 0.0 || (time == 0.0 && speed < 0.0f)) time += duration;
}

void ClipPlayer::play(std::optional<std::size_t> clip, PlayOptions options) {
  layers_.reserve(kMaxLayers);
  movedSlots_.reserve(clips_.slots.size());
  isMoved_.resize(clips_.slots.size());
  for (std::vector<float>* pose : {&basePose_, &layerPose_, &pose_}) pose->resize(clips_.restPose.size());

  if (options.fade == 0.0f || layers_.size() == kMaxLayers) layers_.clear();
  const std::size_t knownSlots = layers_.empty() ? 0 : movedSlots_.size();
  Layer layer{.clip = clip ? &clips_.clips[*clip] : nullptr,
              .loops = options.loop,
              .speed = options.speed,
              .fade = options.fade};
  if (layer.clip) claimSlots(*layer.clip);
  if (options.fade > 0.0f) {
    for (const std::size_t slot : std::span(movedSlots_).subspan(knownSlots)) tree_.read(clips_.slots[slot], basePose_);
  }
  layer.slotCount = movedSlots_.size();
  layer.setTime(options.startTime.value_or(options.speed < 0.0f ? layer.getDuration() : 0.0));
  layers_.push_back(layer);
  playing_ = clip;
  showPose();
  onEnd_ = options.onEnd ? std::make_shared<const std::function<void()>>(std::move(options.onEnd)) : nullptr;
}

void ClipPlayer::stop() {
  layers_.clear();
  playing_.reset();
  onEnd_ = nullptr;
}

void ClipPlayer::reset() {
  releaseSlots();
  time_ = 0.0;
  stop();
}

void ClipPlayer::setSpeed(float speed) {
  if (playing_) layers_.back().speed = speed;
}

ClipPlayer::Callback ClipPlayer::advance(double& seconds, bool stopsAtLaps) {
  Layer& last = layers_.back();
  const double duration = last.getDuration();
  const double pace = std::abs(last.speed);
  const double remaining = last.speed > 0.0f ? duration - last.time : last.time;
  const bool hasEnd =
      playing_ && pace > 0.0 && !last.isEndless() && (!last.loops || (stopsAtLaps && onEnd_ && duration > 0.0));
  const bool ends = hasEnd && remaining <= seconds * pace + duration * kStepRounding;
  const double step = ends ? std::min(seconds, remaining / pace) : seconds;
  seconds -= step;
  for (Layer& layer : layers_) {
    layer.age += step;
    if (layer.speed != 0.0f) layer.setTime(layer.time + step * layer.speed);
  }

  Callback due;
  if (ends) {
    last.setTime(last.speed > 0.0f ? duration : 0.0);
    due = onEnd_;
  }
  if (ends && !last.loops) {
    playing_.reset();
    onEnd_ = nullptr;
  }
  showPose();
  return due;
}

void ClipPlayer::claimSlots(const Clip& clip) {
  for (const std::size_t slot : clip.slots) {
    if (!isMoved_[slot]) movedSlots_.push_back(slot);
    isMoved_[slot] = 1;
  }
}

void ClipPlayer::releaseSlots() {
  for (const std::size_t slot : movedSlots_) isMoved_[slot] = 0;
  movedSlots_.clear();
}

void ClipPlayer::blendLayers() {
  pose_ = basePose_;
  for (const Layer& layer : layers_) {
    layerPose_ = clips_.restPose;
    if (layer.clip) layer.clip->sample(layer.time, layerPose_);
    const float weight = layer.getWeight();
    for (const std::size_t index : std::span(movedSlots_).first(layer.slotCount)) {
      const PoseSlot& slot = clips_.slots[index];
      float* const value = &pose_[slot.offset];
      if (weight == 1.0f) {
        std::copy_n(&layerPose_[slot.offset], slot.width, value);
      } else {
        mixSlot(slot, value, &layerPose_[slot.offset], weight, value);
      }
    }
  }
}

void ClipPlayer::showPose() {
  auto firstSeen = layers_.end() - 1;
  while (firstSeen != layers_.begin() && firstSeen->getWeight() < 1.0f) --firstSeen;
  layers_.erase(layers_.begin(), firstSeen);

  Layer& last = layers_.back();
  if (last.clip) time_ = last.time;
  const bool isAlone = last.getWeight() == 1.0f;
  const bool movesAll = isAlone && last.clip && last.clip->slots.size() == movedSlots_.size();
  if (movesAll) {
    last.clip->sample(last.time, pose_);
  } else {
    blendLayers();
  }
  for (const std::size_t slot : movedSlots_) tree_.write(clips_.slots[slot], pose_);

  // What only earlier clips moved is now at rest, and free to be posed by hand.
  if (isAlone && !movesAll) {
    releaseSlots();
    if (last.clip) claimSlots(*last.clip);
    last.slotCount = movedSlots_.size();
  }
  if (isAlone && !playing_) layers_.clear();
}

}  // namespace marsh
