#pragma once

#include <marshlight/core/geometry.h>

#include <cstdint>
#include <memory>
#include <span>
#include <vector>

namespace marsh {

/// Cuts polygons into triangles. It keeps its memory from one polygon to the next.
class Triangulator {
 public:
  /// The most memory that it takes for each corner of the largest polygon.
  static constexpr std::size_t kBytesPerCorner = 256;

  Triangulator();
  Triangulator(const Triangulator&) = delete;
  Triangulator& operator=(const Triangulator&) = delete;
  ~Triangulator();

  /// Three indices into `corners` for each triangle, wound as the polygon is, and valid until the next call. The
  /// polygon may be concave, bent, or joined to its holes by doubled edges. Whatever the corners are, there are two
  /// triangles fewer than them.
  std::span<const std::uint32_t> triangulate(std::span<const glm::vec3> corners);

 private:
  class EarClipper;

  std::unique_ptr<EarClipper> clipper_;
  std::vector<std::uint32_t> triangles_;
};

}  // namespace marsh
