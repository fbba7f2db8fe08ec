// SceneManager: rays, and the screen.
#include <marshlight/scene/scene_manager.h>
#include <marshlight/video/video_driver.h>

#include <tuple>

#include "scene/checks.h"
#include "scene/collision/cut_out.h"
#include "scene/collision/scene_tracer.h"
#include "scene/orientation.h"
#include "scene/scene_state.h"

namespace marsh {
namespace {

using collision::Crossing;
using collision::PlacedMesh;
using collision::Triangle;

/// About as many rays past every instance as take the time of putting those into a tree.
constexpr std::size_t kRaysPerIndex = 16;

bool isOverlay(const PlacedMesh& mesh) {
  return mesh.getMaterial() && mesh.getMaterial()->depthMode == DepthMode::Overlay;
}

/// Finds the nearest drawn triangle along one ray after another.
class Picker {
 public:
  Picker(const char* call, SceneContents& scene, std::span<const glm::vec4> clipPlanes, const PickOptions& options)
      : call_(call),
        search_(call, scene, {options.subtree, nullptr, options.filter}),
        clipPlanes_(clipPlanes),
        options_(options) {
    if (!(options.maxDistance >= 0.0f)) fail("{}: maxDistance must be 0 or more, not {}", call, options.maxDistance);
  }

  void expect(std::size_t rayCount) {
    if (rayCount >= kRaysPerIndex) search_.indexDrawables();
  }

  std::optional<RayHit> pick(const Ray& ray, double nearest = 0.0,
                             double furthest = std::numeric_limits<double>::infinity(), bool overlaysOnly = false) {
    if (!isFinite(ray.origin) || !isFinite(ray.direction)) fail("{}: the ray must be finite", call_);
    if (ray.direction == glm::vec3(0.0f)) fail("{}: the ray has no direction", call_);
    collision::Probe probe{ray.origin, glm::normalize(glm::dvec3(ray.direction)),
                           std::min<double>(furthest, options_.maxDistance)};
    std::optional<RayHit> hit;
    search_.trace(probe, [&](const PlacedMesh& mesh) {
      if (overlaysOnly && !isOverlay(mesh)) return;
      mesh.trace(probe, [&](const Triangle& triangle) {
        const std::optional<Crossing> crossing = findCrossing(triangle, probe.direction);
        if (!crossing || !(crossing->distance >= nearest && crossing->distance <= probe.length)) return;
        if (hit && crossing->distance == probe.length && !winsTie(mesh, triangle, *hit)) return;
        const glm::dvec3 point = probe.origin + probe.direction * crossing->distance;
        if (!isDrawn(mesh, triangle, *crossing, point)) return;
        probe.length = crossing->distance;
        describe(hit ? *hit : hit.emplace(), mesh, triangle, *crossing, point);
      });
    });
    if (hit) {
      const MeshData& mesh = hit->mesh->getData();
      hit->texCoord = collision::SurfacePoint{mesh, hit->triangle, hit->barycentrics}.read(mesh.texCoords, {0, 0});
    }
    return hit;
  }

 private:
  /// So that the result does not depend on the order of the search.
  static bool winsTie(const PlacedMesh& mesh, const Triangle& triangle, const RayHit& hit) {
    return std::tuple(mesh.getNode().getId(), mesh.getInstance(), triangle.number) <
           std::tuple(hit.node->getId(), hit.instance, hit.triangle);
  }

  [[nodiscard]] bool isDrawn(const PlacedMesh& mesh, const Triangle& triangle, const Crossing& crossing,
                             const glm::dvec3& point) const {
    if (crossing.backFace && !options_.backFaces && !mesh.isDoubleSided()) return false;
    const auto clips = [&](const glm::dvec4& plane) { return glm::dot(plane, glm::dvec4(point, 1.0)) < 0.0; };
    if (!isOverlay(mesh) && std::ranges::any_of(clipPlanes_, clips)) return false;
    const Material* const material = mesh.getMaterial();
    return !material || material->alphaMode != AlphaMode::Mask ||
           !collision::isCutOut(*material, {mesh.getMesh().getData(), triangle.number, crossing.getBarycentrics()});
  }

  static void describe(RayHit& hit, const PlacedMesh& mesh, const Triangle& triangle, const Crossing& crossing,
                       const glm::dvec3& point) {
    if (hit.node.get() != &mesh.getNode()) hit.node = &mesh.getNode();
    if (hit.mesh.get() != &mesh.getMesh()) hit.mesh = &mesh.getMesh();
    hit.instance = mesh.getInstance();
    hit.triangle = triangle.number;
    hit.point = point;
    hit.normal = glm::normalize(triangle.getNormal()) * (crossing.backFace ? -1.0 : 1.0);
    hit.distance = static_cast<float>(crossing.distance);
    hit.barycentrics = crossing.getBarycentrics();
    hit.backFace = crossing.backFace;
  }

  const char* call_;
  collision::Search search_;
  std::span<const glm::vec4> clipPlanes_;
  const PickOptions& options_;
};

}  // namespace

std::optional<RayHit> SceneManager::pick(const Ray& ray, const PickOptions& options) {
  return Picker("SceneManager::pick", state_->contents, state_->clipPlanes, options).pick(ray);
}

std::vector<std::optional<RayHit>> SceneManager::pickMany(std::span<const Ray> rays, const PickOptions& options) {
  Picker picker("SceneManager::pickMany", state_->contents, state_->clipPlanes, options);
  std::vector<std::optional<RayHit>> hits;
  picker.expect(rays.size());
  hits.reserve(rays.size());
  for (const Ray& ray : rays) hits.push_back(picker.pick(ray));
  return hits;
}

std::optional<RayHit> SceneManager::pickAt(const glm::vec2& pixel, const PickOptions& options) {
  const Ray ray = screenToRay(pixel);
  const Size screen = state_->driver.getScreenSize();
  if (pixel.x < 0.0f || pixel.y < 0.0f || pixel.x >= static_cast<float>(screen.width) ||
      pixel.y >= static_cast<float>(screen.height)) {
    return std::nullopt;
  }
  const Ref<CameraNode> camera = state_->getCamera();
  const Lens& lens = camera->getLens();
  const double depthPerUnit = -glm::dot(getOrientation(camera->getWorldTransform())[2], glm::dvec3(ray.direction));
  const auto toDistance = [&](double depth) { return (depth - std::min(lens.nearPlane, 0.0f)) / depthPerUnit; };
  Picker picker("SceneManager::pickAt", state_->contents, state_->clipPlanes, options);
  if (auto overlay = picker.pick(ray, 0.0, std::numeric_limits<double>::infinity(), true)) return overlay;
  return picker.pick(ray, toDistance(lens.nearPlane), toDistance(lens.farPlane));
}

Ray SceneManager::screenToRay(const glm::vec2& pixel) {
  const Rect viewport = prepareForScreen();
  return state_->getCamera()->screenToRay(pixel, viewport);
}

std::optional<glm::vec2> SceneManager::worldToScreen(const glm::vec3& point) {
  const Rect viewport = prepareForScreen();
  return state_->getCamera()->worldToScreen(point, viewport);
}

Rect SceneManager::prepareForScreen() {
  const Size screen = state_->driver.getScreenSize();
  if (screen.isEmpty()) return {0, 0, 1, 1};
  prepareCamera(*state_->getCamera(), screen);
  return {0, 0, screen.width, screen.height};
}

}  // namespace marsh
