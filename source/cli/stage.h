#pragma once

#include <marshlight/device/device.h>
#include <marshlight/scene/model_node.h>

#include "arguments.h"
#include "framing.h"

namespace marsh::cli {

/// The device parameters of `arguments`, with a log that is safe to print.
CreationParameters getDeviceParameters(const Arguments& arguments, bool headless);
/// The same, for a command that draws nothing.
CreationParameters getParametersWithoutDriver(const Arguments& arguments);

/// A device with the file, or the built-in scene, set up as the flags say.
class Stage {
 public:
  enum class Contents : std::uint8_t { ReadyToDraw, ReadyToSave, ModelAlone };

  /// `arguments` must outlive the stage.
  Stage(const Arguments& arguments, const CreationParameters& parameters, Contents contents = Contents::ReadyToDraw);

  [[nodiscard]] Device& getDevice() const { return *device_; }
  /// Null for the built-in scene.
  [[nodiscard]] const Ref<ModelNode>& getModel() const { return model_; }
  /// Whether the file has nothing to draw.
  [[nodiscard]] bool isEmpty() const { return isEmpty_; }
  /// Seconds, or 0 if no clip was asked for.
  [[nodiscard]] double getClipDuration() const;
  /// Whether the picture changes with time: by a clip, or by a scene's particles or water.
  [[nodiscard]] bool moves() const;

  /// Poses the model for `seconds` after the time that was asked for.
  void showClip(double seconds);
  /// Poses the model and turns the camera. Nothing that was shown before has any bearing on the result.
  void showFrame(int frame);
  /// Fits the model into the picture, unless the camera is the file's own.
  void frameModel();
  void drawFrame();

 private:
  [[nodiscard]] std::size_t findClip() const;
  [[nodiscard]] Subject getSubject() const;
  void useModelCamera(std::size_t index);
  void applySceneFlags();
  void prepareToDraw();
  void addSun(const glm::vec2& angles);
  void addFloor();

  const Arguments& arguments_;
  Ref<Device> device_;
  SceneManager& scene_;
  Ref<ModelNode> model_;
  bool isEmpty_ = false;
  bool hasMovingNodes_ = false;
  std::optional<std::size_t> clip_;
  double shownSeconds_ = 0.0;
  /// Null if the camera is the file's own.
  Ref<OrbitCamera> orbit_;
  float firstYaw_ = 0.0f;
  /// Around the model over its whole clip. It is left empty where the camera's own framing will do.
  Box bounds_;
  Ref<Node> floor_;
};

}  // namespace marsh::cli
