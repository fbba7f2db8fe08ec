#pragma once

#include <marshlight/scene/model_node.h>

#include "scene/model/clip.h"

namespace marsh {

class ModelTree;

/// Plays the clips of one model on its nodes. It writes only what they move, so the rest can be posed by hand.
/// Its callers check the arguments.
class ClipPlayer {
 public:
  /// Shared, since a callback may replace itself while it runs.
  using Callback = std::shared_ptr<const std::function<void()>>;

  ClipPlayer(const ClipSet& clips, ModelTree& tree) : clips_(clips), tree_(tree) {}

  /// With no clip, it fades to the rest pose.
  void play(std::optional<std::size_t> clip, PlayOptions options);
  void stop();
  /// Stops, for nodes that are being put at rest.
  void reset();
  /// Moves on by `seconds`, or only to the end of the clip, and takes that time from `seconds`. Returns the callback
  /// that is due, if any. Without `stopsAtLaps`, a looping clip has no end.
  [[nodiscard]] Callback advance(double& seconds, bool stopsAtLaps);

  /// Whether a clip plays or a fade runs.
  [[nodiscard]] bool isActive() const { return !layers_.empty(); }
  [[nodiscard]] std::optional<std::size_t> getPlaying() const { return playing_; }
  [[nodiscard]] double getTime() const { return time_; }
  [[nodiscard]] float getSpeed() const { return playing_ ? layers_.back().speed : 0.0f; }
  void setSpeed(float speed);

 private:
  /// A clip that fades in over the layers before it, which go on playing until it hides them.
  struct Layer {
    /// Null for the rest pose.
    const Clip* clip = nullptr;
    bool loops = false;
    float speed = 0.0f;
    double time = 0.0;
    double fade = 0.0;
    double age = 0.0;
    /// It covers this many of `movedSlots_`: with its clip, or else with the rest pose.
    std::size_t slotCount = 0;

    [[nodiscard]] double getDuration() const { return clip ? clip->duration : 0.0; }
    [[nodiscard]] bool isEndless() const { return clip && clip->isEndless; }
    [[nodiscard]] float getWeight() const { return age >= fade ? 1.0f : static_cast<float>(age / fade); }
    /// Wraps or clamps it.
    void setTime(double seconds);
  };

  /// When more fades than this overlap, the older ones freeze.
  static constexpr std::size_t kMaxLayers = 8;

  void claimSlots(const Clip& clip);
  void releaseSlots();
  void blendLayers();
  void showPose();

  const ClipSet& clips_;
  ModelTree& tree_;
  std::vector<Layer> layers_;
  /// The clip of the last layer, until it ends.
  std::optional<std::size_t> playing_;
  double time_ = 0.0;
  Callback onEnd_;
  /// The slots that clips have moved from rest, in the order in which they began to.
  std::vector<std::size_t> movedSlots_;
  std::vector<std::uint8_t> isMoved_;
  /// What the first layer fades in over.
  std::vector<float> basePose_;
  std::vector<float> layerPose_;
  std::vector<float> pose_;
};

}  // namespace marsh
