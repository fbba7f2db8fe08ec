#include "video/depth_sorter.h"

#include <algorithm>
#include <array>
#include <bit>
#include <limits>
#include <numeric>
#include <utility>

#include "core/lanes.h"

namespace marsh {
namespace {

constexpr int kDigitBits = 11;
constexpr std::uint32_t kLastDigit = (1u << kDigitBits) - 1;

/// One step of a radix sort: writes the indices `input(0)`, `input(1)`... to `output`, ordered by a digit of their
/// keys.
template <class Input>
void sortByDigit(std::span<const std::uint32_t> keys, int shift, const Input& input, std::uint32_t* output) {
  std::array<std::uint32_t, kLastDigit + 1> next{};
  for (const std::uint32_t key : keys) ++next[key >> shift & kLastDigit];
  std::exclusive_scan(next.begin(), next.end(), next.begin(), 0u);
  for (std::uint32_t position = 0; position < keys.size(); ++position) {
    const std::uint32_t index = input(position);
    output[next[keys[index] >> shift & kLastDigit]++] = index;
  }
}

/// The least and the greatest.
std::pair<float, float> findRange(std::span<const float> values) {
  Float4 least = splat(values.front());
  Float4 greatest = least;
  std::size_t index = 0;
  for (; index + kLanes <= values.size(); index += kLanes) {
    least = minLanes(least, loadLanes(&values[index]));
    greatest = maxLanes(greatest, loadLanes(&values[index]));
  }
  for (const float value : values.subspan(index)) {
    least = minLanes(least, splat(value));
    greatest = maxLanes(greatest, splat(value));
  }
  return {std::min({least[0], least[1], least[2], least[3]}),
          std::max({greatest[0], greatest[1], greatest[2], greatest[3]})};
}

constexpr auto kInOrder = [](std::uint32_t position) { return position; };

}  // namespace

std::span<const std::uint32_t> DepthSorter::sortRoughlyFrontToBack(std::span<const float> depths) {
  if (depths.empty()) return {};
  const std::span keys(scratch_.reserve(depths.size() * 2), depths.size());
  std::uint32_t* order = keys.data() + keys.size();

  const auto [nearest, farthest] = findRange(depths);
  // A float's bits are a logarithm. The key spans 16 octaves in 128 steps each, so a distant sky spoils nothing.
  const auto offsetOf = [start = nearest](float depth) { return depth * 0.25f - start * 0.25f; };  // Cannot overflow.
  const float smallest = std::max(offsetOf(farthest) / 65536.0f, std::numeric_limits<float>::min());
  std::ranges::transform(depths, keys.begin(), [&](float depth) {
    const auto steps =
        std::bit_cast<std::uint32_t>(offsetOf(depth) + smallest) - std::bit_cast<std::uint32_t>(smallest);
    return std::min(steps >> 16, kLastDigit);
  });
  sortByDigit(keys, 0, kInOrder, order);
  return {order, keys.size()};
}

std::span<const std::uint32_t> DepthSorter::sortBackToFront(std::span<const float> depths) {
  if (depths.empty()) return {};
  const std::span keys(scratch_.reserve(depths.size() * 3), depths.size());
  std::uint32_t* order = keys.data() + keys.size();
  std::uint32_t* spare = order + keys.size();

  std::ranges::transform(depths, keys.begin(), [](float depth) {
    const auto bits = std::bit_cast<std::uint32_t>(depth + 0.0f);  // The sum turns -0 into 0.
    return bits >> 31 != 0 ? bits : bits ^ 0x7fffffff;
  });
  sortByDigit(keys, 0, kInOrder, order);
  sortByDigit(keys, kDigitBits, [&](std::uint32_t position) { return order[position]; }, spare);
  sortByDigit(keys, 2 * kDigitBits, [&](std::uint32_t position) { return spare[position]; }, order);
  return {order, keys.size()};
}

}  // namespace marsh
