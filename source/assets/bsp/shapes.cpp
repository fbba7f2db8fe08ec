#include "assets/bsp/shapes.h"

#include <glm/geometric.hpp>

#include <algorithm>
#include <cmath>
#include <map>

#include "assets/load_context.h"
#include "core/fail.h"

namespace marsh::bsp {
namespace {

/// How far a chord may stray from its curve, in units.
constexpr float kCurveTolerance = 0.75f;
constexpr float kMaxSegments = 16.0f;

/// A patch's control points, seen along its rows or along its columns.
struct ControlGrid {
  std::span<const Vertex> points;
  std::uint32_t length;
  std::uint32_t lines;
  std::uint32_t step;
  std::uint32_t lineStep;

  [[nodiscard]] const Vertex& at(std::uint32_t line, std::uint32_t index) const {
    return points[line * lineStep + index * step];
  }
};

std::array<ControlGrid, 2> getControlGrids(const LevelFile& file, const Surface& patch) {
  const std::span points = patch.vertices.of(file.vertices);
  return {{{points, patch.width, patch.height, 1, patch.width}, {points, patch.height, patch.width, patch.width, 1}}};
}

/// A strip is three control points long and goes across its patch. Strips that share an edge get the same segments.
class Strips {
 public:
  void add(const ControlGrid& grid) {
    for (std::uint32_t start = 0; start + 2 < grid.length; start += 2) {
      const std::size_t strip = leaders_.size();
      float bend = 0.0f;
      for (std::uint32_t line = 0; line < grid.lines; ++line) {
        const glm::vec3 ends = grid.at(line, start).position + grid.at(line, start + 2).position;
        bend = std::max(bend, glm::length(ends - 2.0f * grid.at(line, start + 1).position) / 4.0f);
      }
      // Halving a quadratic curve quarters its distance from the chord.
      const float segments = std::clamp(std::ceil(std::sqrt(bend / kCurveTolerance)), 1.0f, kMaxSegments);
      leaders_.push_back(strip);
      segments_.push_back(static_cast<std::uint32_t>(segments));
      for (std::uint32_t line = 0; line < grid.lines; line += 2) {
        join(strip, grid.at(line, start).position, grid.at(line, start + 1).position,
             grid.at(line, start + 2).position);
      }
    }
  }

  /// For the next `count` strips, in the order in which they were added.
  std::vector<std::uint32_t> takeSegments(std::size_t count) {
    std::vector<std::uint32_t> segments(count);
    for (std::uint32_t& each : segments) each = segments_[findLeader(taken_++)];
    return segments;
  }

 private:
  using Curve = std::array<float, 9>;

  std::size_t findLeader(std::size_t strip) {
    while (leaders_[strip] != strip) strip = leaders_[strip] = leaders_[leaders_[strip]];
    return strip;
  }

  void join(std::size_t strip, const glm::vec3& a, const glm::vec3& b, const glm::vec3& c) {
    if (a == b && b == c) return;
    const Curve curve = std::min(Curve{a.x, a.y, a.z, b.x, b.y, b.z, c.x, c.y, c.z},
                                 Curve{c.x, c.y, c.z, b.x, b.y, b.z, a.x, a.y, a.z});
    const std::size_t leader = findLeader(stripOfCurve_.try_emplace(curve, strip).first->second);
    const std::size_t own = findLeader(strip);
    leaders_[own] = leader;
    segments_[leader] = std::max(segments_[leader], segments_[own]);
  }

  std::vector<std::size_t> leaders_;
  std::vector<std::uint32_t> segments_;
  std::map<Curve, std::size_t> stripOfCurve_;
  std::size_t taken_ = 0;
};

/// The same to the bit from either end of the curve.
Vertex evaluateCurve(const Vertex& a, const Vertex& b, const Vertex& c, std::uint32_t step, std::uint32_t steps) {
  const float done = static_cast<float>(step) / static_cast<float>(steps);
  const float left = static_cast<float>(steps - step) / static_cast<float>(steps);
  const auto blend = [&](const auto& first, const auto& middle, const auto& last) {
    return (first * (left * left) + last * (done * done)) + middle * (2.0f * (left * done));
  };
  const auto channels = [](Color color) { return glm::vec4(color.r, color.g, color.b, color.a); };
  const glm::u8vec4 color(blend(channels(a.color), channels(b.color), channels(c.color)) + 0.5f);
  return {blend(a.position, b.position, c.position),
          blend(a.texCoord, b.texCoord, c.texCoord),
          blend(a.lightCoord, b.lightCoord, c.lightCoord),
          blend(a.normal, b.normal, c.normal),
          {color.r, color.g, color.b, color.a}};
}

/// Replaces each line's control points with points on its curves.
std::vector<Vertex> subdivide(const ControlGrid& grid, std::span<const std::uint32_t> segments) {
  std::vector<Vertex> points;
  for (std::uint32_t strip = 0; strip < segments.size(); ++strip) {
    for (std::uint32_t step = strip == 0 ? 0 : 1; step <= segments[strip]; ++step) {
      for (std::uint32_t line = 0; line < grid.lines; ++line) {
        points.push_back(evaluateCurve(grid.at(line, 2 * strip), grid.at(line, 2 * strip + 1),
                                       grid.at(line, 2 * strip + 2), step, segments[strip]));
      }
    }
  }
  return points;
}

Shape tessellatePatch(Budget& budget, const ControlGrid& rows, Strips& strips) {
  const std::vector<std::uint32_t> across = strips.takeSegments(rows.length / 2);
  const std::vector<std::uint32_t> down = strips.takeSegments(rows.lines / 2);
  const auto countPoints = [](std::span<const std::uint32_t> segments) {
    std::uint32_t count = 1;
    for (const std::uint32_t each : segments) count += each;
    return count;
  };
  const std::uint32_t columns = countPoints(across);
  budget.spend(std::uint64_t{columns} * countPoints(down) * (2 * sizeof(Vertex) + 6 * sizeof(std::uint32_t)));
  // Each pass swaps rows and columns.
  const std::vector<Vertex> halfDone = subdivide(rows, across);
  return {subdivide({halfDone, rows.lines, columns, 1, rows.lines}, down), triangulateGrid(columns, countPoints(down))};
}

Shape copyTriangles(Budget& budget, const LevelFile& file, std::size_t index) {
  const Surface& surface = file.surfaces[index];
  const std::span vertices = surface.vertices.of(file.vertices);
  const std::span indices = surface.indices.of(file.indices);
  budget.spend(vertices.size_bytes() + indices.size_bytes());
  Shape shape{{vertices.begin(), vertices.end()}, {indices.begin(), indices.end()}};
  shape.indices.resize(indices.size() / 3 * 3);
  for (const std::uint32_t corner : shape.indices) {
    if (corner >= vertices.size()) {
      fail("surface {} holds the index {}, but has only {} vertices", index, corner, vertices.size());
    }
  }
  for (std::size_t first = 0; first < shape.indices.size(); first += 3) {
    std::swap(shape.indices[first + 1], shape.indices[first + 2]);
  }
  return shape;
}

using Outline = std::vector<glm::dvec3>;

/// Keeps what is behind the plane, or on it.
void cutOutline(Outline& outline, const Plane& plane, Outline& scratch) {
  constexpr double kThickness = 0.01;
  const auto heightOf = [&](const glm::dvec3& point) {
    return glm::dot(point, glm::dvec3(plane.normal)) - plane.distance;
  };
  scratch.clear();
  for (std::size_t index = 0; index < outline.size(); ++index) {
    const glm::dvec3& from = outline[index];
    const glm::dvec3& to = outline[index + 1 == outline.size() ? 0 : index + 1];
    const double start = heightOf(from);
    const double end = heightOf(to);
    if (start <= kThickness) scratch.push_back(from);
    if (std::min(start, end) < -kThickness && std::max(start, end) > kThickness) {
      scratch.push_back(from + (to - from) * (start / (start - end)));
    }
  }
  outline.swap(scratch);
}

/// A square on the plane that is larger than any level, counter-clockwise from the front.
void startOutline(const Plane& plane, Outline& outline) {
  const glm::dvec3 normal(plane.normal);
  const double squaredLength = glm::dot(normal, normal);
  outline.clear();
  if (squaredLength < 0.25 || squaredLength > 4.0) return;
  const glm::dvec3 other = normal.z * normal.z < squaredLength / 2 ? glm::dvec3(0, 0, 1) : glm::dvec3(1, 0, 0);
  const glm::dvec3 right = glm::normalize(glm::cross(other, normal)) * (4.0 * kMaxCoordinate);
  const glm::dvec3 up = glm::cross(normal, right);
  const glm::dvec3 center = normal * (plane.distance / squaredLength);
  outline = {center - right - up, center + right - up, center + right + up, center - right + up};
}

}  // namespace

std::vector<std::uint32_t> triangulateGrid(std::uint32_t columns, std::uint32_t rows) {
  std::vector<std::uint32_t> indices;
  for (std::uint32_t row = 0; row + 1 < rows; ++row) {
    for (std::uint32_t corner = row * columns; corner + 1 < (row + 1) * columns; ++corner) {
      const std::uint32_t above = corner + columns;
      indices.insert(indices.end(), {corner, corner + 1, above, corner + 1, above + 1, above});
    }
  }
  return indices;
}

std::vector<Shape> makeSurfaceShapes(LoadContext& context, const LevelFile& file) {
  Strips strips;
  for (const Surface& surface : file.surfaces) {
    if (surface.type != Surface::Type::Patch) continue;
    context.geometryBudget.spend(std::uint64_t{surface.vertices.count} * sizeof(Vertex));
    for (const ControlGrid& grid : getControlGrids(file, surface)) strips.add(grid);
  }
  std::vector<Shape> shapes(file.surfaces.size());
  for (std::size_t index = 0; index < shapes.size(); ++index) {
    const Surface& surface = file.surfaces[index];
    if (surface.type == Surface::Type::Patch) {
      context.reportProgress(0.05);
      shapes[index] = tessellatePatch(context.geometryBudget, getControlGrids(file, surface)[0], strips);
    } else if (surface.hasShape()) {
      shapes[index] = copyTriangles(context.geometryBudget, file, index);
    }
  }
  return shapes;
}

void addBrushFaces(LoadContext& context, const LevelFile& file, const Brush& brush, MeshData& mesh) {
  const std::span sides = brush.sides.of(file.sides);
  Outline outline;
  Outline scratch;
  for (const BrushSide& side : sides) {
    startOutline(file.planes[side.plane], outline);
    std::uint64_t work = 1;
    for (std::size_t other = 0; other < sides.size() && outline.size() >= 3; ++other) {
      work += outline.size();
      cutOutline(outline, file.planes[sides[other].plane], scratch);
    }
    // The work counts as bytes, which bounds the time too.
    context.geometryBudget.spend(work + outline.size() * 2 * sizeof(glm::vec3));
    const auto isBounded = [](const glm::dvec3& corner) { return isInWorld(glm::vec3(corner)); };
    if (outline.size() < 3 || !std::ranges::all_of(outline, isBounded)) continue;
    const auto first = static_cast<std::uint32_t>(mesh.positions.size());
    for (const glm::dvec3& corner : outline) mesh.positions.push_back(toMetres(glm::vec3(corner)));
    for (std::uint32_t corner = 2; corner < outline.size(); ++corner) {
      mesh.indices.insert(mesh.indices.end(), {first, first + corner - 1, first + corner});
    }
  }
}

}  // namespace marsh::bsp
