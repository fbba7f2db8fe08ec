#pragma once

#include <algorithm>
#include <array>
#include <bit>
#include <cstdint>
#include <functional>
#include <span>

#include "core/large_buffer.h"
#include "scene/collision/probe.h"

namespace marsh::collision {

/// Starts to fetch an object that is aligned to cache lines.
template <class Object>
[[gnu::always_inline]] inline void prefetch(const Object& object) {
#pragma GCC unroll 4
  for (std::size_t byte = 0; byte < sizeof object; byte += 64) {
    __builtin_prefetch(reinterpret_cast<const char*>(&object) + byte);
  }
}

/// The box around four.
Box join(const BoxQuad& boxes);

/// A tree of boxes around numbered items, with four children to a branch. Its owner keeps the leaves.
class Bvh {
 public:
  /// Aligned so that it is copied in two whole halves, which makes a build much quicker.
  struct alignas(16) Item {
    /// Finite, and not empty.
    Box box;
    std::uint32_t id = 0;
  };

  /// Takes the items of a leaf, and returns a number for it below 2^31 - 1.
  using AddLeaf = std::function<std::uint32_t(std::span<const Item>)>;

  struct ExpectNothing {
    void operator()(std::uint32_t /*leaf*/) const {}
  };

  /// Replaces the tree. It reorders `items`. A leaf has at most `leafSize` of them, from 1 to kLanes.
  void build(std::span<Item> items, std::size_t leafSize, const AddLeaf& addLeaf);
  /// The same with a leaf for each item, under its id.
  void build(std::span<Item> items);
  void clear() { branchCount_ = 0; }

  /// Keeps the shape of the tree, and takes new boxes from `getBox(leaf)`.
  template <class GetBox>
  void refit(const GetBox& getBox) {
    for (std::size_t index = branchCount_; index-- > 0;) {
      Branch& branch = branches_[index];
      for (std::size_t lane = 0; lane < kLanes && branch.children[lane] != kNoChild; ++lane) {
        const std::uint32_t child = branch.children[lane];
        branch.boxes.set(lane, child & kLeaf ? getBox(child & ~kLeaf) : join(branches_[child].boxes));
      }
    }
  }

  /// How many boxes a random line through the root meets.
  [[nodiscard]] double measureCost() const;

  /// Calls `visit(leaf)` for each leaf whose box the probe enters, roughly from near to far. That may shorten `length`.
  /// It calls `expect(leaf)` a little earlier, which is the time to fetch it from memory.
  template <class Visit, class Expect = ExpectNothing>
  void trace(const BoxProbe& probe, const double& length, const Visit& visit, const Expect& expect = {}) const {
    if (branchCount_ == 0) return;
    std::array<Pending, 3 * kMaxDepth + 1> stack;
    Pending* top = stack.data();
    float limit = probe.toLimit(length);
    for (std::uint32_t child = 0;;) {
      if (child & kLeaf) {
        visit(child & ~kLeaf);
        limit = probe.toLimit(length);
      } else {
        const Branch& branch = branches_[child];
        Float4 entries;
        unsigned lanes = probe.test(branch.boxes, limit, entries);
        if (lanes != 0) {
          // The nearest child so far stays in hand, and each other one waits in order of distance.
          Pending nearest = take(branch, lanes, entries, expect);
          for (const Pending* const first = top; (lanes &= lanes - 1) != 0;) {
            const Pending other = take(branch, lanes, entries, expect);
            const Pending further = std::max(nearest, other);
            nearest = std::min(nearest, other);
            Pending* place = top++;
            for (; place != first && place[-1] < further; --place) *place = place[-1];
            *place = further;
          }
          child = static_cast<std::uint32_t>(nearest);
          continue;
        }
      }
      do {
        if (top == stack.data()) return;
      } while (std::bit_cast<float>(static_cast<std::uint32_t>(*--top >> 32)) > limit);
      child = static_cast<std::uint32_t>(*top);
    }
  }

 private:
  static constexpr std::uint32_t kLeaf = 1u << 31;
  static constexpr std::uint32_t kNoChild = ~0u;
  static constexpr int kMaxDepth = 48;

  /// Branches come before their children.
  struct alignas(64) Branch {
    BoxQuad boxes;
    std::array<std::uint32_t, kLanes> children = {kNoChild, kNoChild, kNoChild, kNoChild};
  };

  /// The bits of the distance to a child, which is not negative, above its number. These compare without a branch.
  using Pending = std::uint64_t;

  /// The child in the lowest of `lanes`, which starts on its way from memory.
  template <class Expect>
  [[nodiscard]] Pending take(const Branch& branch, unsigned lanes, Float4 entries, const Expect& expect) const {
    const int lane = std::countr_zero(lanes);
    const std::uint32_t child = branch.children[lane];
    if (child & kLeaf) {
      expect(child & ~kLeaf);
    } else {
      prefetch(branches_[child]);
    }
    const float entry = entries[lane];
    return Pending{std::bit_cast<std::uint32_t>(entry)} << 32 | child;
  }

  std::uint32_t addBranch(std::span<Item> items, int depth, std::size_t leafSize, const AddLeaf& addLeaf);

  LargeBuffer<Branch> branches_;
  std::size_t branchCount_ = 0;
};

}  // namespace marsh::collision
