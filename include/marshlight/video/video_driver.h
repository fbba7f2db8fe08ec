#pragma once

#include <marshlight/video/driver_type.h>
#include <marshlight/video/material.h>
#include <marshlight/video/mesh.h>
#include <marshlight/video/post_effect.h>
#include <marshlight/video/surface_images.h>
#include <marshlight/video/view.h>

#include <cstdint>
#include <functional>
#include <memory>
#include <span>
#include <string>
#include <vector>

namespace marsh {

class Backend;
class JobPool;
class Logger;

inline constexpr Color kDefaultBackground = Color::fromRgb(0x2b2f36);

/// What one frame handed to the backend. Every driver counts alike.
struct FrameStatistics {
  std::uint64_t drawCalls = 0;
  std::uint64_t instances = 0;
  std::uint64_t triangles = 0;
  std::uint64_t lines = 0;
  std::uint64_t points = 0;
  /// The counts above leave shadows out.
  std::uint64_t shadowMaps = 0;
  std::uint64_t shadowDrawCalls = 0;
};

/// What a draw may have besides a mesh, a material and transforms. All of it is copied.
struct DrawOptions {
  Pose pose{};
  /// One for each instance, or none. They multiply the base colour.
  std::span<const glm::vec4> colors{};
  /// What `SurfaceImages::ids` shows for the draw.
  std::uint32_t id = 0;
  /// The mesh is not seen, and only casts its shadow.
  bool shadowOnly = false;
};

/// Draws frames, the same on every backend. A call that is out of order or has a bad argument throws `Error`.
class VideoDriver {
 public:
  /// Devices make their own driver: see `createDevice`.
  VideoDriver(std::unique_ptr<Backend> backend, Size size, JobPool& jobs, Logger& logger);
  VideoDriver(const VideoDriver&) = delete;
  VideoDriver& operator=(const VideoDriver&) = delete;
  ~VideoDriver();

  /// Never `Auto`.
  [[nodiscard]] DriverType getType() const;
  /// What draws, in words: the GPU and its API version, or the instruction set and thread count.
  [[nodiscard]] std::string getDescription() const;
  [[nodiscard]] Size getScreenSize() const;
  /// The size of what is being drawn into: the render target, or else the screen.
  [[nodiscard]] Size getTargetSize() const;
  /// Changes the size of the screen, between frames. A device calls this when its window changes. While the size is
  /// empty, nothing is drawn to the screen.
  void resize(Size size);
  /// Sets the screen's samples for each pixel, between frames: 1, the default, or 4 for smooth edges.
  void setMsaa(int msaa);
  [[nodiscard]] int getMsaa() const;
  /// Raises the `Sampler::anisotropy` of every trilinear map to this, from 1, the default, to 16.
  void setAnisotropy(int anisotropy);
  [[nodiscard]] int getAnisotropy() const;

  /// Starts a frame, with the screen cleared to `background`.
  void beginScene(Color background = kDefaultBackground);
  /// Draws what was submitted, and shows it.
  void endScene();

  /// Sends the draws that follow to `target`, which is cleared to `background`. Null returns to the screen, as it was.
  void setRenderTarget(const Ref<Texture>& target, Color background = kDefaultBackground);
  /// Like `setRenderTarget`, but `popRenderTarget` returns to the present target as it was. Until then, `target` stands
  /// in for the screen in `setRenderTarget(nullptr)`.
  void pushRenderTarget(const Ref<Texture>& target, Color background = kDefaultBackground);
  void popRenderTarget();
  /// The colour that the present target was cleared to.
  [[nodiscard]] Color getBackground() const;
  /// Sets the camera and the light for the draws that follow. The draws of one view are sorted: opaque ones first, with
  /// equal meshes and materials joined into instanced draws, then blended ones from back to front.
  void setView(const View& view);
  void drawMesh(const Mesh& mesh, const Material& material, const glm::mat4& transform = glm::mat4(1.0f),
                const DrawOptions& options = {});
  /// Copies a mesh and a material's textures to the driver now, which their first draw would do otherwise.
  void upload(const Mesh& mesh, const Material& material);
  /// Draws `mesh` once for each of `transforms`, which are copied.
  void drawMeshInstances(const Mesh& mesh, const Material& material, std::span<const glm::mat4x3> transforms,
                         const DrawOptions& options = {});

  /// Between frames: the effects that `endScene` runs on the screen's picture, in this order. None by default.
  void setPostEffects(std::vector<Ref<PostEffect>> effects);
  [[nodiscard]] const std::vector<Ref<PostEffect>>& getPostEffects() const;
  /// Runs them now, unless this frame has already. The draws that follow are left alone, and depth starts anew.
  void applyPostEffects();
  /// Replaces the colour of the present target with what `effect` makes of `picture`, and clears its depth.
  void drawEffect(const PostEffect& effect, const Ref<Texture>& picture);

  /// The screen's pixels: the last frame, or inside a frame what has been drawn so far.
  [[nodiscard]] Image readPixels();
  /// A render target's pixels.
  [[nodiscard]] Image readPixels(const Texture& target);
  /// Between frames: the depth, normals and ids of what `draws` submits with `setView` and `drawMesh`. It is called
  /// once for each channel.
  [[nodiscard]] SurfaceImages readSurfaces(Size size, const std::function<void()>& draws,
                                           SurfaceChannels channels = {});
  /// Waits until every ended frame is completely drawn.
  void finish();

  /// The counts of the last ended frame.
  [[nodiscard]] const FrameStatistics& getStatistics() const;
  /// How many frames have ended.
  [[nodiscard]] std::uint64_t getFrameCount() const;

 private:
  struct State;
  std::unique_ptr<State> state_;
};

}  // namespace marsh
