#pragma once

#include <algorithm>
#include <cstdint>
#include <span>
#include <vector>

namespace marsh {

/// Mixes `value` into a hash.
constexpr std::uint64_t mixHash(std::uint64_t hash, std::uint64_t value) {
  hash = (hash ^ value) * 0x9e3779b97f4a7c15;
  return hash ^ hash >> 32;
}

/// Numbers distinct values in the order of their arrival. It keeps its memory when it is cleared.
template <class T>
class Interner {
 public:
  /// The number of the value that equals `value`, which is added if it is new.
  std::uint32_t add(const T& value) {
    if (values_.size() * 2 >= slots_.size()) grow();
    const auto hash = static_cast<std::uint32_t>(mixHash(value.hash(), 0));
    Slot& slot = probe(hash, [&](const Slot& used) { return used.hash == hash && values_[used.number] == value; });
    if (slot.era != era_) {
      values_.push_back(value);
      slot = {era_, hash, static_cast<std::uint32_t>(values_.size() - 1)};
    }
    return slot.number;
  }

  void clear() {
    values_.clear();
    ++era_;
  }

  [[nodiscard]] std::span<T> getValues() { return values_; }

 private:
  struct Slot {
    /// A slot from an earlier era is free.
    std::uint64_t era = 0;
    std::uint32_t hash = 0;
    std::uint32_t number = 0;
  };

  template <class Matches>
  Slot& probe(std::size_t position, const Matches& matches) {
    for (;; ++position) {
      Slot& slot = slots_[position & (slots_.size() - 1)];
      if (slot.era != era_ || matches(slot)) return slot;
    }
  }

  void grow() {
    std::vector<Slot> old(std::max<std::size_t>(slots_.size() * 2, 64));
    old.swap(slots_);
    for (const Slot& slot : old) {
      if (slot.era == era_) probe(slot.hash, [](const Slot&) { return false; }) = slot;
    }
  }

  std::vector<T> values_;
  std::vector<Slot> slots_;
  std::uint64_t era_ = 1;
};

}  // namespace marsh
