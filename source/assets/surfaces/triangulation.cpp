#include "assets/surfaces/triangulation.h"

#include <glm/common.hpp>
#include <glm/geometric.hpp>

#include <algorithm>
#include <array>
#include <functional>

#include "assets/surfaces/plane_sweep.h"
#include "core/finite.h"

namespace marsh {
namespace {

using FlatTriangle = std::array<glm::dvec2, 3>;

/// Its edges count, but its corners do not: a polygon may pass through a point twice.
bool holdsPoint(const FlatTriangle& triangle, const glm::dvec2& point) {
  const auto& [a, b, c] = triangle;
  return sideOf(a, b, point) >= 0.0 && sideOf(b, c, point) >= 0.0 && sideOf(c, a, point) >= 0.0 && point != a &&
         point != b && point != c;
}

bool missesBox(const FlatTriangle& triangle, const glm::dvec2& low, const glm::dvec2& high) {
  const auto& [a, b, c] = triangle;
  const glm::dvec2 least = glm::min(a, glm::min(b, c));
  const glm::dvec2 most = glm::max(a, glm::max(b, c));
  const auto isOutside = [&](const glm::dvec2& from, const glm::dvec2& to) {
    return sideOf(from, to, {to.y > from.y ? low.x : high.x, to.x > from.x ? high.y : low.y}) < 0.0;
  };
  return least.x > high.x || least.y > high.y || most.x < low.x || most.y < low.y || isOutside(a, b) ||
         isOutside(b, c) || isOutside(c, a);
}

/// Whether the triangles on the two sides of the diagonal from `a` to `c` face the same way.
bool isUnfolded(const glm::dvec3& a, const glm::dvec3& b, const glm::dvec3& c, const glm::dvec3& d) {
  return glm::dot(glm::cross(b - a, c - a), glm::cross(c - a, d - a)) > 0.0;
}

}  // namespace

/// Cuts off the corner with the shortest diagonal that has no other corner inside, over and over. Only a concave
/// corner can be inside, so those are kept in a k-d tree.
class Triangulator::EarClipper {
 public:
  void run(std::span<const glm::vec3> corners, std::vector<std::uint32_t>& triangles) {
    project(corners);
    const auto count = static_cast<std::uint32_t>(corners.size());
    tree_.clear();
    for (std::uint32_t corner = 0; corner < count; ++corner) {
      if (!isConvex(corner)) tree_.push_back({.corner = corner});
    }
    if (tree_.empty()) {
      for (std::uint32_t i = 1; i + 1 < count; ++i) triangles.insert(triangles.end(), {0, i, i + 1});
      return;
    }
    if (count > kMostCornersForEars && trySweep(triangles)) return;
    buildTree(tree_);
    stepsLeft_ = std::int64_t{count} * kStepsPerCorner;
    queue_.clear();
    blocked_.clear();
    survivor_ = 0;
    for (std::uint32_t corner = 0; corner < count; ++corner) offer(corner);
    for (std::uint32_t left = count; left >= 3; --left) clip(chooseEar(), triangles);
  }

 private:
  /// Far more than a real polygon takes. After that, corners are cut off unchecked, so that any input ends soon.
  static constexpr std::int64_t kStepsPerCorner = 1000;
  /// Ears have better shapes than a sweep's triangles, but long and thin ones get slow to check.
  static constexpr std::uint32_t kMostCornersForEars = 128;

  struct Corner {
    glm::dvec2 point;
    std::uint32_t previous;
    std::uint32_t next;
    /// Counts the changes of its neighbours, to tell an outdated `Ear`.
    std::uint32_t version = 0;
    bool isClipped = false;
  };

  struct Ear {
    double diagonal;
    std::uint32_t corner;
    std::uint32_t version;

    bool operator>(const Ear& other) const {
      return diagonal > other.diagonal || (diagonal == other.diagonal && corner > other.corner);
    }
  };

  /// The middle item of a range is the root of that range, and has the box around it.
  struct TreeItem {
    glm::vec2 low{};
    glm::vec2 high{};
    std::uint32_t corner = 0;
    /// Neither it nor any below it is still concave.
    bool isSpent = false;
  };

  /// Drops the axis nearest to the polygon's normal, which rounds nothing, so that it runs counter-clockwise.
  void project(std::span<const glm::vec3> corners) {
    const auto at = [&](std::size_t i) { return isFinite(corners[i]) ? glm::dvec3(corners[i]) : glm::dvec3(0.0); };
    glm::dvec3 normal(0.0);
    for (std::size_t i = 2; i < corners.size(); ++i) normal += glm::cross(at(i - 1) - at(0), at(i) - at(0));
    int axis = std::abs(normal.x) > std::abs(normal.y) ? 0 : 1;
    if (std::abs(normal.z) >= std::abs(normal[axis])) axis = 2;
    const int x = (axis + (normal[axis] < 0.0 ? 2 : 1)) % 3;
    const int y = 3 - axis - x;

    const auto last = static_cast<std::uint32_t>(corners.size() - 1);
    corners_.clear();
    corners_.reserve(corners.size());
    for (std::uint32_t i = 0; i <= last; ++i) {
      corners_.push_back({{at(i)[x], at(i)[y]}, i == 0 ? last : i - 1, i == last ? 0 : i + 1});
    }
  }

  bool trySweep(std::vector<std::uint32_t>& triangles) const {
    std::vector<glm::dvec2> points(corners_.size());
    std::ranges::transform(corners_, points.begin(), &Corner::point);
    return triangulateBySweep(points, triangles);
  }

  [[nodiscard]] FlatTriangle getTriangle(std::uint32_t corner) const {
    const Corner& own = corners_[corner];
    return {corners_[own.previous].point, own.point, corners_[own.next].point};
  }

  [[nodiscard]] bool isConvex(std::uint32_t corner) const {
    const auto [a, b, c] = getTriangle(corner);
    return sideOf(a, b, c) > 0.0;
  }

  void buildTree(std::span<TreeItem> items) {
    if (items.empty()) return;
    glm::dvec2 low = corners_[items[0].corner].point;
    glm::dvec2 high = low;
    for (const TreeItem& item : items) {
      low = glm::min(low, corners_[item.corner].point);
      high = glm::max(high, corners_[item.corner].point);
    }
    const int axis = high.x - low.x > high.y - low.y ? 0 : 1;
    const std::size_t middle = items.size() / 2;
    std::ranges::nth_element(items, items.begin() + static_cast<std::ptrdiff_t>(middle), {},
                             [&](const TreeItem& item) { return corners_[item.corner].point[axis]; });
    items[middle].low = low;
    items[middle].high = high;
    buildTree(items.first(middle));
    buildTree(items.subspan(middle + 1));
  }

  bool isBlocked(const FlatTriangle& triangle, std::span<TreeItem> items) {
    if (items.empty() || --stepsLeft_ < 0) return false;
    const std::size_t middle = items.size() / 2;
    TreeItem& root = items[middle];
    if (root.isSpent || missesBox(triangle, root.low, root.high)) return false;
    const bool isConcave = !corners_[root.corner].isClipped && !isConvex(root.corner);
    if (isConcave && holdsPoint(triangle, corners_[root.corner].point)) return true;
    const auto before = items.first(middle);
    const auto after = items.subspan(middle + 1);
    if (isBlocked(triangle, before) || isBlocked(triangle, after)) return true;
    const auto isSpent = [](std::span<TreeItem> side) { return side.empty() || side[side.size() / 2].isSpent; };
    root.isSpent = !isConcave && isSpent(before) && isSpent(after);
    return false;
  }

  void offer(std::uint32_t corner) {
    const auto [a, b, c] = getTriangle(corner);
    // A repeated corner, or the tip of an edge that runs out and back, goes first and unchecked.
    const bool isEmpty = a == b || b == c || (sideOf(a, b, c) == 0.0 && glm::dot(b - a, c - b) < 0.0);
    if (!isEmpty && !isConvex(corner)) return;
    queue_.push_back({isEmpty ? -1.0 : glm::dot(c - a, c - a), corner, corners_[corner].version});
    std::ranges::push_heap(queue_, std::greater());
  }

  [[nodiscard]] bool isCurrent(const Ear& ear) const { return corners_[ear.corner].version == ear.version; }

  std::uint32_t chooseEar() {
    // Where the outline touches itself, an ear can come free without a change to its neighbours.
    for (const bool isRetry : {false, true}) {
      if (isRetry && stepsLeft_ > 0) {
        stepsLeft_ -= std::ssize(blocked_);
        queue_.swap(blocked_);
        std::ranges::make_heap(queue_, std::greater());
      }
      while (!queue_.empty()) {
        std::ranges::pop_heap(queue_, std::greater());
        const Ear ear = queue_.back();
        queue_.pop_back();
        if (!isCurrent(ear)) continue;
        if (ear.diagonal < 0.0 || !isBlocked(getTriangle(ear.corner), tree_)) return ear.corner;
        blocked_.push_back(ear);
      }
    }
    // The outline crosses itself, or what is left has no area.
    while (!blocked_.empty() && !isCurrent(blocked_.back())) blocked_.pop_back();
    return blocked_.empty() ? survivor_ : blocked_.back().corner;
  }

  void clip(std::uint32_t corner, std::vector<std::uint32_t>& triangles) {
    Corner& own = corners_[corner];
    triangles.insert(triangles.end(), {own.previous, corner, own.next});
    own.isClipped = true;
    ++own.version;
    corners_[own.previous].next = own.next;
    corners_[own.next].previous = own.previous;
    for (const std::uint32_t neighbour : {own.previous, own.next}) {
      ++corners_[neighbour].version;
      offer(neighbour);
    }
    survivor_ = own.next;
  }

  std::vector<Corner> corners_;
  std::vector<TreeItem> tree_;
  std::vector<Ear> queue_;
  std::vector<Ear> blocked_;
  std::int64_t stepsLeft_ = 0;
  /// Any corner that is not clipped.
  std::uint32_t survivor_ = 0;
};

Triangulator::Triangulator() = default;
Triangulator::~Triangulator() = default;

std::span<const std::uint32_t> Triangulator::triangulate(std::span<const glm::vec3> corners) {
  static constexpr std::array<std::uint32_t, 6> kFirstDiagonal = {0, 1, 2, 0, 2, 3};
  static constexpr std::array<std::uint32_t, 6> kSecondDiagonal = {0, 1, 3, 1, 2, 3};
  if (corners.size() < 3) return {};
  if (corners.size() == 3) return std::span(kFirstDiagonal).first(3);
  if (corners.size() == 4) {
    const bool usesFirst = isUnfolded(corners[0], corners[1], corners[2], corners[3]) ||
                           !isUnfolded(corners[1], corners[2], corners[3], corners[0]);
    return usesFirst ? kFirstDiagonal : kSecondDiagonal;
  }
  if (!clipper_) clipper_ = std::make_unique<EarClipper>();
  triangles_.clear();
  triangles_.reserve(3 * (corners.size() - 2));
  clipper_->run(corners, triangles_);
  return triangles_;
}

}  // namespace marsh
