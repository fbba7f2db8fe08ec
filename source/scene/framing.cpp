#include "scene/framing.h"

#include <glm/geometric.hpp>

#include <algorithm>
#include <cmath>

#include "core/finite.h"
#include "scene/scene_contents.h"

namespace marsh {
namespace {

/// The share of the picture's width or height that a framed scene fills.
constexpr double kFill = 0.92;

using Directions = std::array<glm::dvec3, 6>;
using Reaches = std::array<double, 6>;

/// Finds how far the drawn vertices reach along six directions. It reads only the meshes whose boxes could add to that.
class ReachFinder {
 public:
  explicit ReachFinder(const Directions& directions) : directions_(directions) {
    reaches_.fill(-std::numeric_limits<double>::infinity());
  }

  Reaches find(SceneContents& scene) {
    for (const MeshBatch& batch : scene.updateBatches()) {
      if (batch.isSky()) continue;
      for (const auto& block : batch.getBlocks()) {
        if (!reachesFurther(block->getBounds())) continue;
        for (std::size_t row = 0; row < block->getRowCount(); ++row) {
          if (reachesFurther(block->getBox(row))) add({batch.getMesh(), nullptr, block->getWorlds()[row]});
        }
      }
    }
    for (const DrawableNode* node : scene.getDrawables()) {
      if (node && node->isVisibleInTree()) add(*node);
    }
    return reaches_;
  }

 private:
  /// The most that a box could add to any of the reaches.
  [[nodiscard]] double findGain(const Box& box) const {
    double gain = 0.0;
    for (std::size_t index = 0; index < directions_.size(); ++index) {
      gain = std::max(gain, getReach(box, directions_[index]) - reaches_[index]);
    }
    return gain;
  }
  [[nodiscard]] bool reachesFurther(const Box& box) const { return !box.isEmpty() && findGain(box) > 0.0; }

  /// A node that offers no meshes counts with its box.
  void add(const DrawableNode& node) {
    const Box box = node.getLocalBounds().transformed(glm::mat4x3(node.getWorldTransform()));
    if (!isFinite(box.getSize()) || !reachesFurther(box)) return;
    bool hasMeshes = false;
    const auto rank = [&](const Box& part) -> std::optional<double> {
      hasMeshes = true;
      const double gain = findGain(part);
      // On level ground, rounding alone would make each part seem to reach further than the last.
      const double rounding = glm::length(glm::dvec3(glm::max(-part.min, part.max))) * 0x1p-22;
      return gain > rounding ? std::optional(-gain) : std::nullopt;
    };
    node.visitWantedMeshes(std::ref(rank), [&](const MeshPlacement& placement) {
      hasMeshes = true;
      if (reachesFurther(placement.mesh.getBounds(placement.pose).transformed(placement.transform))) add(placement);
    });
    for (std::size_t index = 0; !hasMeshes && index < directions_.size(); ++index) {
      reaches_[index] = std::max(reaches_[index], getReach(box, directions_[index]));
    }
  }

  void add(const MeshPlacement& placement) {
    const MeshData& mesh = placement.mesh.getData();
    const glm::mat4x3& world = placement.transform;
    if (!placement.pose.isEmpty()) placement.mesh.computePositions(placement.pose, posed_);
    const std::vector<glm::vec3>& positions = placement.pose.isEmpty() ? mesh.positions : posed_;
    // The directions in the mesh's own space, as a lane each.
    std::array<std::array<Float4, 3>, 2> local{};
    for (std::size_t index = 0; index < directions_.size(); ++index) {
      for (int axis = 0; axis < 3; ++axis) {
        local[index / kLanes][axis][index % kLanes] =
            static_cast<float>(glm::dot(directions_[index], glm::dvec3(world[axis])));
      }
    }
    Float4 first = splat(-BoxQuad::kInfinity);
    Float4 second = first;
    const auto addVertex = [&](const glm::vec3& vertex) {
      first = maxLanes(first, local[0][0] * vertex.x + local[0][1] * vertex.y + local[0][2] * vertex.z);
      second = maxLanes(second, local[1][0] * vertex.x + local[1][1] * vertex.y + local[1][2] * vertex.z);
    };
    if (mesh.indices.empty()) std::ranges::for_each(positions, addVertex);
    for (const std::uint32_t index : mesh.indices) addVertex(positions[index]);

    for (std::size_t index = 0; index < directions_.size(); ++index) {
      const float reach = index < kLanes ? first[index] : second[index - kLanes];
      reaches_[index] = std::max(reaches_[index], reach + glm::dot(directions_[index], glm::dvec3(world[3])));
    }
  }

  Directions directions_;
  Reaches reaches_;
  std::vector<glm::vec3> posed_;
};

/// The scene between two pairs of planes that lean in towards the camera, measured from a centre along its axes.
struct Wedges {
  /// Where each pair meets, across the view.
  glm::dvec2 middle;
  /// Half the gap between the planes of each pair, at the depth of the centre.
  glm::dvec2 halfGap;
  /// How far the scene reaches towards the camera.
  double front;
};

Wedges fitWedges(SceneContents& scene, const glm::dmat3& axes, const glm::dvec3& center, const glm::dvec2& slope) {
  const Directions directions = {axes[2] * slope.x + axes[0],
                                 axes[2] * slope.x - axes[0],
                                 axes[2] * slope.y + axes[1],
                                 axes[2] * slope.y - axes[1],
                                 axes[2],
                                 axes[2]};
  Reaches reaches = ReachFinder(directions).find(scene);
  for (std::size_t index = 0; index < reaches.size(); ++index) reaches[index] -= glm::dot(directions[index], center);
  const glm::dvec2 positive(reaches[0], reaches[2]);
  const glm::dvec2 negative(reaches[1], reaches[3]);
  return {(positive - negative) / 2.0, (positive + negative) / 2.0, reaches[4]};
}

}  // namespace

double getReach(const Box& box, const glm::dvec3& direction) {
  const glm::dvec3 furthest = glm::max(direction * glm::dvec3(box.min), direction * glm::dvec3(box.max));
  return furthest.x + furthest.y + furthest.z;
}

Box computeTightBounds(SceneContents& scene) {
  const Reaches reaches =
      ReachFinder({{{1, 0, 0}, {0, 1, 0}, {0, 0, 1}, {-1, 0, 0}, {0, -1, 0}, {0, 0, -1}}}).find(scene);
  // Subtracting from zero, unlike negating, never gives -0.
  return {0.0 - glm::dvec3(reaches[3], reaches[4], reaches[5]), 0.0 + glm::dvec3(reaches[0], reaches[1], reaches[2])};
}

Framing findFraming(SceneContents& scene, const glm::dmat3& orientation, const Lens& lens, Size picture) {
  const Box bounds = computeTightBounds(scene);
  const glm::dvec3 center = (glm::dvec3(bounds.min) + glm::dvec3(bounds.max)) / 2.0;
  // Far from the origin, a float holds the bounds and the camera's position only to within this.
  const double rounding = glm::length(center) * std::numeric_limits<float>::epsilon() / 2.0;
  const double diagonal = glm::distance(glm::dvec3(bounds.min), glm::dvec3(bounds.max));

  const glm::dvec2 slope =
      glm::dvec2(static_cast<double>(picture.width) / picture.height, 1.0) * (std::tan(lens.fieldOfView / 2.0) * kFill);
  Wedges wedges = fitWedges(scene, orientation, center, lens.orthographic ? glm::dvec2(0.0) : slope);
  const glm::dvec2 distances = wedges.halfGap / slope;
  const double clearance = (lens.orthographic ? 0.0 : std::max(wedges.front, 0.0)) + diagonal * 0.01;
  // A single point has no size to go by.
  if (diagonal == 0.0 && std::max(distances.x, distances.y) < rounding * 1e-3 + 1e-30) {
    return {center, std::max(1.0, glm::length(center) * 1e-3)};
  }
  const double distance = std::max({distances.x, distances.y, clearance}) + rounding / std::min(slope.x, slope.y);
  // Along the side with room to spare, the scene fills a narrower wedge, and is centred in that one.
  if (!lens.orthographic) wedges = fitWedges(scene, orientation, center, glm::max(wedges.halfGap, 0.0) / distance);
  return {center + orientation * glm::dvec3(wedges.middle, 0.0), distance};
}

}  // namespace marsh
