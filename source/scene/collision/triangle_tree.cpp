#include "scene/collision/triangle_tree.h"

#include "core/finite.h"

namespace marsh::collision {
namespace {

/// About as many searches without a tree as take the time of building one.
constexpr int kSearchesPerBuild = 12;
/// How many times slower than a new tree a refitted one may be, and still be good.
constexpr double kTolerableWear = 2.0;

}  // namespace

bool TriangleTree::isCurrent(const Pose& pose) const {
  return revision_ == mesh_.getRevision() && std::ranges::equal(joints_, pose.joints) &&
         std::ranges::equal(morphWeights_, pose.morphWeights);
}

void TriangleTree::follow(const Pose& pose) {
  if (isCurrent(pose)) return;
  revision_.reset();
  bounds_ = mesh_.getBounds(pose);
  if (!pose.isEmpty()) mesh_.computePositions(pose, posed_);
  joints_.assign(pose.joints.begin(), pose.joints.end());
  morphWeights_.assign(pose.morphWeights.begin(), pose.morphWeights.end());
  positions_ = pose.isEmpty() ? mesh_.getData().positions.data() : posed_.data();
  revision_ = mesh_.getRevision();

  const bool finite = pose.isEmpty() || std::ranges::all_of(posed_, [](const glm::vec3& at) { return isFinite(at); });
  const auto count = static_cast<std::uint32_t>(finite ? mesh_.getPrimitiveCount() : 0);
  if (std::exchange(triangleCount_, count) != count) fit_ = Fit::None;
  searchesUntilBuild_ = revision_ == 0 && pose.isEmpty() ? 0 : kSearchesPerBuild;
  if (fit_ == Fit::None) return;
  bvh_.refit([this](std::uint32_t triangle) { return getBox(triangle); });
  fit_ = bvh_.measureCost() <= costWhenBuilt_ * kTolerableWear ? Fit::Good : Fit::Poor;
}

inline Box TriangleTree::getBox(std::uint32_t triangle) const {
  const auto [a, b, c] = getTriangle(triangle);
  const Float4 low = minLanes(minLanes(toLanes(a), toLanes(b)), toLanes(c));
  const Float4 high = maxLanes(maxLanes(toLanes(a), toLanes(b)), toLanes(c));
  return {{low[0], low[1], low[2]}, {high[0], high[1], high[2]}};
}

BoxQuad TriangleTree::getBoxes(std::uint32_t first) const {
  BoxQuad boxes;
  for (std::uint32_t lane = 0; lane < kLanes && first + lane < triangleCount_; ++lane) {
    boxes.set(lane, getBox(first + lane));
  }
  return boxes;
}

void TriangleTree::build() {
  const LargeBuffer<Bvh::Item> items(triangleCount_ + 1);
  for (std::uint32_t triangle = 0; triangle < triangleCount_; ++triangle)
    items[triangle] = {getBox(triangle), triangle};
  fit_ = Fit::None;
  bvh_.build({items.data(), triangleCount_});
  costWhenBuilt_ = bvh_.measureCost();
  fit_ = Fit::Good;
}

}  // namespace marsh::collision
