#pragma once

#include <marshlight/device/device.h>
#include <marshlight/scene/model_node.h>

#include "arguments.h"

namespace marsh::cli {

/// The device parameters of `arguments`, with a log that is safe to print.
CreationParameters getDeviceParameters(const Arguments& arguments, bool headless);

/// A device with the file, or the built-in scene, set up as the flags say.
class Stage {
 public:
  /// `arguments` must outlive the stage.
  Stage(const Arguments& arguments, const CreationParameters& parameters);

  [[nodiscard]] Device& getDevice() const { return *device_; }
  /// Null for the built-in scene.
  [[nodiscard]] const Ref<ModelNode>& getModel() const { return model_; }

  void drawFrame();
  /// Writes the last frame to the output.
  Image savePicture();

 private:
  void useModelCamera(std::size_t index);
  void refuseToOverwriteInput() const;

  const Arguments& arguments_;
  Ref<Device> device_;
  Ref<ModelNode> model_;
};

}  // namespace marsh::cli
