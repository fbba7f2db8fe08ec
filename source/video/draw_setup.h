#pragma once

#include <marshlight/video/video_driver.h>

#include <optional>

#include "shaders/interface.h"
#include "video/backend.h"

namespace marsh {

class ResourceCache;
struct ViewSetup;

/// The layers of a view, in the order in which they are drawn.
enum class Layer : std::uint8_t { Background, Opaque, Sky, Blended, Overlay };
inline constexpr std::size_t kLayerCount = 5;

/// A mesh and a material by value, in the backend's terms, so that both may change or die before the draw is run.
struct DrawSetup {
  /// Without its uniforms, instances and viewport.
  Draw draw;
  shaders::MaterialUniforms material{};
  std::optional<shaders::ExtendedUniforms> extended;
  /// A user's shader has these after `extended`. The ResourceCache keeps them.
  std::span<const std::uint32_t> parameters;
  Layer layer = Layer::Opaque;
  Topology topology = Topology::Triangles;
  /// 0 for the engine's own draws, which statistics leave out.
  std::size_t primitiveCount = 0;
  /// Of the mesh in its pose.
  Box bounds;
};

/// What a user asked to draw. The mesh is not empty.
struct DrawRequest {
  const Mesh& mesh;
  const Material& material;
  const DrawOptions& options;
  /// Of the mesh in its pose.
  Box bounds;
};

/// Chooses the shader, its features and its textures, and uploads what the backend lacks. Throws Error if a number in
/// the material is not finite.
DrawSetup setUpDraw(const DrawRequest& request, const ViewSetup& view, ResourceCache& resources);
/// The same for a draw that writes `facts` about the surface: one of the shaders' kWrites bits, or none for a shadow
/// map. Nothing for a material that is not solid.
std::optional<DrawSetup> setUpFactsDraw(const DrawRequest& request, Features facts, const ViewSetup& view,
                                        ResourceCache& resources);

/// Covers the viewport at the far plane.
DrawSetup setUpScreenFill(Layer layer, ResourceCache& resources);
/// Clears the viewport's colour and depth.
DrawSetup setUpBackground(Color color, ResourceCache& resources);
/// Shows the view's environment, at this strength, where nothing else is.
DrawSetup setUpBackdrop(const ViewSetup& view, float strength, ResourceCache& resources);

}  // namespace marsh
