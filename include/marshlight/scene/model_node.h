#pragma once

#include <marshlight/scene/camera_node.h>
#include <marshlight/video/material.h>

#include <string>
#include <vector>

namespace marsh {

struct ModelData;

struct ModelAnimation {
  std::string name{};
  /// Seconds.
  float duration = 0.0f;
};

struct ModelTexture {
  std::string name{};
  Ref<Texture> texture{};
};

/// The top of a loaded model. The file's nodes are its descendants, under their own names.
class ModelNode : public Node {
 public:
  /// Throws `Error` if an index in `data` is out of range, or a mesh, transform or camera is not valid.
  static Ref<ModelNode> create(ModelData data);

  /// In the file's order. A camera that the file's scene does not place has no parent.
  [[nodiscard]] const std::vector<Ref<CameraNode>>& getCameras() const { return cameras_; }
  [[nodiscard]] const std::vector<ModelAnimation>& getAnimations() const { return animations_; }
  [[nodiscard]] const std::vector<Ref<Material>>& getMaterials() const { return materials_; }
  [[nodiscard]] const std::vector<ModelTexture>& getTextures() const { return textures_; }
  /// The other files that the model refers to, used or not. One on the disk has its full path.
  [[nodiscard]] const std::vector<std::string>& getReferencedFiles() const { return referencedFiles_; }

 private:
  class Builder;

  ModelNode() = default;

  std::vector<Ref<CameraNode>> cameras_;
  std::vector<ModelAnimation> animations_;
  std::vector<Ref<Material>> materials_;
  std::vector<ModelTexture> textures_;
  std::vector<std::string> referencedFiles_;
};

}  // namespace marsh
