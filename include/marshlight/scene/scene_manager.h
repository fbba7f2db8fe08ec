#pragma once

#include <marshlight/core/event.h>
#include <marshlight/scene/asset_cache.h>
#include <marshlight/scene/collision_response.h>
#include <marshlight/scene/light_node.h>
#include <marshlight/scene/mesh_node.h>
#include <marshlight/scene/model_node.h>
#include <marshlight/scene/orbit_camera.h>
#include <marshlight/scene/primitives.h>
#include <marshlight/scene/ray.h>
#include <marshlight/video/surface_images.h>

#include <cstddef>
#include <memory>
#include <optional>
#include <span>
#include <string_view>
#include <vector>

namespace marsh {

class FileSystem;
class JobPool;
class Logger;
class VideoDriver;

/// What one `drawAll` found inside and outside the view. Hidden nodes are not counted.
struct CullingStatistics {
  std::size_t drawnMeshNodes = 0;
  std::size_t culledMeshNodes = 0;
  std::size_t drawnLights = 0;
  std::size_t culledLights = 0;
  /// Each `DrawableNode`.
  std::size_t drawnOtherNodes = 0;
  std::size_t culledOtherNodes = 0;
};

/// A tree of nodes, and the camera and light to draw it with. Each `add` call puts its node under the root.
class SceneManager {
 public:
  /// Devices make their own scene manager: see `createDevice`.
  SceneManager(VideoDriver& driver, FileSystem& files, JobPool& jobs, Logger& logger);
  SceneManager(const SceneManager&) = delete;
  SceneManager& operator=(const SceneManager&) = delete;
  ~SceneManager();

  [[nodiscard]] const Ref<Node>& getRootNode() const;
  /// Removes every node and the active camera, and cancels `addModelInBackground`. The settings for light stay.
  void clear();

  /// Adds a node of any class, and returns it.
  template <class Kind>
  Ref<Kind> add(Ref<Kind> node) {
    getRootNode()->addChild(node);
    return node;
  }

  /// Loads a model through the file system. If that fails, it throws `Error` and the scene is as it was.
  /// The model's cameras do not become active.
  Ref<ModelNode> addModel(std::string_view path);
  /// Returns at once. A later `advance` adds the model, if it loads, and then calls `onDone`.
  Ref<BackgroundLoad> addModelInBackground(std::string_view path, LoadCallback onDone = {});
  /// Waits for all background loads, and does for them what `advance` would.
  void finishLoading();
  /// Like `addModel`, and then takes on what the file says about light, fog and the active camera.
  Ref<ModelNode> loadScene(std::string_view path);
  /// Writes the scene as a .glb file on the disk. If it throws `Error`, a file that was at `path` is still whole.
  void saveScene(std::string_view path);
  /// The same for one node and its descendants, without the scene's settings. The node need not be in this scene.
  void saveNode(const Ref<Node>& node, std::string_view path);
  /// What loads models and textures, and keeps them.
  [[nodiscard]] AssetCache& getAssets();

  Ref<MeshNode> addMeshNode(Ref<Mesh> mesh, Ref<Material> material = {});

  /// Equal shapes that are added one after another share a mesh.
  Ref<MeshNode> addCube(const CubeShape& shape = {}, Ref<Material> material = {});
  Ref<MeshNode> addSphere(const SphereShape& shape = {}, Ref<Material> material = {});
  Ref<MeshNode> addPlane(const PlaneShape& shape = {}, Ref<Material> material = {});
  Ref<MeshNode> addCylinder(const CylinderShape& shape = {}, Ref<Material> material = {});
  Ref<MeshNode> addCone(const ConeShape& shape = {}, Ref<Material> material = {});
  Ref<MeshNode> addTorus(const TorusShape& shape = {}, Ref<Material> material = {});

  /// Adds a camera at `position` that looks at `target`, and makes it active.
  Ref<CameraNode> addCamera(const glm::vec3& position = {0.0f, 0.0f, 5.0f},
                            const glm::vec3& target = {0.0f, 0.0f, 0.0f}, const Lens& lens = {});
  /// Adds a camera that frames the scene and follows the mouse, and makes it active.
  Ref<OrbitCamera> addOrbitCamera();
  /// The camera need not be in this scene. With none, `drawAll` frames the scene.
  void setActiveCamera(Ref<CameraNode> camera);
  [[nodiscard]] const Ref<CameraNode>& getActiveCamera() const;

  Ref<LightNode> addLight(const Light& light = {});

  /// Light from a panorama. Null, the default, is the built-in studio.
  void setEnvironment(Ref<Environment> environment);
  [[nodiscard]] const Ref<Environment>& getEnvironment() const;
  /// Turns the environment about +Y, in radians.
  void setEnvironmentRotation(float angle);
  [[nodiscard]] float getEnvironmentRotation() const;
  /// Draws the environment behind everything. Off by default.
  void setEnvironmentVisible(bool visible);
  [[nodiscard]] bool isEnvironmentVisible() const;
  /// The strength of the environment. With no value, which is the default, it is 1; but the studio's is 0 while the
  /// scene has any light nodes, even hidden ones, or 0.5 if all of them keep it.
  void setEnvironmentIntensity(std::optional<float> intensity);
  /// The strength that applies now.
  [[nodiscard]] float getEnvironmentIntensity() const;
  /// Light that comes evenly from all sides, in linear light. None by default.
  void setAmbientLight(const glm::vec3& light);
  [[nodiscard]] glm::vec3 getAmbientLight() const;
  /// Multiplies light before tone mapping.
  void setExposure(float exposure);
  [[nodiscard]] float getExposure() const;
  void setToneMapping(ToneMapping toneMapping);
  [[nodiscard]] ToneMapping getToneMapping() const;

  void setFog(const Fog& fog);
  [[nodiscard]] const Fog& getFog() const;
  /// Up to six planes in world space. A point is drawn where `dot(plane, vec4(point, 1)) >= 0` for all of them.
  void setClipPlanes(std::span<const glm::vec4> planes);
  [[nodiscard]] std::span<const glm::vec4> getClipPlanes() const;

  /// Moves animations, particles and every other scheduled node on. `Device::run` calls this with its timer's step.
  void advance(double seconds);
  /// The sum of those steps, which shaders see.
  [[nodiscard]] double getTime() const;

  /// A box in world space around the boxes of the visible nodes.
  [[nodiscard]] Box getBounds() const;
  /// The smallest box in world space around their vertices. It reads the vertices, so it is slower.
  [[nodiscard]] Box computeTightBounds() const;

  /// Draws the scene into the driver's target, between `beginScene` and `endScene`. Its view stays set, for draws of
  /// your own.
  void drawAll();
  /// Draws what `camera` sees into a part of the target, or all of it for an empty `viewport`. A `background` clears
  /// that part first, which a view on top of another needs.
  void drawAll(CameraNode& camera, const Rect& viewport = {}, std::optional<Color> background = {});
  /// Between frames: the depth, normals and node ids of what `drawAll` would show on the screen.
  [[nodiscard]] SurfaceImages readSurfaces(SurfaceChannels channels = {});
  [[nodiscard]] SurfaceImages readSurfaces(CameraNode& camera, Size size, SurfaceChannels channels = {});
  /// The counts of the last `drawAll`.
  [[nodiscard]] const CullingStatistics& getCullingStatistics() const;

  /// The nearest drawn triangle along a ray. Throws `Error` if the ray is not finite or has no direction.
  [[nodiscard]] std::optional<RayHit> pick(const Ray& ray, const PickOptions& options = {});
  /// One result for each ray. It looks for changes in the scene only once, which is quicker among many meshes.
  [[nodiscard]] std::vector<std::optional<RayHit>> pickMany(std::span<const Ray> rays, const PickOptions& options = {});
  /// What `drawAll` would show at a place on the screen, such as that of a mouse event.
  [[nodiscard]] std::optional<RayHit> pickAt(const glm::vec2& pixel, const PickOptions& options = {});
  /// `CameraNode`'s calls of these names, for the camera that `drawAll` would use and the whole screen.
  [[nodiscard]] Ray screenToRay(const glm::vec2& pixel);
  [[nodiscard]] std::optional<glm::vec2> worldToScreen(const glm::vec3& point);

  /// Where an ellipsoid ends that is moved through the visible triangles, sliding along those that it meets. One that
  /// starts embedded is first moved out. No node is changed. Throws `Error` if a value is outside its range.
  [[nodiscard]] MoveResult moveEllipsoid(const EllipsoidMove& move, const Collider& collider = {});
  /// Makes `node` collide and fall, by adding a `CollisionResponse` as its child. Remove that to stop it.
  Ref<CollisionResponse> addCollisionResponse(const Ref<Node>& node, const CollisionSettings& settings = {});

  /// Hands an event to the active camera, and returns true if that used it. A device calls this by itself.
  bool handleEvent(const Event& event);

 private:
  struct State;

  void prepareCamera(CameraNode& camera, Size size);
  /// Prepares the camera of `drawAll` for the screen, and returns the screen as a viewport that is not empty.
  Rect prepareForScreen();
  [[nodiscard]] View makeView(CameraNode& camera, const Rect& viewport);

  std::unique_ptr<State> state_;
};

}  // namespace marsh
