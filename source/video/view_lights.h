#pragma once

#include <span>
#include <vector>

#include "video/append_buffer.h"
#include "video/light_clusters.h"
#include "video/view_setup.h"

namespace marsh {

inline constexpr std::size_t kMaxLocalLights = 1024;
inline constexpr std::size_t kMaxShadowedLocalLights = 16;

struct ShadowedLight {
  Light light;
  /// Among the directional lights, or the local ones.
  std::size_t index;
};

/// The lights of one view, in the form that shaders read.
class ViewLights {
 public:
  /// Adds `lights` to `view`. Those that are dark or not finite are skipped. Returns false if the rest pass a limit;
  /// then those that matter most to the view are kept.
  bool set(std::span<const Light> lights, ViewSetup& view);

  [[nodiscard]] std::span<const ShadowedLight> getShadowed() const { return shadowed_; }
  [[nodiscard]] std::span<shaders::LocalLight> getLocal() { return local_; }
  /// Appends the local lights and their clusters to a pass's data, and notes in `uniforms` where.
  void write(AppendBuffer<glm::vec4>& data, shaders::ViewUniforms& uniforms) const;

 private:
  struct Candidate {
    /// Points into one array, and so orders candidates too.
    const Light* light;
    float relevance;
    shaders::LocalLight packed;
    bool hasShadow;
  };

  static bool keepStrongest(std::vector<Candidate>& candidates, std::size_t limit);
  bool chooseDirectional(std::span<const Light> lights, shaders::ViewUniforms& uniforms);
  bool chooseLocal(std::span<const Light> lights, const shaders::ViewUniforms& uniforms);
  void arrangeLocal(shaders::ViewUniforms& uniforms);

  std::vector<Candidate> candidates_;
  std::vector<Candidate> casting_;
  /// Those that reach every pixel come first.
  std::vector<shaders::LocalLight> local_;
  std::vector<shaders::LocalLight> clustered_;
  std::vector<ShadowedLight> shadowed_;
  LightClusters clusters_;
};

}  // namespace marsh
