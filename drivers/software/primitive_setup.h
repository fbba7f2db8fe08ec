#pragma once

#include <span>

#include "software/bins.h"

namespace marsh::software {

/// A vertex on the target.
struct ScreenVertex {
  /// Subpixels.
  std::int32_t x;
  std::int32_t y;
  float depth;
};

/// Sets up, one at a time, what the SIMD path leaves: triangles that are large or need clipping, lines and points.
class PrimitiveSetup {
 public:
  PrimitiveSetup(const Viewport& viewport, Bins& bins, std::uint32_t draw, bool cullBackFaces, bool mirrored)
      : viewport_(viewport), bins_(bins), cullBackFaces_(cullBackFaces), mirrored_(mirrored) {
    triangle_.draw = draw;
  }

  /// Names what the calls that follow draw.
  void select(std::uint32_t instance, std::uint32_t primitive) {
    triangle_.instance = instance;
    triangle_.primitive = primitive;
  }

  // Positions are in clip space.
  void addTriangle(const glm::vec4& a, const glm::vec4& b, const glm::vec4& c);
  void addLine(glm::vec4 from, glm::vec4 to);
  void addPoint(const glm::vec4& position, float size);

 private:
  [[nodiscard]] float distanceInside(const glm::vec4& position, int plane) const;
  /// A bit for each clip plane that `position` is outside.
  [[nodiscard]] unsigned outsidePlanes(const glm::vec4& position) const;
  [[nodiscard]] glm::vec4 crossing(const glm::vec4& inside, const glm::vec4& outside, int plane) const;
  [[nodiscard]] ScreenVertex project(const glm::vec4& position) const;
  /// Sweeps the segment from `from` to `to` along `reach` to both sides.
  void addParallelogram(const ScreenVertex& from, const ScreenVertex& to, glm::ivec2 reach);
  void addProjected(ScreenVertex a, ScreenVertex b, ScreenVertex c, bool hasSides);

  const Viewport& viewport_;
  Bins& bins_;
  bool cullBackFaces_;
  bool mirrored_;
  Triangle triangle_{};
};

}  // namespace marsh::software
