#pragma once

#include <marshlight/video/view.h>

#include <vector>

#include "shaders/interface.h"
#include "video/shadow_bodies.h"

// Where the shadow maps of a light look. Positions are relative to the view's camera.
namespace marsh {

/// The texels along each edge of a map that lie outside what it is fitted to: room for the filter and its bias.
inline constexpr int kShadowMargin = 8;

struct ShadowView {
  /// To the map's clip space.
  glm::dmat4 projection;
  /// Where the light travels.
  glm::vec3 axis;
  /// 0 for a map that no pixel needs.
  int side;
  /// A caster that need not be drawn, or null.
  const Body* idle;
  /// Around the light, or for a directional one the camera. What is outside it casts nothing.
  glm::vec4 sphere;
  /// Where the atlas holds it. Empty if nothing casts into it.
  Rect place{};
};

/// The most maps that a light can have.
int countShadowMaps(const Light& light);

/// Each appends the light's maps to `views`, and tells `packed` of them.
void fitCascades(const Shadow& shadow, int side, const ShadowBodies& bodies, const shaders::ViewUniforms& camera,
                 shaders::DirectionalLight& packed, std::vector<ShadowView>& views);
void fitLocalMaps(const Light& light, int side, const ShadowBodies& bodies, const shaders::ViewUniforms& camera,
                  shaders::LocalLight& packed, std::vector<ShadowView>& views);

}  // namespace marsh
