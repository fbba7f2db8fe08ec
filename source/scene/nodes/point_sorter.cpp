#include "scene/nodes/point_sorter.h"

#include <algorithm>
#include <array>
#include <numeric>

#include "core/finite.h"
#include "scene/lanes.h"

namespace marsh {
namespace {

constexpr int kBitsPerAxis = 5;
constexpr int kCellsPerAxis = 1 << kBitsPerAxis;
/// It comes after all the cells of the grid.
constexpr std::uint16_t kCellOfNonFinite = 1 << 3 * kBitsPerAxis;

/// Each number with two zeros between its bits.
constexpr auto kSpreadBits = [] {
  std::array<std::uint16_t, kCellsPerAxis> spread{};
  for (int number = 0; number < kCellsPerAxis; ++number) {
    for (int bit = 0; bit < kBitsPerAxis; ++bit) spread[number] |= (number >> bit & 1) << 3 * bit;
  }
  return spread;
}();

/// A box around most of the points, from a sample. A few strays, as every scan has, do not stretch it.
Box findBulk(std::span<const glm::vec3> positions) {
  constexpr std::size_t kSamples = 512;
  std::array<std::array<float, kSamples>, 3> samples{};
  std::size_t count = 0;
  // An odd stride keeps clear of the rows of a depth picture.
  for (std::size_t index = 0; index < positions.size() && count < kSamples; index += positions.size() / kSamples | 1) {
    if (!isFinite(positions[index])) continue;
    for (int axis = 0; axis < 3; ++axis) samples[axis][count] = positions[index][axis];
    ++count;
  }
  Box bulk{glm::vec3(0.0f), glm::vec3(0.0f)};
  for (int axis = 0; axis < 3 && count > 0; ++axis) {
    std::ranges::sort(std::span(samples[axis]).first(count));
    bulk.min[axis] = samples[axis][count / 64];
    bulk.max[axis] = samples[axis][count - 1 - count / 64];
  }
  return bulk;
}

}  // namespace

std::span<const CloudPoint> PointSorter::sort(std::span<const glm::vec3> positions, std::span<const Color> colors) {
  cells_.resize(positions.size());
  sorted_.resize(positions.size());
  nextInCell_.assign(kCellOfNonFinite + 1, 0);

  const Box bulk = findBulk(positions);
  const glm::vec3 size = bulk.getSize();
  const float scale = kCellsPerAxis / std::max({size.x, size.y, size.z, 1e-30f});
  const Float4 origin = toLanes(bulk.min);
  std::ranges::transform(positions, cells_.begin(), [=](const glm::vec3& position) -> std::uint16_t {
    if (!isFinite(position)) return kCellOfNonFinite;
    const Float4 place = maxLanes((toLanes(position) - origin) * scale, splat(0.0f));
    const Int4 cell = __builtin_convertvector(minLanes(place, splat(kCellsPerAxis - 1)), Int4);
    return kSpreadBits[cell[0]] | kSpreadBits[cell[1]] << 1 | kSpreadBits[cell[2]] << 2;
  });
  for (const std::uint16_t cell : cells_) ++nextInCell_[cell];

  std::exclusive_scan(nextInCell_.begin(), nextInCell_.end(), nextInCell_.begin(), 0u);
  const std::size_t finiteCount = nextInCell_[kCellOfNonFinite];
  for (std::size_t index = 0; index < positions.size(); ++index) {
    // The writes go all over memory, so each is announced well ahead.
    __builtin_prefetch(sorted_.data() + nextInCell_[cells_[std::min(index + 24, positions.size() - 1)]], 1);
    sorted_[nextInCell_[cells_[index]]++] = {positions[index], colors.empty() ? Color{} : colors[index]};
  }
  return std::span(sorted_).first(finiteCount);
}

}  // namespace marsh
