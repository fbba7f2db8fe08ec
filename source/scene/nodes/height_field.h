#pragma once

#include <marshlight/scene/terrain_node.h>

#include <glm/common.hpp>

namespace marsh {

/// A rectangle of samples, of which every `stride`th is taken, and always the last.
struct SampleGrid {
  glm::ivec2 first;
  glm::ivec2 last;
  int stride = 1;

  [[nodiscard]] glm::ivec2 countCells() const { return (last - first + (stride - 1)) / stride; }
  [[nodiscard]] glm::ivec2 getSample(int column, int row) const {
    return glm::min(first + glm::ivec2(column, row) * stride, last);
  }
};

/// The samples of a terrain, in its own space. Each cell is cut in two from its first corner to its last.
class HeightField {
 public:
  /// Throws `Error` for a map or options that `TerrainNode` does not take.
  HeightField(HeightMap map, const TerrainOptions& options);

  [[nodiscard]] glm::ivec2 getLastSample() const { return last_; }
  [[nodiscard]] glm::vec2 getSpacing() const { return spacing_; }
  [[nodiscard]] HeightMap toHeightMap() const { return {{last_.x + 1, last_.y + 1}, heights_}; }
  [[nodiscard]] float getHeight(glm::ivec2 sample) const {
    return heights_[static_cast<std::size_t>(sample.y) * (last_.x + 1) + sample.x];
  }
  [[nodiscard]] glm::vec3 getPosition(glm::ivec2 sample) const {
    const glm::vec2 place = (glm::vec2(sample) - glm::vec2(last_) * 0.5f) * spacing_;
    return {place.x, getHeight(sample), place.y};
  }
  [[nodiscard]] glm::vec3 getNormal(glm::ivec2 sample) const;
  /// An x and a z as a column and a row.
  [[nodiscard]] glm::dvec2 toMap(const glm::dvec2& place) const {
    return place / glm::dvec2(spacing_) + glm::dvec2(last_) * 0.5;
  }

  /// Mixes `valueAt(corner)` over the triangle that holds `place` in the cell from `first` to `last`.
  template <class ValueAt>
  static auto interpolate(glm::ivec2 first, glm::ivec2 last, const glm::dvec2& place, const ValueAt& valueAt) {
    const glm::vec2 share = (place - glm::dvec2(first)) / glm::dvec2(last - first);
    const auto start = valueAt(first);
    const auto between = valueAt(share.x > share.y ? glm::ivec2(last.x, first.y) : glm::ivec2(first.x, last.y));
    return start + (between - start) * glm::max(share.x, share.y) +
           (valueAt(last) - between) * glm::min(share.x, share.y);
  }
  /// The same at full detail, for a place inside the map.
  template <class ValueAt>
  auto interpolate(const glm::dvec2& place, const ValueAt& valueAt) const {
    const glm::ivec2 cell = glm::min(glm::ivec2(place), last_ - 1);
    return interpolate(cell, cell + 1, place, valueAt);
  }

 private:
  void smooth();

  glm::ivec2 last_{0};
  glm::vec2 spacing_;
  std::vector<float> heights_;
};

}  // namespace marsh
