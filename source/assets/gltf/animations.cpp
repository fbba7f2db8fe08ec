#include "assets/gltf/animations.h"

#include <algorithm>
#include <cmath>

#include "assets/animation_keys.h"
#include "assets/gltf/accessor.h"
#include "assets/gltf/document.h"
#include "assets/gltf/stored_values.h"
#include "assets/load_context.h"
#include "core/fail.h"

namespace marsh::gltf {
namespace {

using Property = ModelData::Channel::Property;
using Interpolation = ModelData::Channel::Interpolation;

std::optional<Property> toProperty(const std::string& path) {
  if (path == "translation") return Property::Position;
  if (path == "rotation") return Property::Rotation;
  if (path == "scale") return Property::Scale;
  if (path == "weights") return Property::MorphWeights;
  return {};
}

Interpolation toInterpolation(const std::string& name) {
  if (name == "STEP") return Interpolation::Step;
  return name == "CUBICSPLINE" ? Interpolation::CubicSpline : Interpolation::Linear;
}

std::vector<float> readTimes(const Document& document, int accessor) {
  return Accessor(document, accessor, "animation times").readNumbers(1);
}

/// From the engine's own extension, where each element is the target of a key and its weight.
void readKeyTargets(const Accessor& accessor, std::size_t width, ModelData::Channel& channel) {
  const std::vector<float> pairs = accessor.readNumbers(2);
  channel.keyTargets.reserve(accessor.getCount());
  channel.values.reserve(accessor.getCount());
  for (std::size_t first = 0; first < pairs.size(); first += 2) {
    const float target = pairs[first];
    if (!(target >= 0.0f && target < static_cast<float>(width) && target == std::floor(target))) {
      accessor.refuse(fmt::format("names morph target {}, but its node has {}", target, width));
    }
    channel.keyTargets.push_back(static_cast<std::uint32_t>(target));
    channel.values.push_back(pairs[first + 1]);
  }
}

class AnimationReader {
 public:
  AnimationReader(const Document& document, const Hierarchy& hierarchy) : document_(document), hierarchy_(hierarchy) {}

  ModelData::Animation read(std::size_t index) {
    const tinygltf::Animation& source = document_.model.animations[index];
    ModelData::Animation animation{.name = source.name};
    readStored(getStored(source), animation);
    // A clip is as long whichever of its nodes the scene shows.
    for (const tinygltf::AnimationSampler& sampler : source.samplers) {
      animation.duration = std::max(animation.duration, findLastTime(sampler.input));
    }
    std::string firstFault;
    for (const tinygltf::AnimationChannel& channel : source.channels) {
      if (channel.sampler >= std::ssize(source.samplers)) {
        fail("a channel names samplers[{}], but there are only {}", channel.sampler, source.samplers.size());
      }
      const std::optional<Property> property = toProperty(channel.target_path);
      if (!property || channel.target_node < 0) continue;
      const std::optional<std::size_t> node = hierarchy_.slots[channel.target_node];
      if (!node) continue;
      const std::size_t width = getWidth(*property, hierarchy_.nodes[*node]);
      if (width == 0) continue;
      ModelData::Channel& result = animation.channels.emplace_back(ModelData::Channel{*node, *property});
      readKeys(source.samplers[channel.sampler], width, result);
      try {
        prepareKeys(result, width);
      } catch (const Error& error) {
        // The rest of the model is still worth showing.
        animation.channels.pop_back();
        if (firstFault.empty()) firstFault = fmt::format("samplers[{}] {}", channel.sampler, error.what());
      }
    }
    if (!firstFault.empty()) {
      document_.context.warn(fmt::format("animations[{}] plays without its damaged channels: {}", index, firstFault));
    }
    return animation;
  }

 private:
  float findLastTime(int accessor) {
    const auto [last, isNew] = lastTimes_.try_emplace(accessor, 0.0f);
    if (isNew) {
      for (const float time : readTimes(document_, accessor)) {
        if (std::isfinite(time)) last->second = std::max(last->second, time);
      }
    }
    return last->second;
  }

  void readKeys(const tinygltf::AnimationSampler& sampler, std::size_t width, ModelData::Channel& channel) const {
    channel.interpolation = toInterpolation(sampler.interpolation);
    readStored(getStored(sampler), channel);
    channel.times = readTimes(document_, sampler.input);
    const bool isWeights = channel.property == Property::MorphWeights;
    if (const int keys = getInteger(getStored(sampler), "keyTargets", -1); isWeights && keys >= 0) {
      readKeyTargets(Accessor(document_, keys, "keyTargets"), width, channel);
      return;
    }
    Accessor values(document_, sampler.output, "animation values");
    if (isWeights || channel.property == Property::Rotation) values.normalize();
    channel.values = values.readNumbers(isWeights ? 1 : static_cast<int>(width));
  }

  const Document& document_;
  const Hierarchy& hierarchy_;
  std::map<int, float> lastTimes_;
};

}  // namespace

std::vector<ModelData::Animation> readAnimations(const Document& document, const Hierarchy& hierarchy) {
  AnimationReader reader(document, hierarchy);
  std::vector<ModelData::Animation> animations;
  try {
    while (animations.size() < document.model.animations.size()) animations.push_back(reader.read(animations.size()));
  } catch (const Error& error) {
    fail("animations[{}]: {}", animations.size(), error.what());
  }
  return animations;
}

ModelData::Skin readSkin(const Document& document, int skin, const Hierarchy& hierarchy) {
  const tinygltf::Skin& source = document.model.skins[skin];
  const std::size_t count = source.joints.size();
  ModelData::Skin result;
  for (const int joint : source.joints) result.joints.push_back(*hierarchy.slots[joint]);
  if (source.inverseBindMatrices < 0) return result;

  const Accessor accessor(document, source.inverseBindMatrices, "inverseBindMatrices");
  if (accessor.getCount() < count) accessor.refuse(fmt::format("has fewer elements than the {} joints", count));
  for (const glm::mat4& matrix : accessor.read<glm::mat4>({.count = count})) {
    result.inverseBindMatrices.emplace_back(matrix);
  }
  return result;
}

}  // namespace marsh::gltf
