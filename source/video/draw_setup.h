#pragma once

#include <marshlight/video/material.h>
#include <marshlight/video/mesh.h>

#include "shaders/interface.h"
#include "video/backend.h"

namespace marsh {

class ResourceCache;
struct ViewSetup;

/// A mesh and a material by value, in the backend's terms, so that both may change or die before the draw is run.
struct DrawSetup {
  /// Without its uniforms and instances.
  Draw draw;
  shaders::MaterialUniforms material{};
};

/// Chooses the shader, its features and its textures, and uploads what the backend lacks. `mesh` is not empty.
/// Throws Error if a number in `material` is not finite.
DrawSetup setUpDraw(const Mesh& mesh, const Material& material, const ViewSetup& view, ResourceCache& resources);

}  // namespace marsh
