#pragma once

#include <marshlight/video/shader.h>

namespace marsh {

/// A shader that remakes a finished picture, with its values. See `VideoDriver::setPostEffects`.
class PostEffect : public RefCounted, public ShaderInputs {
 public:
  /// Throws `Error` unless the shader has an `effect` function.
  static Ref<PostEffect> create(Ref<Shader> shader);

  /// Throws as `create` does. Values that were set stay, where the new shader declares them alike.
  void setShader(Ref<Shader> shader);

  /// The part of the target that it reads and changes, or empty for all of it.
  Rect viewport;

 private:
  PostEffect() = default;
};

}  // namespace marsh
