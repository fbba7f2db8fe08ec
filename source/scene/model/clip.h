#pragma once

#include <marshlight/assets/model_data.h>

#include <span>
#include <vector>

namespace marsh {

/// A property of a node that some clip moves. A model's pose is one array of numbers, with a stretch for each.
struct PoseSlot {
  std::size_t node = 0;
  ModelData::Channel::Property property{};
  std::size_t offset = 0;
  std::size_t width = 0;
};

/// All that clips can move of one node.
struct NodeState {
  glm::vec3 position;
  glm::quat rotation;
  glm::vec3 scale;
  std::span<const float> morphWeights;
};

/// Writes one slot of `pose`.
void storeSlot(const PoseSlot& slot, const NodeState& node, std::span<float> pose);
/// Writes what lies `share` of the way between two values of a slot. `out` may be `from`. Rotations have unit length.
void mixSlot(const PoseSlot& slot, const float* from, const float* to, float share, float* out);

/// An animation, ready to be sampled.
struct Clip {
  struct Track {
    PoseSlot slot{};
    ModelData::Channel::Interpolation interpolation{};
    std::vector<float> values{};
    /// As in `ModelData::Channel`: with any, `values` has one weight for each key.
    std::vector<std::uint32_t> keyTargets{};
  };

  /// Tracks with keys at the same times, which share one search.
  struct Timeline {
    std::vector<float> times{};
    std::vector<Track> tracks{};
    /// Above 0, the seconds after which it repeats.
    double period = 0.0;
  };

  /// Writes its slots of `pose`.
  void sample(double seconds, std::span<float> pose) const;

  float duration = 0.0f;
  std::vector<Timeline> timelines{};
  /// The index of each slot that it moves, once.
  std::vector<std::size_t> slots{};
  /// A timeline has a period, so the clip's own time neither wraps nor stops.
  bool isEndless = false;
  bool autoplay = false;
  /// As in `ModelData::Animation`. Only saving needs it.
  double framesPerSecond = 0.0;
};

/// The clips of a model, and the layout of its pose.
struct ClipSet {
  ClipSet() = default;
  /// Takes the channels out of `animations`. Throws `Error` if one is not valid.
  ClipSet(std::vector<ModelData::Animation>& animations, const std::vector<ModelData::Node>& nodes);

  std::vector<Clip> clips;
  std::vector<PoseSlot> slots;
  std::vector<float> restPose;
};

}  // namespace marsh
