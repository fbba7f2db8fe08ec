#include "assets/irrlicht/frame_loops.h"

#include <algorithm>
#include <cmath>
#include <map>

#include "assets/animation_keys.h"

namespace marsh::irrlicht {
namespace {

using Channel = ModelData::Channel;

/// In frames a second.
constexpr double kSlowestRate = 1e-3;

/// A stretch of frames, and how it is played.
struct FrameLoop {
  FrameLoop(const Attributes& node, double lastFrame)
      : rate(node.getNumber("FramesPerSecond", 0.025f) * 1000.0),
        loops(node.getBool("Looping", true)),
        start(std::clamp<double>(node.getNumber("StartFrame", 0.0f), 0.0, lastFrame)),
        end(std::clamp<double>(node.getNumber("EndFrame", 1e9f), start, lastFrame)) {
    if (std::abs(rate) < kSlowestRate) {
      rate = 1.0;
      end = start;
    }
  }

  [[nodiscard]] double getSeconds() const { return (end - start) / std::abs(rate); }
  [[nodiscard]] float toSeconds(double frame) const {
    return static_cast<float>((rate > 0.0 ? frame - start : end - frame) / std::abs(rate));
  }

  double rate;
  bool loops;
  double start;
  double end;
};

/// The value of a key, whatever form its channel has.
std::vector<float> readKey(const Channel& channel, std::size_t key, std::size_t width) {
  if (!channel.keyTargets.empty()) {
    std::vector<float> weights(width);
    weights[channel.keyTargets[key]] = channel.values[key];
    return weights;
  }
  const bool isSpline = channel.interpolation == Channel::Interpolation::CubicSpline;
  const float* const first = channel.values.data() + (isSpline ? 3 * key + 1 : key) * width;
  return {first, first + width};
}

/// Straight between keys.
std::vector<float> sampleKeys(const Channel& channel, double seconds, std::size_t width) {
  const auto after = static_cast<std::size_t>(std::ranges::upper_bound(channel.times, static_cast<float>(seconds)) -
                                              channel.times.begin());
  std::vector<float> value = readKey(channel, after == 0 ? 0 : after - 1, width);
  if (after == 0 || after == channel.times.size() || channel.interpolation == Channel::Interpolation::Step)
    return value;
  const std::vector<float> next = readKey(channel, after, width);
  const double before = channel.times[after - 1];
  const double share = std::clamp((seconds - before) / (channel.times[after] - before), 0.0, 1.0);
  double alignment = 0.0;
  for (std::size_t i = 0; i < width; ++i) alignment += double{value[i]} * next[i];
  const double sign = channel.property == Channel::Property::Rotation && alignment < 0.0 ? -1.0 : 1.0;
  for (std::size_t i = 0; i < width; ++i) value[i] = static_cast<float>(std::lerp(value[i], sign * next[i], share));
  return value;
}

/// The keys of `source` within the loop, at the loop's times. Its time 0 is the frame `-offset`.
Channel cutChannel(const Channel& source, std::size_t width, const FrameLoop& loop, double framesPerSecond,
                   double offset, Budget& budget) {
  budget.spend((source.times.size() + 2) * (width + 1) * sizeof(float));
  std::vector<double> frames{loop.start};
  for (const float time : source.times) {
    const double frame = time * framesPerSecond - offset;
    if (frame > loop.start && frame < loop.end) frames.push_back(frame);
  }
  if (source.times.size() > 1) frames.push_back(loop.end);
  if (loop.rate < 0.0) std::ranges::reverse(frames);
  Channel channel{.property = source.property, .period = loop.loops ? loop.getSeconds() : 0.0};
  if (source.interpolation == Channel::Interpolation::Step) channel.interpolation = source.interpolation;
  for (const double frame : frames) {
    const std::vector<float> value = sampleKeys(source, (frame + offset) / framesPerSecond, width);
    channel.times.push_back(loop.toSeconds(frame));
    channel.values.insert(channel.values.end(), value.begin(), value.end());
  }
  return channel;
}

/// Irrlicht plays through the frames of Quake's models with no regard to their clips, in `steps` for each.
Channel playMorphFrames(const Attributes& node, std::size_t frameCount, double steps) {
  FrameLoop loop(node, static_cast<double>(frameCount) * steps - 1.0);
  const auto first = static_cast<std::uint32_t>(loop.start / steps);
  const auto count = static_cast<std::uint32_t>(loop.end / steps) - first + 1;
  Channel channel{.property = Channel::Property::MorphWeights, .period = loop.loops ? loop.getSeconds() : 0.0};
  // Within its last frame, a loop leads back to its first.
  const std::uint32_t keyCount = count + (loop.loops && steps > 1.0 ? 1 : 0);
  for (std::uint32_t key = 0; key < keyCount; ++key) {
    channel.times.push_back(static_cast<float>(key * steps / std::abs(loop.rate)));
    channel.keyTargets.push_back(first + (loop.rate > 0.0 ? key % count : count - 1 - key % count));
  }
  channel.values.assign(keyCount, 1.0f);
  return channel;
}

/// Adds the keys of `later` that come after all those of `channel`.
void appendLaterKeys(Channel& channel, const Channel& later) {
  if (later.interpolation != channel.interpolation || !later.keyTargets.empty() || !channel.keyTargets.empty()) return;
  const auto first = std::ranges::upper_bound(later.times, channel.times.back());
  const auto stride = std::ssize(later.values) / std::ssize(later.times);
  channel.values.insert(channel.values.end(), later.values.begin() + (first - later.times.begin()) * stride,
                        later.values.end());
  channel.times.insert(channel.times.end(), first, later.times.end());
}

/// Irrlicht puts the keys of all sets on one timeline, at their own frame numbers.
ModelData::Animation joinAnimationSets(std::vector<ModelData::Animation>& sets) {
  ModelData::Animation joined{.framesPerSecond = sets.front().framesPerSecond};
  std::map<std::pair<std::size_t, Channel::Property>, std::size_t> slots;
  for (ModelData::Animation& set : sets) {
    const bool hasRates = set.framesPerSecond >= kSlowestRate && joined.framesPerSecond >= kSlowestRate;
    const double stretch = hasRates ? set.framesPerSecond / joined.framesPerSecond : 1.0;
    // The bounds keep the result a float, whatever the rates are.
    const auto retime = [&](float time) {
      return static_cast<float>(std::fmax(std::fmin(time * stretch, 1e30), -1e30));
    };
    joined.duration = std::max(joined.duration, retime(set.duration));
    for (Channel& channel : set.channels) {
      std::ranges::transform(channel.times, channel.times.begin(), retime);
      const auto [slot, isNew] = slots.try_emplace({channel.node, channel.property}, joined.channels.size());
      if (isNew) {
        joined.channels.push_back(std::move(channel));
      } else {
        appendLaterKeys(joined.channels[slot->second], channel);
      }
    }
  }
  return joined;
}

}  // namespace

void keepOneClip(ModelData& model, std::string_view extension) {
  if (model.animations.size() < 2) return;
  if (extension == "x") model.animations.front() = joinAnimationSets(model.animations);
  model.animations.resize(1);
}

void addFrameLoop(SceneParts& parts, const Attributes& node, const ModelData& model, std::string_view extension,
                  std::size_t firstNode) {
  const auto add = [&](Channel channel, std::size_t ownNode) {
    channel.node = firstNode + ownNode;
    parts.addChannel(std::move(channel));
  };
  if (extension == "md2" || extension == "md3") {
    for (std::size_t index = 0; index < model.nodes.size(); ++index) {
      const std::size_t frameCount = model.nodes[index].morphWeights.size();
      if (frameCount > 1) add(playMorphFrames(node, frameCount, extension == "md2" ? 4.0 : 1.0), index);
    }
    return;
  }
  if (model.animations.empty()) return;
  const ModelData::Animation& clip = model.animations.front();
  double seconds = clip.duration;
  for (const Channel& channel : clip.channels) seconds = std::max<double>(seconds, channel.times.back());
  // A format that counts no frames gets Irrlicht's default, at which it keeps its own speed.
  const double framesPerSecond = clip.framesPerSecond >= kSlowestRate ? clip.framesPerSecond : 25.0;
  const double offset = extension == "ms3d" ? 1.0 : 0.0;
  const FrameLoop loop(node, std::clamp(seconds * framesPerSecond - offset, 0.0, 1e9));
  for (const Channel& channel : clip.channels) {
    const std::size_t width = getWidth(channel.property, model.nodes[channel.node]);
    add(cutChannel(channel, width, loop, framesPerSecond, offset, parts.context.geometryBudget), channel.node);
  }
}

void showFirstFrame(ModelData& model) {
  if (model.animations.empty()) return;
  for (const Channel& channel : model.animations.front().channels) {
    ModelData::Node& node = model.nodes[channel.node];
    std::vector<float> key = readKey(channel, 0, getWidth(channel.property, node));
    if (channel.property == Channel::Property::MorphWeights) {
      node.morphWeights = std::move(key);
    } else if (channel.property == Channel::Property::Rotation) {
      node.rotation = {key[3], key[0], key[1], key[2]};
    } else {
      (channel.property == Channel::Property::Position ? node.position : node.scale) = {key[0], key[1], key[2]};
    }
  }
}

}  // namespace marsh::irrlicht
