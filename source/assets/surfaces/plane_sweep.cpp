#include "assets/surfaces/plane_sweep.h"

#include <algorithm>
#include <numeric>
#include <set>
#include <tuple>

namespace marsh {
namespace {

/// A line moves up the polygon, and crosses it in some regions. Below the line, each region is triangulated up to a
/// chain of corners, from which every new corner cuts all the triangles that it can. An edge has the number of the
/// corner that it leaves.
class PlaneSweep {
 public:
  PlaneSweep(std::span<const glm::dvec2> points, std::vector<std::uint32_t>& triangles)
      : points_(points), triangles_(triangles), regionOfEdge_(points.size()), crossed_(IsLeftOf{this}) {}

  bool run() {
    std::vector<std::uint32_t> order(points_.size());
    std::iota(order.begin(), order.end(), 0u);
    std::ranges::stable_sort(order, [this](std::uint32_t a, std::uint32_t b) { return isEarlier(a, b); });
    for (const std::uint32_t corner : order) {
      corner_ = corner;
      if (!visitCorner()) return false;
    }
    return triangles_.size() == 3 * (points_.size() - 2);
  }

 private:
  /// One of the two is always the newest region, which starts at the current corner.
  struct IsLeftOf {
    const PlaneSweep* sweep;

    bool operator()(std::uint32_t a, std::uint32_t b) const {
      return b + 1 == sweep->regions_.size() ? sweep->startsToTheLeft(a) : !sweep->startsToTheLeft(b);
    }
  };

  using Regions = std::multiset<std::uint32_t, IsLeftOf>;

  struct Link {
    std::uint32_t corner = 0;
    std::uint32_t left = 0;
    std::uint32_t right = 0;
  };

  struct Region {
    std::uint32_t leftEdge = 0;
    std::uint32_t rightEdge = 0;
    /// The links at the two ends of its chain, and the highest.
    std::uint32_t first = 0;
    std::uint32_t last = 0;
    std::uint32_t top = 0;
    Regions::iterator place{};
  };

  [[nodiscard]] std::uint32_t after(std::uint32_t corner) const {
    return corner + 1 == points_.size() ? 0 : corner + 1;
  }

  [[nodiscard]] bool isEarlier(std::uint32_t a, std::uint32_t b) const {
    return std::tie(points_[a].y, points_[a].x, a) < std::tie(points_[b].y, points_[b].x, b);
  }

  [[nodiscard]] bool startsToTheLeft(std::uint32_t region) const {
    const std::uint32_t edge = regions_[region].leftEdge;
    return sideOf(points_[edge], points_[after(edge)], points_[corner_]) >= 0.0;
  }

  bool visitCorner() {
    const auto previous = static_cast<std::uint32_t>(corner_ == 0 ? points_.size() - 1 : corner_ - 1);
    const bool endsRightEdge = isEarlier(previous, corner_);
    const bool endsLeftEdge = isEarlier(after(corner_), corner_);
    if (!endsRightEdge && !endsLeftEdge) return openRegion(previous);
    if (endsRightEdge && endsLeftEdge) return closeRegion(regionOfEdge_[previous], regionOfEdge_[corner_]);
    const std::uint32_t index = regionOfEdge_[endsRightEdge ? previous : corner_];
    Region& region = regions_[index];
    if (endsRightEdge) {
      extendRight(region);
      setEdges(index, region.leftEdge, corner_);
    } else {
      extendLeft(region);
      setEdges(index, previous, region.rightEdge);
    }
    return true;
  }

  /// A convex corner starts a region, and a concave one splits the region that it is in.
  bool openRegion(std::uint32_t previous) {
    const auto index = static_cast<std::uint32_t>(regions_.size());
    Region& added = regions_.emplace_back();
    added.place = crossed_.insert(index);
    if (sideOf(points_[previous], points_[corner_], points_[after(corner_)]) > 0.0) {
      added.first = added.last = added.top = addLink({corner_});
      setEdges(index, previous, corner_);
      return true;
    }
    if (added.place == crossed_.begin()) return false;
    const std::uint32_t aroundIndex = *std::prev(added.place);
    Region& around = regions_[aroundIndex];
    added.first = addLink(links_[around.top]);
    added.last = around.last == around.top ? added.first : around.last;
    if (added.last != added.first) links_[links_[added.first].right].left = added.first;
    around.last = around.top;
    extendRight(around);
    extendLeft(added);
    setEdges(index, previous, around.rightEdge);
    setEdges(aroundIndex, around.leftEdge, corner_);
    return true;
  }

  /// The corner ends one region, or joins two.
  bool closeRegion(std::uint32_t leftIndex, std::uint32_t rightIndex) {
    Region& left = regions_[leftIndex];
    Region& right = regions_[rightIndex];
    crossed_.erase(right.place);
    if (leftIndex == rightIndex) {
      for (std::uint32_t link = left.first; link != left.last; link = links_[link].right) {
        if (!tryCut(link, links_[link].right, true)) return false;
      }
      return true;
    }
    extendRight(left);
    extendLeft(right);
    join(left.last, links_[right.first].right);
    left.last = right.last;
    setEdges(leftIndex, left.leftEdge, right.rightEdge);
    return true;
  }

  void extendRight(Region& region) {
    while (region.last != region.first && tryCut(links_[region.last].left, region.last, false)) {
      region.last = links_[region.last].left;
    }
    region.top = addLink({corner_});
    join(region.last, region.top);
    region.last = region.top;
  }

  void extendLeft(Region& region) {
    while (region.first != region.last && tryCut(region.first, links_[region.first].right, false)) {
      region.first = links_[region.first].right;
    }
    region.top = addLink({corner_});
    join(region.top, region.first);
    region.first = region.top;
  }

  /// Adds the triangle of two links and the current corner, if it faces the right way.
  bool tryCut(std::uint32_t leftLink, std::uint32_t rightLink, bool mayBeEmpty) {
    const std::uint32_t a = links_[leftLink].corner;
    const std::uint32_t b = links_[rightLink].corner;
    const double side = sideOf(points_[a], points_[b], points_[corner_]);
    if (side < 0.0 || (side == 0.0 && !mayBeEmpty)) return false;
    triangles_.insert(triangles_.end(), {a, b, corner_});
    return true;
  }

  std::uint32_t addLink(Link link) {
    links_.push_back(link);
    return static_cast<std::uint32_t>(links_.size() - 1);
  }

  void join(std::uint32_t leftLink, std::uint32_t rightLink) {
    links_[leftLink].right = rightLink;
    links_[rightLink].left = leftLink;
  }

  void setEdges(std::uint32_t region, std::uint32_t leftEdge, std::uint32_t rightEdge) {
    regions_[region].leftEdge = leftEdge;
    regions_[region].rightEdge = rightEdge;
    regionOfEdge_[leftEdge] = regionOfEdge_[rightEdge] = region;
  }

  std::span<const glm::dvec2> points_;
  std::vector<std::uint32_t>& triangles_;
  std::vector<std::uint32_t> regionOfEdge_;
  std::vector<Link> links_;
  std::vector<Region> regions_;
  /// The regions that the line crosses, from left to right.
  Regions crossed_;
  std::uint32_t corner_ = 0;
};

}  // namespace

bool triangulateBySweep(std::span<const glm::dvec2> points, std::vector<std::uint32_t>& triangles) {
  triangles.clear();
  if (PlaneSweep(points, triangles).run()) return true;
  triangles.clear();
  return false;
}

}  // namespace marsh
