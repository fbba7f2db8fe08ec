#include "scene/model/clip.h"

#include <algorithm>
#include <array>
#include <cmath>
#include <cstring>
#include <map>

#include "assets/animation_keys.h"
#include "scene/lanes.h"
#include "scene/model/pick_item.h"

namespace marsh {
namespace {

using Property = ModelData::Channel::Property;
using Interpolation = ModelData::Channel::Interpolation;

/// Above this cosine, four terms of the series in `findArcWeights` are as good as a float.
constexpr float kSeriesCosine = 0.9f;

/// sin(share * angle) / sin(angle) for each lane, given the cosine of the angle.
Float4 findArcWeights(Float4 shares, float cosine) {
  if (cosine < kSeriesCosine) {
    const float angle = std::acos(cosine);
    return Float4{std::sin(shares[0] * angle), std::sin(shares[1] * angle)} / std::sin(angle);
  }
  // Its Taylor series in the cosine, about 1. Neighbouring keys are nearly always this close.
  const Float4 squares = shares * shares;
  const auto ratio = [&](float term) {
    return (squares - term * term) * ((cosine - 1.0f) * (1.0f / (term * (2.0f * term + 1.0f))));
  };
  return shares * (1.0f + ratio(1) * (1.0f + ratio(2) * (1.0f + ratio(3) * (1.0f + ratio(4)))));
}

void slerp(const float* from, const float* to, float share, float* out) {
  Float4 first;
  Float4 second;
  std::memcpy(&first, from, sizeof first);
  std::memcpy(&second, to, sizeof second);
  const Float4 products = first * second;
  const float cosine = (products[0] + products[1]) + (products[2] + products[3]);
  const Float4 weights = findArcWeights(Float4{1.0f - share, share}, std::abs(cosine));
  const Float4 result = first * weights[0] + second * (cosine < 0.0f ? -weights[1] : weights[1]);
  std::memcpy(out, &result, sizeof result);
}

/// Where a moment lies among the keys of a timeline. Outside them, both keys are the nearest.
struct KeySpan {
  std::size_t before = 0;
  std::size_t after = 0;
  float share = 0.0f;
  float seconds = 0.0f;
};

KeySpan findKeys(const std::vector<float>& times, double seconds) {
  // Keys are floats, so 0.1 must reach the key at 0.1f, which is a little later.
  const auto after =
      static_cast<std::size_t>(std::ranges::upper_bound(times, static_cast<float>(seconds)) - times.begin());
  if (after == 0) return {};
  const std::size_t before = after - 1;
  if (after == times.size()) return {before, before};
  const double length = double{times[after]} - times[before];
  return {before, after, static_cast<float>(std::max(seconds - times[before], 0.0) / length),
          static_cast<float>(length)};
}

void sampleSpline(const Clip::Track& track, const KeySpan& keys, float* out) {
  const std::size_t width = track.slot.width;
  const float* const start = track.values.data() + (3 * keys.before + 1) * width;
  const float* const startSlope = start + width;
  const float* const endSlope = track.values.data() + 3 * keys.after * width;
  const float* const end = endSlope + width;
  const float t = keys.share;
  const float endWeight = t * t * (3.0f - 2.0f * t);
  const float startSlopeWeight = keys.seconds * t * (1.0f - t) * (1.0f - t);
  const float endSlopeWeight = keys.seconds * t * t * (t - 1.0f);
  for (std::size_t i = 0; i < width; ++i) {
    out[i] = (1.0f - endWeight) * start[i] + endWeight * end[i] + startSlopeWeight * startSlope[i] +
             endSlopeWeight * endSlope[i];
  }
  // A spline from a quaternion to its negative passes through zero.
  if (track.slot.property == Property::Rotation && !normalizeQuaternion(out)) {
    std::copy_n(start, width, out);
    normalizeQuaternion(out);
  }
}

void sampleSparse(const Clip::Track& track, const KeySpan& keys, float* out) {
  std::fill_n(out, track.slot.width, 0.0f);
  const std::uint32_t from = track.keyTargets[keys.before];
  const std::uint32_t to = track.keyTargets[keys.after];
  const double share = track.interpolation == Interpolation::Linear ? keys.share : 0.0;
  const double fading = track.values[keys.before] * (1.0 - share);
  out[from] = static_cast<float>(fading);
  out[to] = static_cast<float>(track.values[keys.after] * share + (to == from ? fading : 0.0));
}

class ClipSetBuilder {
 public:
  ClipSetBuilder(ClipSet& set, const std::vector<ModelData::Node>& nodes) : set_(set), nodes_(nodes) {}

  void add(ModelData::Animation& animation) {
    if (!(animation.duration >= 0.0f && std::isfinite(animation.duration))) {
      fail("ModelNode::create: animation {} has a duration of {}", set_.clips.size(), animation.duration);
    }
    Clip clip{
        .duration = animation.duration, .autoplay = animation.autoplay, .framesPerSecond = animation.framesPerSecond};
    std::map<std::pair<double, std::vector<float>>, std::size_t> timelines;
    for (ModelData::Channel& channel : animation.channels) {
      const PoseSlot slot = set_.slots[clip.slots.emplace_back(findSlot(channel))];
      try {
        prepareKeys(channel, slot.width);
        if (!(channel.period >= 0.0 && std::isfinite(channel.period))) fail("has a period of {}", channel.period);
      } catch (const Error& error) {
        fail("ModelNode::create: channel {} of animation {} {}", clip.slots.size() - 1, set_.clips.size(),
             error.what());
      }
      clip.duration = std::max(clip.duration, channel.times.back());
      clip.isEndless = clip.isEndless || channel.period > 0.0;
      const auto [timeline, isNew] = timelines.try_emplace({channel.period, channel.times}, clip.timelines.size());
      if (isNew) clip.timelines.push_back({.times = std::move(channel.times), .period = channel.period});
      clip.timelines[timeline->second].tracks.push_back(
          {slot, channel.interpolation, std::move(channel.values), std::move(channel.keyTargets)});
    }
    std::ranges::sort(clip.slots);
    clip.slots.erase(std::ranges::unique(clip.slots).begin(), clip.slots.end());
    set_.clips.push_back(std::move(clip));
  }

 private:
  std::size_t findSlot(const ModelData::Channel& channel) {
    const ModelData::Node& node = pickItem(nodes_, channel.node, "node");
    const auto [known, isNew] = slots_.try_emplace({channel.node, channel.property}, set_.slots.size());
    if (isNew) {
      const PoseSlot slot{channel.node, channel.property, set_.restPose.size(), getWidth(channel.property, node)};
      set_.slots.push_back(slot);
      set_.restPose.resize(slot.offset + slot.width);
      storeSlot(slot, {node.position, node.rotation, node.scale, node.morphWeights}, set_.restPose);
    }
    return known->second;
  }

  ClipSet& set_;
  const std::vector<ModelData::Node>& nodes_;
  std::map<std::pair<std::size_t, Property>, std::size_t> slots_;
};

}  // namespace

void storeSlot(const PoseSlot& slot, const NodeState& node, std::span<float> pose) {
  float* const out = pose.data() + slot.offset;
  if (slot.property == Property::MorphWeights) {
    std::ranges::copy(node.morphWeights, out);
  } else if (slot.property == Property::Rotation) {
    std::ranges::copy(std::array{node.rotation.x, node.rotation.y, node.rotation.z, node.rotation.w}, out);
    normalizeQuaternion(out);
  } else {
    const glm::vec3& vector = slot.property == Property::Position ? node.position : node.scale;
    std::ranges::copy(std::array{vector.x, vector.y, vector.z}, out);
  }
}

void mixSlot(const PoseSlot& slot, const float* from, const float* to, float share, float* out) {
  if (slot.property == Property::Rotation) {
    slerp(from, to, share, out);
    return;
  }
  // A value that stays the same must not flicker by a rounding, and a share of 1 must reach the other.
  for (std::size_t i = 0; i < slot.width; ++i) {
    out[i] = static_cast<float>(from[i] + (double{to[i]} - from[i]) * share);
  }
}

void Clip::sample(double seconds, std::span<float> pose) const {
  for (const Timeline& timeline : timelines) {
    const double lap = timeline.period > 0.0 ? std::fmod(seconds, timeline.period) : seconds;
    const KeySpan keys = findKeys(timeline.times, lap < 0.0 ? lap + timeline.period : lap);
    for (const Track& track : timeline.tracks) {
      const std::size_t width = track.slot.width;
      const float* const values = track.values.data();
      float* const out = &pose[track.slot.offset];
      if (!track.keyTargets.empty()) {
        sampleSparse(track, keys, out);
      } else if (track.interpolation == Interpolation::Linear) {
        mixSlot(track.slot, values + keys.before * width, values + keys.after * width, keys.share, out);
      } else if (track.interpolation == Interpolation::Step) {
        std::copy_n(values + keys.before * width, width, out);
      } else {
        sampleSpline(track, keys, out);
      }
    }
  }
}

ClipSet::ClipSet(std::vector<ModelData::Animation>& animations, const std::vector<ModelData::Node>& nodes) {
  ClipSetBuilder builder(*this, nodes);
  for (ModelData::Animation& animation : animations) builder.add(animation);
}

}  // namespace marsh
