#include <algorithm>
#include <cmath>
#include <glm/gtc/quaternion.hpp>
#include <set>
#include <utility>

#include "assets/imported/program/conversion.h"

namespace marsh::imported {
namespace {

using Channel = ModelData::Channel;

constexpr double kFramesPerSecond3ds = 30.0;
/// Irrlicht's rate.
constexpr double kFramesPerSecondX = 25.0;
/// Direct3D's default.
constexpr double kTicksPerSecondX = 4800.0;

/// An X file that states no rate counts either frames, or ticks of which many go to a frame.
double findTicksPerSecond(const aiAnimation& animation, Format format) {
  if (animation.mTicksPerSecond > 0.0) return animation.mTicksPerSecond;
  if (format != Format::X) return kFramesPerSecond3ds;
  unsigned mostKeys = 1;
  for (const aiNodeAnim* track : std::span(animation.mChannels, animation.mNumChannels)) {
    mostKeys = std::max({mostKeys, track->mNumPositionKeys, track->mNumRotationKeys, track->mNumScalingKeys});
  }
  const bool countsTicks = animation.mDuration >= kTicksPerSecondX / 4 && animation.mDuration / mostKeys >= 40.0;
  return countsTicks ? kTicksPerSecondX : kFramesPerSecondX;
}

void append(std::vector<float>& values, const aiVector3D& vector) {
  values.insert(values.end(), {vector.x, vector.y, vector.z});
}

void append(std::vector<float>& values, const aiQuaternion& rotation) {
  values.insert(values.end(), {rotation.x, rotation.y, rotation.z, rotation.w});
}

/// MilkShape moves a joint along its own axes, but assimp adds the keys along its parent's.
void turnIntoJoint(std::vector<aiVectorKey>& keys, const ModelData::Node& joint) {
  for (aiVectorKey& key : keys) {
    const glm::vec3 position = joint.position + joint.rotation * (toVector(key.mValue) - joint.position);
    key.mValue = {position.x, position.y, position.z};
  }
}

/// assimp rolls a 3DS camera about X, and adds its angles up. It should turn about its line of sight.
void rollAboutAim(std::vector<aiQuatKey>& keys, const Aim& aim, const glm::quat& rest) {
  if (aim.target == aim.position) return;
  const glm::vec3 forward = glm::normalize(aim.target - aim.position);
  float sum = 0.0f;
  for (aiQuatKey& key : keys) {
    const float before = std::exchange(sum, 2.0f * std::atan2(key.mValue.x, key.mValue.w));
    const glm::quat turn = glm::angleAxis(sum - before - glm::radians(aim.roll), forward) * rest;
    key.mValue = {turn.w, turn.x, turn.y, turn.z};
  }
}

/// The weight of one target between its own keys.
float sampleWeight(const std::map<double, double>& keys, double time, float rest) {
  if (keys.empty()) return rest;
  const auto after = keys.lower_bound(time);
  if (after == keys.begin()) return static_cast<float>(after->second);
  const auto before = std::prev(after);
  if (after == keys.end()) return static_cast<float>(before->second);
  const double share = (time - before->first) / (after->first - before->first);
  return static_cast<float>(std::lerp(before->second, after->second, share));
}

double findFirstMorphKey(const aiAnimation& animation) {
  double first = 0.0;
  for (const aiMeshMorphAnim* track : std::span(animation.mMorphMeshChannels, animation.mNumMorphMeshChannels)) {
    if (track->mNumKeys > 0) first = std::min(first, track->mKeys[0].mTime);
  }
  return first;
}

class AnimationConverter {
 public:
  AnimationConverter(Conversion& conversion, const aiAnimation& source)
      : conversion_(conversion),
        nodes_(conversion.answer.model.nodes),
        rate_(findTicksPerSecond(source, conversion.format)) {
    // For an FBX clip of morphs alone that states no span, assimp takes a huge start from each key.
    if (source.mDuration < 0.0 && source.mNumChannels == 0) start_ = findFirstMorphKey(source);
    // These formats have one animation, whose name assimp makes up.
    const bool isNamed = conversion.format != Format::ThreeDs && conversion.format != Format::Ms3d;
    animation.name = isNamed ? toString(source.mName) : "";
    // Collada counts seconds.
    if (conversion.format != Format::Collada) animation.framesPerSecond = rate_;
    for (const aiNodeAnim* track : std::span(source.mChannels, source.mNumChannels)) addTrack(*track);
    for (const aiMeshMorphAnim* track : std::span(source.mMorphMeshChannels, source.mNumMorphMeshChannels)) {
      addMorphTrack(*track);
    }
  }

  ModelData::Animation animation;

 private:
  /// Collada's instances of one node share its name and its motion. Elsewhere each track takes the next of its name.
  void addTrack(const aiNodeAnim& track) {
    for (auto [named, end] = conversion_.nodesByName.equal_range(toString(track.mNodeName)); named != end; ++named) {
      const std::size_t node = named->second;
      if (!moved_.insert(node).second) continue;
      std::vector positions(track.mPositionKeys, track.mPositionKeys + track.mNumPositionKeys);
      if (conversion_.format == Format::Ms3d) turnIntoJoint(positions, nodes_[node]);
      addChannel(node, Channel::Property::Position, std::move(positions));
      std::vector rotations(track.mRotationKeys, track.mRotationKeys + track.mNumRotationKeys);
      if (const auto aim = conversion_.aims.find(named->first); aim != conversion_.aims.end() && rotations.size() > 1) {
        rollAboutAim(rotations, aim->second, nodes_[node].rotation);
      }
      addChannel(node, Channel::Property::Rotation, std::move(rotations));
      addChannel(node, Channel::Property::Scale,
                 std::vector(track.mScalingKeys, track.mScalingKeys + track.mNumScalingKeys));
      if (conversion_.format != Format::Collada) return;
    }
  }

  template <class Key>
  void addChannel(std::size_t node, Channel::Property property, std::vector<Key> keys) {
    if (keys.empty()) return;
    std::ranges::stable_sort(keys, {}, &Key::mTime);
    animation.duration = std::max(animation.duration, toSeconds(keys.back().mTime));
    if (std::ranges::all_of(keys, [&](const Key& key) { return key.mValue == keys[0].mValue; })) {
      // An Irrlicht scene joins the sets of an X file, for which the time of a track's last key counts.
      const bool keepsEnd = conversion_.format == Format::X && conversion_.scene.mNumAnimations > 1 && keys.size() > 1;
      keys.erase(keys.begin() + 1, keys.end() - (keepsEnd ? 1 : 0));
    }
    Channel channel{.node = node, .property = property};
    for (const Key& key : keys) {
      channel.times.push_back(toSeconds(key.mTime));
      append(channel.values, key.mValue);
    }
    animation.channels.push_back(std::move(channel));
  }

  void addMorphTrack(const aiMeshMorphAnim& track) {
    std::string name = toString(track.mName);
    // For FBX, assimp adds a star and the number of the node's mesh.
    if (conversion_.format == Format::Fbx) name = name.substr(0, name.rfind('*'));
    const std::optional<std::size_t> node = conversion_.findNode(name);
    if (!node || nodes_[*node].morphWeights.empty() || track.mNumKeys == 0) return;

    // A key lists only the targets that have one at its time.
    const std::vector<float>& rest = nodes_[*node].morphWeights;
    std::vector<std::map<double, double>> targets(rest.size());
    std::set<double> times;
    for (const aiMeshMorphKey& key : std::span(track.mKeys, track.mNumKeys)) {
      times.insert(key.mTime);
      for (unsigned i = 0; i < key.mNumValuesAndWeights; ++i) {
        if (key.mValues[i] < targets.size()) targets[key.mValues[i]][key.mTime] = key.mWeights[i];
      }
    }
    Channel channel{.node = *node, .property = Channel::Property::MorphWeights};
    for (const double time : times) {
      channel.times.push_back(toSeconds(time));
      for (std::size_t i = 0; i < rest.size(); ++i) channel.values.push_back(sampleWeight(targets[i], time, rest[i]));
    }
    animation.channels.push_back(std::move(channel));
  }

  [[nodiscard]] float toSeconds(double ticks) const { return static_cast<float>((ticks - start_) / rate_); }

  Conversion& conversion_;
  const std::vector<ModelData::Node>& nodes_;
  double rate_;
  double start_ = 0.0;
  std::set<std::size_t> moved_;
};

/// With no clips, all the animations of a Collada file play at once, unless they are rivals for one node.
void joinAnimations(std::vector<ModelData::Animation>& animations) {
  std::set<std::pair<std::size_t, Channel::Property>> moved;
  ModelData::Animation all;
  for (const ModelData::Animation& animation : animations) {
    all.duration = std::max(all.duration, animation.duration);
    for (const Channel& channel : animation.channels) {
      if (!moved.emplace(channel.node, channel.property).second) return;
      all.channels.push_back(channel);
    }
  }
  if (animations.size() > 1) animations = {std::move(all)};
}

}  // namespace

void convertAnimations(Conversion& conversion) {
  std::vector<ModelData::Animation>& animations = conversion.answer.model.animations;
  for (const aiAnimation* source : std::span(conversion.scene.mAnimations, conversion.scene.mNumAnimations)) {
    AnimationConverter converted(conversion, *source);
    if (!converted.animation.channels.empty()) animations.push_back(std::move(converted.animation));
  }
  if (conversion.format == Format::Collada && conversion.file.find("<animation_clip") == std::string_view::npos) {
    joinAnimations(animations);
  }
}

}  // namespace marsh::imported
