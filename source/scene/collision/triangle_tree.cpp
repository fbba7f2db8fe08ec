#include "scene/collision/triangle_tree.h"

#include "core/finite.h"

namespace marsh::collision {
namespace {

/// About as many searches without a tree as take the time of each.
constexpr int kSearchesPerRefit = 3;
constexpr int kSearchesPerBuild = 24;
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
  fit_ = fit_ != Fit::None && triangleCount_ == count ? Fit::Stale : Fit::None;
  triangleCount_ = count;
  searchesSinceChange_ = revision_ == 0 && pose.isEmpty() ? kSearchesPerBuild : 0;
}

void TriangleTree::improveIfDue() {
  ++searchesSinceChange_;
  if (fit_ == Fit::Stale && searchesSinceChange_ > kSearchesPerRefit) refit();
  if (fit_ != Fit::Good && searchesSinceChange_ > kSearchesPerBuild) build();
}

void TriangleTree::refit() {
  bvh_.refit([this](std::uint32_t leaf) {
    copyCorners(leaves_[leaf]);
    return join(leaves_[leaf].getBoxes());
  });
  fit_ = bvh_.measureCost() <= costWhenBuilt_ * kTolerableWear ? Fit::Good : Fit::Poor;
}

void TriangleTree::copyCorners(Leaf& leaf) const {
  const auto getVerticesOf = [&](std::size_t lane) { return getVertices(mesh_.getData(), leaf.numbers[lane]); };
  const std::array vertices = {getVerticesOf(0), getVerticesOf(1), getVerticesOf(2), getVerticesOf(3)};
#pragma GCC unroll 3
  for (std::size_t corner = 0; corner < 3; ++corner) {
    const glm::vec3& a = positions_[vertices[0][corner]];
    const glm::vec3& b = positions_[vertices[1][corner]];
    const glm::vec3& c = positions_[vertices[2][corner]];
    const glm::vec3& d = positions_[vertices[3][corner]];
    leaf.corners[corner] = {Float4{a.x, b.x, c.x, d.x}, Float4{a.y, b.y, c.y, d.y}, Float4{a.z, b.z, c.z, d.z}};
  }
}

TriangleTree::Leaf TriangleTree::makeRun(std::uint32_t first) const {
  Leaf leaf;
  leaf.count = std::min<std::size_t>(kLanes, triangleCount_ - first);
  for (std::uint32_t lane = 0; lane < kLanes; ++lane) leaf.numbers[lane] = std::min(first + lane, triangleCount_ - 1);
  copyCorners(leaf);
  return leaf;
}

void TriangleTree::build() {
  const LargeBuffer<Bvh::Item> items(triangleCount_ + 1);
  forEachTriangle([&](std::uint32_t number, const Corners& corners) {
    const auto& [a, b, c] = corners;
    items[number] = {{glm::min(glm::min(a, b), c), glm::max(glm::max(a, b), c)}, number};
  });
  fit_ = Fit::None;
  leaves_.reserve(triangleCount_ / 3 + 1);
  std::uint32_t leafCount = 0;
  bvh_.build({items.data(), triangleCount_}, kLanes, [&](std::span<const Bvh::Item> triangles) {
    leaves_.reserve(leafCount + 1, leafCount);
    Leaf& leaf = leaves_[leafCount];
    leaf.count = triangles.size();
    for (std::size_t lane = 0; lane < kLanes; ++lane) leaf.numbers[lane] = triangles[std::min(lane, leaf.count - 1)].id;
    copyCorners(leaf);
    return leafCount++;
  });
  costWhenBuilt_ = bvh_.measureCost();
  fit_ = Fit::Good;
}

}  // namespace marsh::collision
