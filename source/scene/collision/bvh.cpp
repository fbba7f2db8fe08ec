#include "scene/collision/bvh.h"

#include <algorithm>

namespace marsh::collision {
namespace {

using Items = std::span<Bvh::Item>;

constexpr int kBins = 12;
/// A split is chosen from this many items at most, so the upper levels cost little more than moving their items.
constexpr std::size_t kSamples = 96;
/// Up to here a split is by count, which fills the lowest levels.
constexpr std::size_t kFewItems = 16;
/// From here on too, which keeps any input within Bvh::kMaxDepth.
constexpr int kDepthOfEvenSplits = 28;

struct Extent {
  Float4 low = splat(BoxQuad::kInfinity);
  Float4 high = splat(-BoxQuad::kInfinity);
  float count = 0.0f;

  void add(const Extent& other) {
    low = minLanes(low, other.low);
    high = maxLanes(high, other.high);
    count += other.count;
  }
  /// NaN if it is empty.
  [[nodiscard]] float getCost() const {
    const Float4 size = high - low;
    return (size[0] * (size[1] + size[2]) + size[1] * size[2]) * count;
  }
};

float getCenter(const Bvh::Item& item, int axis) {
  return (&item.box.min.x)[axis] * 0.5f + (&item.box.max.x)[axis] * 0.5f;
}

template <class Visit>
void forEachSample(Items items, const Visit& visit) {
  const std::size_t stride = (items.size() + kSamples - 1) / kSamples;
  // Even steps could fall on one column of a grid.
  std::uint32_t scatter = 0;
  for (std::size_t first = 0; first + stride <= items.size(); first += stride) {
    visit(items[first + (std::uint64_t{scatter} * stride >> 32)]);
    scatter += 0x9e3779b9u;
  }
}

/// The place along `axis` that the surface area heuristic favours for centres from `low` to `high`, or else `low`.
float findPlane(Items items, int axis, float low, float high) {
  const float scale = kBins / (high - low);
  if (!std::isnormal(scale)) return low;
  std::array<Extent, kBins> bins;
  forEachSample(items, [&](const Bvh::Item& item) {
    const int bin = std::min(static_cast<int>((getCenter(item, axis) - low) * scale), kBins - 1);
    bins[bin].add({toLanes(item.box.min), toLanes(item.box.max), 1.0f});
  });
  std::array<float, kBins> costsAbove{};
  Extent above;
  for (int bin = kBins - 1; bin > 0; --bin) {
    above.add(bins[bin]);
    costsAbove[bin] = above.getCost();
  }
  Extent below;
  float leastCost = BoxQuad::kInfinity;
  int best = 0;
  for (int bin = 1; bin < kBins; ++bin) {
    below.add(bins[bin - 1]);
    const float cost = below.getCost() + costsAbove[bin];
    best = cost < leastCost ? bin : best;
    leastCost = std::min(leastCost, cost);
  }
  return low + static_cast<float>(best) / scale;
}

/// Unlike std::partition it has no branch to mispredict.
std::size_t partition(Items items, int axis, float plane) {
  std::size_t below = 0;
  for (Bvh::Item& item : items) {
    const bool isBelow = getCenter(item, axis) < plane;
    std::swap(item, items[below]);
    below += isBelow;
  }
  return below;
}

/// Orders the items into two groups, and returns the size of the first. Neither is empty.
std::size_t split(Items items, int depth) {
  if (items.size() <= kLanes) return items.size() / 2;
  Extent centers;
  forEachSample(items, [&](const Bvh::Item& item) {
    const Float4 center = toLanes(item.box.min) * 0.5f + toLanes(item.box.max) * 0.5f;
    centers.add({center, center});
  });
  const Float4 size = centers.high - centers.low;
  int axis = size[0] >= size[1] ? 0 : 1;
  if (size[2] > size[axis]) axis = 2;

  if (items.size() > kFewItems && depth < kDepthOfEvenSplits) {
    const std::size_t below = partition(items, axis, findPlane(items, axis, centers.low[axis], centers.high[axis]));
    if (below != 0 && below != items.size()) return below;
  }
  const std::size_t half = (items.size() / 2 + kLanes - 1) / kLanes * kLanes;
  std::ranges::nth_element(items, items.begin() + static_cast<std::ptrdiff_t>(half), {},
                           [axis](const Bvh::Item& item) { return getCenter(item, axis); });
  return half;
}

}  // namespace

void Bvh::build(std::span<Item> items, std::size_t leafSize, const AddLeaf& addLeaf) {
  clear();
  if (items.empty()) return;
  branches_.reserve(items.size() / (2 * leafSize) + 1);
  addBranch(items, 0, leafSize, addLeaf);
}

void Bvh::build(std::span<Item> items) {
  build(items, 1, [](std::span<const Item> leaf) { return leaf[0].id; });
}

std::uint32_t Bvh::addBranch(std::span<Item> items, int depth, std::size_t leafSize, const AddLeaf& addLeaf) {
  std::array<Items, kLanes> groups = {items};
  for (std::size_t count = 1; count < kLanes; ++count) {
    // A group that fits one branch stays whole, unless there are lanes here for all its leaves.
    const auto urgency = [&](Items group) {
      const std::size_t leaves = (group.size() + leafSize - 1) / leafSize;
      return leaves > kLanes || leaves + count <= kLanes + 1 ? leaves : 0;
    };
    Items& group = *std::ranges::max_element(groups, {}, urgency);
    if (urgency(group) < 2) break;
    const std::size_t first = split(group, depth);
    groups[count] = group.subspan(first);
    group = group.first(first);
  }

  const auto index = static_cast<std::uint32_t>(branchCount_++);
  branches_.reserve(branchCount_, index);
  Branch branch;
  for (std::size_t lane = 0; lane < kLanes && !groups[lane].empty(); ++lane) {
    Box box;
    if (groups[lane].size() <= leafSize) {
      branch.children[lane] = addLeaf(groups[lane]) | kLeaf;
      for (const Item& item : groups[lane]) box = {glm::min(box.min, item.box.min), glm::max(box.max, item.box.max)};
    } else {
      branch.children[lane] = addBranch(groups[lane], depth + 1, leafSize, addLeaf);
      box = join(branches_[branch.children[lane]].boxes);
    }
    branch.boxes.set(lane, box);
  }
  branches_[index] = branch;
  return index;
}

Box join(const BoxQuad& boxes) {
  Box box;
#pragma GCC unroll 3
  for (int axis = 0; axis < 3; ++axis) {
    const Float4 low = boxes.sides[axis];
    const Float4 high = boxes.sides[axis + 3];
    box.min[axis] = std::min({low[0], low[1], low[2], low[3]});
    box.max[axis] = std::max({high[0], high[1], high[2], high[3]});
  }
  return box;
}

double Bvh::measureCost() const {
  if (branchCount_ == 0) return 0.0;
  double area = 0.0;
  for (std::size_t index = 0; index < branchCount_; ++index) {
    const auto getSize = [&](std::size_t axis) {
      return maxLanes(branches_[index].boxes.sides[axis + 3] - branches_[index].boxes.sides[axis], splat(0.0f));
    };
    const Float4 areas = getSize(0) * (getSize(1) + getSize(2)) + getSize(1) * getSize(2);
    area += (areas[0] + areas[1]) + (areas[2] + areas[3]);
  }
  const Box root = join(branches_[0].boxes);
  return area / Extent{toLanes(root.min), toLanes(root.max), 1.0f}.getCost();
}

}  // namespace marsh::collision
