#pragma once

#include <marshlight/scene/camera_node.h>
#include <marshlight/scene/light_node.h>
#include <marshlight/video/material.h>

#include <cstddef>
#include <functional>
#include <memory>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

namespace marsh {

class AnimatedMeshNode;
class ModelTree;
struct Blueprint;
struct ModelData;
struct SceneSettings;

struct ModelAnimation {
  std::string name{};
  /// Seconds.
  float duration = 0.0f;
};

struct ModelTexture {
  std::string name{};
  Ref<Texture> texture{};
};

/// How `ModelNode::playAnimation` plays a clip.
struct PlayOptions {
  /// Without it, the clip plays once and the model keeps its last pose.
  bool loop = true;
  /// Below 0, the clip plays backwards.
  float speed = 1.0f;
  /// The seconds over which the clip takes over from what the model was doing.
  float fade = 0.0f;
  /// Seconds into the clip. The default is its start, or its end if it plays backwards.
  std::optional<double> startTime{};
  /// Called each time that the clip reaches its end, until it is stopped or replaced. It may remove the model, or
  /// play another clip, which gets the rest of the frame's time. If it holds a `Ref` to the model, so does the model.
  std::function<void()> onEnd{};
};

/// The top of a model. The file's nodes, joints among them, are its descendants, under their own names.
class ModelNode : public Node {
 public:
  /// Throws `Error` if an index in `data` is out of range, or any part of it is not valid.
  static Ref<ModelNode> create(ModelData data);
  ~ModelNode() override;

  /// Another instance, which shares the meshes, materials and clips and has nodes of its own. It has this one's name,
  /// position, rotation, scale and light scale. It starts at rest, with no parent and nothing attached.
  [[nodiscard]] Ref<ModelNode> clone() const;

  /// In the file's order. A camera that the file's scene does not place has no parent.
  [[nodiscard]] const std::vector<Ref<CameraNode>>& getCameras() const;
  [[nodiscard]] const std::vector<ModelAnimation>& getAnimations() const;
  [[nodiscard]] const std::vector<Ref<Material>>& getMaterials() const;
  [[nodiscard]] const std::vector<ModelTexture>& getTextures() const;
  /// The other files that the model refers to, used or not. One on the disk has its full path.
  [[nodiscard]] const std::vector<std::string>& getReferencedFiles() const;
  /// What the file says about the scene as a whole, or null.
  [[nodiscard]] const SceneSettings* getSettings() const;
  /// The nodes that draw its skinned and morphing meshes.
  [[nodiscard]] const std::vector<Ref<AnimatedMeshNode>>& getAnimatedMeshes() const;

  /// The lights that the file's scene places. None has children, so they are safe to remove.
  [[nodiscard]] const std::vector<Ref<LightNode>>& getLights() const;
  /// Sets each light to its intensity in the file, times `scale`. The scale starts as 1, unless the model would then
  /// look all white or all black at an exposure of 1.
  void setLightScale(float scale);
  [[nodiscard]] float getLightScale() const;

  /// The index of the first clip with this name.
  [[nodiscard]] std::optional<std::size_t> findAnimation(std::string_view name) const;
  /// Plays a clip in place of any other. It moves on while the model is in a scene. What the last clip moved and this
  /// one does not returns to rest. Throws `Error` if there is no such clip or an option is out of range.
  void playAnimation(std::size_t index, PlayOptions options = {});
  void playAnimation(std::string_view name, PlayOptions options = {});
  /// Keeps the present pose.
  void stopAnimation();
  /// Ends the clip, and returns what clips have moved to rest over `seconds`.
  void fadeOutAnimation(float seconds);
  /// Nothing once the clip has ended or been stopped.
  [[nodiscard]] std::optional<std::size_t> getPlayingAnimation() const;
  /// Seconds into the clip that plays, or that was last played or shown.
  [[nodiscard]] double getAnimationTime() const;
  /// Changes the speed of the clip that plays, if any. 0 pauses it.
  void setAnimationSpeed(float speed);
  /// 0 if no clip plays.
  [[nodiscard]] float getAnimationSpeed() const;

  /// Stops playback, and gives every node of the file its own transform and morph weights again.
  void showRestPose();
  /// Shows the rest pose with one moment of a clip over it, so the result depends on the arguments alone. The time is
  /// clamped to the clip. Throws `Error` if there is no such clip.
  void showAnimationAt(std::size_t index, double seconds);
  /// Sets the weight of every morph target with this name. Throws `Error` if there is none.
  void setMorphWeight(std::string_view target, float weight);

 private:
  friend class AssetCache;
  friend class BackgroundLoad;
  friend class SceneSaver;
  struct State;

  /// An instance with materials of its own.
  static Ref<ModelNode> instantiate(const std::shared_ptr<const Blueprint>& blueprint);
  /// The same, named after the file, which its errors name too.
  static Ref<ModelNode> instantiate(const std::shared_ptr<const Blueprint>& blueprint, const std::string& path);

  ModelNode();
  [[nodiscard]] const Blueprint& getBlueprint() const;
  [[nodiscard]] const ModelTree& getTree() const;
  void update(float seconds) override;

  std::unique_ptr<State> state_;
};

}  // namespace marsh
