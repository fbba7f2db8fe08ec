#pragma once

#include <cstdint>
#include <map>
#include <optional>
#include <set>
#include <utility>

namespace marsh::vulkan {

/// Hands out parts of the numbers from 0 to a size, by best fit, in logarithmic time.
class RangeAllocator {
 public:
  explicit RangeAllocator(std::uint64_t size);

  /// The start of `size` free numbers, which is a multiple of `alignment`. Neither may be 0.
  std::optional<std::uint64_t> take(std::uint64_t size, std::uint64_t alignment);
  void giveBack(std::uint64_t start, std::uint64_t size);

  [[nodiscard]] std::uint64_t getSize() const { return size_; }
  [[nodiscard]] bool isUnused() const { return used_ == 0; }

 private:
  void addGap(std::uint64_t start, std::uint64_t end);
  void removeGap(std::uint64_t start, std::uint64_t end);

  std::uint64_t size_;
  std::uint64_t used_ = 0;
  /// From start to end. No two touch.
  std::map<std::uint64_t, std::uint64_t> gaps_;
  /// The same gaps, as size and start.
  std::set<std::pair<std::uint64_t, std::uint64_t>> gapsBySize_;
};

}  // namespace marsh::vulkan
