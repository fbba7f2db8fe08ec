#include "vulkan/range_allocator.h"

#include "vulkan/api.h"

namespace marsh::vulkan {

RangeAllocator::RangeAllocator(std::uint64_t size) : size_(size) {
  addGap(0, size);
}

std::optional<std::uint64_t> RangeAllocator::take(std::uint64_t size, std::uint64_t alignment) {
  // The tightest gap may be spoilt by alignment. One with room for any padding cannot be.
  for (const std::uint64_t wanted : {size, size + alignment - 1}) {
    const auto gap = gapsBySize_.lower_bound({wanted, 0});
    if (gap == gapsBySize_.end()) break;
    const std::uint64_t gapStart = gap->second;
    const std::uint64_t gapEnd = gapStart + gap->first;
    const std::uint64_t start = roundUp(gapStart, alignment);
    if (start + size > gapEnd) continue;
    removeGap(gapStart, gapEnd);
    addGap(gapStart, start);
    addGap(start + size, gapEnd);
    used_ += size;
    return start;
  }
  return std::nullopt;
}

void RangeAllocator::giveBack(std::uint64_t start, std::uint64_t size) {
  used_ -= size;
  std::uint64_t end = start + size;
  if (const auto after = gaps_.find(end); after != gaps_.end()) {
    end = after->second;
    removeGap(start + size, end);
  }
  if (const auto next = gaps_.lower_bound(start); next != gaps_.begin() && std::prev(next)->second == start) {
    const std::uint64_t gapEnd = std::exchange(start, std::prev(next)->first);
    removeGap(start, gapEnd);
  }
  addGap(start, end);
}

void RangeAllocator::addGap(std::uint64_t start, std::uint64_t end) {
  if (start == end) return;
  gaps_.emplace(start, end);
  gapsBySize_.emplace(end - start, start);
}

void RangeAllocator::removeGap(std::uint64_t start, std::uint64_t end) {
  gaps_.erase(start);
  gapsBySize_.erase({end - start, start});
}

}  // namespace marsh::vulkan
