#pragma once

#include <vector>

#include "video/draw_queue.h"
#include "video/shadow_atlas.h"
#include "video/view_lights.h"

namespace marsh {

/// Notes what one view draws, and then draws the shadow maps of its lights.
class ShadowRenderer {
 public:
  explicit ShadowRenderer(Backend& backend) : backend_(backend), atlases_(backend) {}

  /// `caster` is null for instances that do not cast.
  void add(const DrawSetup* caster, ShadowRole role, const Box& bounds, const Instances& instances,
           const glm::vec3& camera);
  /// Draws the maps for the draws that are about to join `reader`. It tells `lights` and `uniforms` of them, and adds
  /// to the data of `reader`. Returns the atlas, or nothing if no shadow falls.
  TextureHandle render(ViewLights& lights, shaders::ViewUniforms& uniforms, std::span<const glm::vec4> poses,
                       PassBuilder& reader, FrameStatistics& statistics);
  void clear();
  void endFrame() { atlases_.endFrame(); }

 private:
  struct Caster {
    DrawSetup setup;
    glm::vec4 numbers;
    /// Its first body, its first transform and, if it has colours, its first colour.
    std::size_t body;
    std::size_t transform;
    std::optional<std::size_t> color;
    std::size_t count;
  };

  void fitMaps(ViewLights& lights, shaders::ViewUniforms& uniforms);
  void queueCasters(const ShadowView& view, const glm::vec3& camera);
  void describeMaps(Size atlas, AppendBuffer<glm::vec4>& data, shaders::ViewUniforms& uniforms) const;

  Backend& backend_;
  AtlasPool atlases_;
  ShadowBodies bodies_;
  std::vector<Caster> casters_;
  std::vector<glm::mat4x3> transforms_;
  std::vector<glm::vec4> colors_;
  std::vector<ShadowView> views_;
  std::vector<glm::mat4x3> culledTransforms_;
  std::vector<glm::vec4> culledColors_;
  DrawQueue queue_;
  PassBuilder pass_;
};

}  // namespace marsh
