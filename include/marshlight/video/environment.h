#pragma once

#include <marshlight/assets/float_image.h>
#include <marshlight/video/resource.h>

#include <memory>

namespace marsh {

struct EnvironmentData;

/// Light from all around, taken from a panorama.
class Environment : public Resource {
 public:
  /// `panorama` is equirectangular: its top row is +Y, its middle is +X, and +Z is three quarters across. Throws
  /// `Error` if it is empty, its pixels do not match its size, or one of them is negative or not finite.
  static Ref<Environment> create(FloatImage panorama);
  ~Environment() override;

 private:
  friend struct EnvironmentData;

  explicit Environment(FloatImage panorama);

  std::unique_ptr<EnvironmentData> data_;
};

}  // namespace marsh
