#include "assets/glb_writer/animation_writer.h"

#include <algorithm>
#include <cmath>

#include "assets/animation_keys.h"
#include "assets/gltf/schema.h"

namespace marsh::glb {
namespace {

using Channel = ModelData::Channel;
/// The accessor of the plain weights, by that of the keys they were spread from and the count of targets.
using SpreadWeights = std::map<std::pair<std::size_t, std::size_t>, std::size_t>;

constexpr AccessorOptions kTimes{.use = Use::Times, .hasBounds = true};

/// glTF's times start at 0 or later, and no two are equal.
std::vector<float> makeRising(std::vector<float> times) {
  float earliest = 0.0f;
  for (float& time : times) {
    time = std::max(time, earliest);
    earliest = std::max(std::nextafter(time, std::numeric_limits<float>::infinity()), 1e-6f);
  }
  return times;
}

/// glTF wants the rotations of a spline to have a length of 1, which would change the way between them.
std::optional<std::vector<float>> makeUnitSpline(const Channel& channel) {
  if (channel.property != Channel::Property::Rotation || channel.interpolation != Channel::Interpolation::CubicSpline) {
    return {};
  }
  std::vector<float> values = channel.values;
  for (std::size_t first = 4; first < values.size(); first += 12) normalizeQuaternion(&values[first]);
  if (std::ranges::equal(values, channel.values, [](float a, float b) { return std::abs(a - b) < 1e-4f; })) return {};
  return values;
}

/// glTF has a weight for every target at every key. The zeros among them are left out of the file again.
std::vector<float> spreadKeyTargets(const Channel& channel, std::size_t width) {
  const std::size_t keyCount = channel.keyTargets.size();
  if (keyCount * width > std::size_t{1} << 30) fail("the morph weights of node {} would be past 4 GiB", channel.node);
  std::vector<float> weights(keyCount * width);
  for (std::size_t key = 0; key < keyCount; ++key) weights[key * width + channel.keyTargets[key]] = channel.values[key];
  return weights;
}

/// The target and the weight of each key. Both are floats, since glTF keeps integers of 32 bits for indices.
std::vector<float> pairKeyTargets(const Channel& channel) {
  std::vector<float> pairs;
  pairs.reserve(2 * channel.keyTargets.size());
  for (std::size_t key = 0; key < channel.keyTargets.size(); ++key) {
    pairs.push_back(static_cast<float>(channel.keyTargets[key]));
    pairs.push_back(channel.values[key]);
  }
  return pairs;
}

class ClipWriter {
 public:
  ClipWriter(const ModelData& model, const NodeWriter& nodes, GlbFile& file, SpreadWeights& spreadWeights)
      : model_(model), nodes_(nodes), file_(file), spreadWeights_(spreadWeights) {}

  JsonObject describe(const ModelData::Animation& animation) {
    // Of two channels that move one thing, the last wins.
    std::map<std::pair<std::size_t, Channel::Property>, const Channel*> winners;
    for (const Channel& channel : animation.channels) winners[{channel.node, channel.property}] = &channel;
    for (const auto& [target, channel] : winners) addChannel(*channel);

    // A clip is as long as its last key, and cannot be empty. A channel with no node moves nothing.
    if (!std::isfinite(animation.duration)) fail("its duration is not finite");
    if (channels_.empty() || animation.duration > lastTime_) {
      addTarget(addSampler({.times = {animation.duration}, .values = {0.0f, 0.0f, 0.0f}}, 3), {}, {});
    }
    JsonObject result;
    result.set("name", file_.checkName(animation.name));
    GlbFile::setList(result, "channels", channels_, gltf::kLongList);
    file_.setOwn(result.set("samplers", samplers_), JsonObject().setDifferences(animation, ModelData::Animation()));
    return result;
  }

 private:
  void addChannel(const Channel& channel) {
    const ModelData::Node& node = pick(model_.nodes, channel.node, "node");
    const bool isWeights = channel.property == Channel::Property::MorphWeights;
    const std::vector<std::size_t> targets =
        isWeights ? nodes_.listMeshHolders(channel.node) : std::vector{channel.node};
    if (targets.empty()) return;
    const std::size_t sampler =
        addSampler(channel, isWeights ? nodes_.getTargetCount(channel.node) : getWidth(channel.property, node));
    for (const std::size_t target : targets) addTarget(sampler, target, channel.property);
  }

  void addTarget(std::size_t sampler, std::optional<std::size_t> node, Channel::Property property) {
    using Property = Channel::Property;
    constexpr auto kPaths = std::to_array<gltf::Word<Property>>({{Property::Position, "translation"},
                                                                 {Property::Rotation, "rotation"},
                                                                 {Property::Scale, "scale"},
                                                                 {Property::MorphWeights, "weights"}});
    JsonObject target;
    target.set("node", node).set("path", findWord(kPaths, property));
    channels_.add(JsonObject().set("sampler", sampler).set("target", target));
  }

  std::size_t addSampler(Channel channel, std::size_t width) {
    using Kind = Channel::Interpolation;
    constexpr auto kInterpolations = std::to_array<gltf::Word<Kind>>(
        {{Kind::Step, "STEP"}, {Kind::Linear, "LINEAR"}, {Kind::CubicSpline, "CUBICSPLINE"}});
    try {
      prepareKeys(channel, width);
    } catch (const Error& error) {
      fail("a channel of node {} {}", channel.node, error.what());
    }
    lastTime_ = std::max(lastTime_, channel.times.back());
    if (channel.interpolation == Channel::Interpolation::CubicSpline && channel.times.size() == 1) {
      // glTF's splines have two keys or more.
      channel.interpolation = Channel::Interpolation::Step;
      channel.values = std::vector<float>(&channel.values[width], &channel.values[2 * width]);
      prepareKeys(channel, width);
    }

    JsonObject own;
    own.setDifferences(channel, Channel());
    std::vector<float> times = makeRising(channel.times);
    if (times != channel.times) own.set("input", file_.addAccessor(std::move(channel.times), kTimes));

    const bool isWeights = channel.property == Channel::Property::MorphWeights;
    const auto addValues = [&](std::vector<float> values) {
      return file_.addNumbers(std::move(values), isWeights ? 1 : width, {.use = Use::Keys, .maySkipZeros = isWeights});
    };
    if (std::optional<std::vector<float>> unit = makeUnitSpline(channel)) {
      own.set("output", addValues(std::exchange(channel.values, std::move(*unit))));
    }
    JsonObject sampler;
    sampler.set("input", file_.addAccessor(std::move(times), kTimes));
    if (channel.keyTargets.empty()) {
      sampler.set("output", addValues(std::move(channel.values)));
    } else {
      const std::size_t keys = file_.addNumbers(pairKeyTargets(channel), 2, {});
      own.set("keyTargets", keys);
      const auto [weights, isNew] = spreadWeights_.try_emplace({keys, width});
      if (isNew) weights->second = addValues(spreadKeyTargets(channel, width));
      sampler.set("output", weights->second);
    }
    if (channel.interpolation != Channel::Interpolation::Linear) {
      sampler.set("interpolation", findWord(kInterpolations, channel.interpolation));
    }
    file_.setOwn(sampler, own);
    return samplers_.addOnce(sampler);
  }

  const ModelData& model_;
  const NodeWriter& nodes_;
  GlbFile& file_;
  SpreadWeights& spreadWeights_;
  JsonList channels_;
  JsonList samplers_;
  float lastTime_ = 0.0f;
};

}  // namespace

void writeAnimations(const ModelData& model, const NodeWriter& nodes, GlbFile& file, JsonObject& root) {
  JsonList animations;
  SpreadWeights spreadWeights;
  for (const ModelData::Animation& animation : model.animations) {
    try {
      animations.add(ClipWriter(model, nodes, file, spreadWeights).describe(animation));
    } catch (const Error& error) {
      fail("the animation {}: {}", quote(animation.name), error.what());
    }
  }
  GlbFile::setList(root, "animations", animations, gltf::kShortList);
}

}  // namespace marsh::glb
