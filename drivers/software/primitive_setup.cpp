#include "software/primitive_setup.h"

#include <glm/common.hpp>
#include <glm/geometric.hpp>

#include <algorithm>
#include <array>
#include <bit>
#include <cmath>
#include <utility>

#include "core/finite.h"
#include "video/backend.h"

namespace marsh::software {
namespace {

constexpr int kClipPlanes = 6;
/// Each plane adds one corner to a convex polygon, and rounding may make it not quite convex.
constexpr std::size_t kMaxClippedCorners = 32;

/// An edge of a clockwise triangle, in whole pixels from the top left one.
struct Edge {
  Edge(const ScreenVertex& from, const ScreenVertex& to) : stepX(from.y - to.y), stepY(to.x - from.x) {
    const bool isTopOrLeft = stepX > 0 || (stepX == 0 && stepY > 0);
    const std::int64_t exact = -stepX * from.x - stepY * from.y - (isTopOrLeft ? 0 : 1);
    value = exact >> kSubpixelBits;
    eighths = static_cast<std::uint8_t>((exact & (kSubpixels - 1)) >> (kSubpixelBits - kSampleGridBits));
  }

  [[nodiscard]] std::int64_t at(int x, int y) const { return value + stepX * x + stepY * y; }
  /// Whether it excludes all that lies within half a pixel of the pixels from `first` to `last`.
  [[nodiscard]] bool excludes(glm::ivec2 first, glm::ivec2 last) const {
    return at(stepX > 0 ? last.x : first.x, stepY > 0 ? last.y : first.y) +
               (std::abs(stepX) + std::abs(stepY) + 1) / 2 <
           0;
  }

  std::int64_t stepX;
  std::int64_t stepY;
  std::int64_t value;
  std::uint8_t eighths;
};

/// Subpixels to the nearest pixel centre, along one axis.
int toNearestCenter(int position) {
  return kSubpixels / 2 - ((position + kSubpixels / 2) & (kSubpixels - 1));
}

PixelPosition toPixelPosition(glm::ivec2 pixel) {
  return {static_cast<std::uint16_t>(pixel.x), static_cast<std::uint16_t>(pixel.y)};
}

}  // namespace

float PrimitiveSetup::distanceInside(const glm::vec4& position, int plane) const {
  if (plane == 0) return position.w - position.z;
  if (plane == 1) return position.z;
  const int axis = plane / 2 - 1;
  return viewport_.guardBand[axis] * position.w + (plane % 2 == 0 ? position[axis] : -position[axis]);
}

unsigned PrimitiveSetup::outsidePlanes(const glm::vec4& position) const {
  unsigned planes = 0;
#pragma GCC unroll kClipPlanes
  for (int plane = 0; plane < kClipPlanes; ++plane)
    planes |= (distanceInside(position, plane) < 0.0f ? 1u : 0u) << plane;
  return planes;
}

// Always from the inside out, so that both triangles of a shared edge get the same point.
glm::vec4 PrimitiveSetup::crossing(const glm::vec4& inside, const glm::vec4& outside, int plane) const {
  const double distance = distanceInside(inside, plane);
  const double share = distance / (distance - distanceInside(outside, plane));
  return glm::dvec4(inside) + (glm::dvec4(outside) - glm::dvec4(inside)) * share;
}

// The same operations as project() in vertex-inl.h: a vertex must land on one subpixel, whichever path it takes.
ScreenVertex PrimitiveSetup::project(const glm::vec4& position) const {
  const float inverseW = 1.0f / position.w;
  const auto snap = [&](int axis) {
    // Only a clipped corner can be out of range, by rounding.
    constexpr float kLimit = (kGuardBand + 1.0f) * kSubpixels;
    const float exact = position[axis] * inverseW * (viewport_.halfSize[axis] * kSubpixels);
    const float biased = std::min(std::max(-kLimit, exact), kLimit) + kRoundingBias;
    return std::bit_cast<std::int32_t>(biased) - std::bit_cast<std::int32_t>(kRoundingBias) + viewport_.center[axis];
  };
  return {snap(0), snap(1), position.z * inverseW};
}

void PrimitiveSetup::addTriangle(const glm::vec4& a, const glm::vec4& b, const glm::vec4& c) {
  if (!isFinite(a + b + c)) return;
  const unsigned crossed = outsidePlanes(a) | outsidePlanes(b) | outsidePlanes(c);
  if (crossed == 0) {
    addProjected(project(a), project(b), project(c), true);
    return;
  }
  std::array<glm::vec4, kMaxClippedCorners> polygon = {a, b, c};
  std::size_t count = 3;
  for (int plane = 0; plane < kClipPlanes; ++plane) {
    const auto before = polygon;
    const std::size_t beforeCount = std::exchange(count, 0);
    for (std::size_t corner = 0; corner < beforeCount && count + 2 <= polygon.size(); ++corner) {
      const glm::vec4& from = before[corner];
      const glm::vec4& to = before[(corner + 1) % beforeCount];
      const bool fromInside = distanceInside(from, plane) >= 0.0f;
      if (fromInside) polygon[count++] = from;
      if (fromInside == (distanceInside(to, plane) >= 0.0f)) continue;
      polygon[count++] = fromInside ? crossing(from, to, plane) : crossing(to, from, plane);
    }
  }
  for (std::size_t corner = 2; corner < count; ++corner) {
    addProjected(project(polygon[0]), project(polygon[corner - 1]), project(polygon[corner]), true);
  }
}

void PrimitiveSetup::addLine(glm::vec4 from, glm::vec4 to) {
  if (!isFinite(from + to)) return;
  for (int plane = 0; plane < kClipPlanes; ++plane) {
    const bool fromInside = distanceInside(from, plane) >= 0.0f;
    const bool toInside = distanceInside(to, plane) >= 0.0f;
    if (!fromInside && !toInside) return;
    if (!fromInside) from = crossing(to, from, plane);
    if (!toInside) to = crossing(from, to, plane);
  }
  ScreenVertex start = project(from);
  ScreenVertex end = project(to);
  const bool isFlat = std::abs(end.x - start.x) >= std::abs(end.y - start.y);
  const auto major = isFlat ? &ScreenVertex::x : &ScreenVertex::y;
  const auto minor = isFlat ? &ScreenVertex::y : &ScreenVertex::x;
  const int length = end.*major - start.*major;
  if (length == 0) return;
  if (viewport_.samples > 1) {
    const glm::dvec2 across = glm::normalize(glm::dvec2(start.y - end.y, end.x - start.x));
    addParallelogram(start, end, glm::round(across * (0.5 * kSubpixels)));
    return;
  }

  // With one sample, GPUs draw the pixels whose diamond the line leaves. That differs from a parallelogram only where
  // an end lies inside a diamond, so such an end slides to the diamond's centre line.
  const double slope = static_cast<double>(end.*minor - start.*minor) / length;
  for (ScreenVertex* vertex : {&start, &end}) {
    const int slide = toNearestCenter(vertex->*major);
    if (std::abs(slide) + std::abs(toNearestCenter(vertex->*minor)) < kSubpixels / 2) {
      vertex->*major += slide;
      vertex->*minor += static_cast<int>(slope * slide);
    }
    // The top-left rule keeps the lower end, and a line keeps its start.
    if (length < 0) ++(vertex->*major);
  }
  addParallelogram(start, end, isFlat ? glm::ivec2(0, kSubpixels / 2) : glm::ivec2(kSubpixels / 2, 0));
}

void PrimitiveSetup::addPoint(const glm::vec4& position, float size) {
  if (!isFinite(position) || outsidePlanes(position) != 0) return;
  const auto reach = static_cast<int>(std::min(std::max(1.0f, size), kMaxPointSize) * (0.5f * kSubpixels));
  const auto [x, y, depth] = project(position);
  addParallelogram({x - reach, y, depth}, {x + reach, y, depth}, {0, reach});
}

void PrimitiveSetup::addParallelogram(const ScreenVertex& from, const ScreenVertex& to, glm::ivec2 reach) {
  const auto moved = [reach](const ScreenVertex& vertex, int side) {
    return ScreenVertex{vertex.x + side * reach.x, vertex.y + side * reach.y, vertex.depth};
  };
  addProjected(moved(from, -1), moved(from, 1), moved(to, 1), false);
  addProjected(moved(from, -1), moved(to, 1), moved(to, -1), false);
}

// Adds one Triangle for each tile that it touches, so that its edge values fit 32 bits however large it is.
void PrimitiveSetup::addProjected(ScreenVertex a, ScreenVertex b, ScreenVertex c, bool hasSides) {
  const std::int64_t signedArea = std::int64_t{b.x - a.x} * (c.y - a.y) - std::int64_t{c.x - a.x} * (b.y - a.y);
  const bool isBackFace = hasSides && (signedArea > 0) != mirrored_;
  if (signedArea == 0 || (isBackFace && cullBackFaces_)) return;
  if (signedArea < 0) std::swap(b, c);

  const glm::ivec2 low(std::min({a.x, b.x, c.x}), std::min({a.y, b.y, c.y}));
  const glm::ivec2 high(std::max({a.x, b.x, c.x}), std::max({a.y, b.y, c.y}));
  const glm::ivec2 first = glm::max((low + (kSubpixels - 1 - viewport_.sampleReach)) >> kSubpixelBits, viewport_.first);
  const glm::ivec2 last = glm::min((high + (viewport_.sampleReach - 1)) >> kSubpixelBits, viewport_.last);
  if (first.x > last.x || first.y > last.y) return;

  const std::array<Edge, 3> edges = {Edge(b, c), Edge(c, a), Edge(a, b)};
  const double inverseArea = 1.0 / static_cast<double>(std::abs(signedArea));
  const double riseB = (double{b.depth} - a.depth) * inverseArea;
  const double riseC = (double{c.depth} - a.depth) * inverseArea;
  const double slopeX = static_cast<double>(edges[1].stepX) * riseB + static_cast<double>(edges[2].stepX) * riseC;
  const double slopeY = static_cast<double>(edges[1].stepY) * riseB + static_cast<double>(edges[2].stepY) * riseC;
  for (std::size_t edge = 0; edge < 2; ++edge) {
    triangle_.stepX[edge] = static_cast<std::int32_t>(edges[edge].stepX);
    triangle_.stepY[edge] = static_cast<std::int32_t>(edges[edge].stepY);
  }
  triangle_.isBackFace = isBackFace ? -1 : 0;
  for (std::size_t edge = 0; edge < edges.size(); ++edge) triangle_.eighths[edge] = edges[edge].eighths;
  triangle_.depthStepX = static_cast<float>(slopeX * kSubpixels);
  triangle_.depthStepY = static_cast<float>(slopeY * kSubpixels);

  for (int y = first.y; y <= last.y; y = (y | (kTileSide - 1)) + 1) {
    for (int x = first.x; x <= last.x; x = (x | (kTileSide - 1)) + 1) {
      const glm::ivec2 end = glm::min(glm::ivec2(x, y) | (kTileSide - 1), last);
      if (std::ranges::any_of(edges, [&](const Edge& edge) { return edge.excludes({x, y}, end); })) continue;
      // An edge cannot change by this much within a tile.
      constexpr std::int64_t kFarInside = 1 << 30;
      for (std::size_t edge = 0; edge < edges.size(); ++edge) {
        triangle_.value[edge] = static_cast<std::int32_t>(std::min(edges[edge].at(x, y), kFarInside));
      }
      triangle_.depth = static_cast<float>(a.depth + slopeX * (x * kSubpixels - a.x) + slopeY * (y * kSubpixels - a.y));
      triangle_.first = toPixelPosition({x, y});
      triangle_.last = toPixelPosition(end);
      bins_.add(triangle_.first, triangle_.last) = triangle_;
    }
  }
}

}  // namespace marsh::software
