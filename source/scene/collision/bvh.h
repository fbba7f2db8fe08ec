#pragma once

#include <array>
#include <bit>
#include <cstdint>
#include <span>

#include "core/large_buffer.h"
#include "scene/collision/probe.h"

namespace marsh::collision {

/// A tree of boxes around numbered items, with four children to a branch and one item to a leaf.
class Bvh {
 public:
  struct Item {
    /// Finite, and not empty.
    Box box;
    /// Below 2^31 - 1.
    std::uint32_t id = 0;
  };

  /// Replaces the tree. It reorders `items`.
  void build(std::span<Item> items);
  void clear() { branchCount_ = 0; }

  /// Keeps the shape of the tree, and takes new boxes from `getBox(id)`.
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

  /// Calls `visit(id)` for each item whose box the probe enters, roughly from near to far. That may shorten `length`.
  template <class Visit>
  void trace(const BoxProbe& probe, const double& length, const Visit& visit) const {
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
        const unsigned lanes = probe.test(branch.boxes, limit, entries);
        if (lanes != 0 && (lanes & (lanes - 1)) == 0) {
          child = branch.children[std::countr_zero(lanes)];
          continue;
        }
        top = pushInOrder(top, branch, lanes, entries);
      }
      do {
        if (top == stack.data()) return;
      } while ((--top)->entry > limit);
      child = top->child;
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

  struct Pending {
    std::uint32_t child;
    float entry;
  };

  /// Leaves the nearest on top.
  Pending* pushInOrder(Pending* top, const Branch& branch, unsigned lanes, Float4 entries) const {
    for (const Pending* const first = top; lanes != 0; lanes &= lanes - 1) {
      const int lane = std::countr_zero(lanes);
      const Pending pending{branch.children[lane], entries[lane]};
      const Branch* const next = &branches_[pending.child & kLeaf ? 0 : pending.child];
      __builtin_prefetch(next);
      __builtin_prefetch(&next->children);
      Pending* place = top++;
      for (; place != first && place[-1].entry < pending.entry; --place) *place = place[-1];
      *place = pending;
    }
    return top;
  }

  static Box join(const BoxQuad& boxes);
  std::uint32_t addBranch(std::span<Item> items, int depth);

  LargeBuffer<Branch> branches_;
  std::size_t branchCount_ = 0;
};

}  // namespace marsh::collision
