#pragma once

#include <cstdint>
#include <optional>
#include <utility>
#include <vector>

#include "core/fail.h"

namespace marsh {

/// Names a slot of a HandlePool. The default names nothing.
template <class Tag>
struct Handle {
  std::uint32_t index = 0;
  std::uint32_t generation = 0;

  explicit operator bool() const { return generation != 0; }
  bool operator==(const Handle&) const = default;
};

/// Owns objects by handle. A handle to a removed object is refused, even after its slot is used again.
template <class HandleType, class T>
class HandlePool {
 public:
  HandleType add(T object) {
    if (free_.empty()) {
      free_.push_back(static_cast<std::uint32_t>(slots_.size()));
      slots_.emplace_back();
    }
    const std::uint32_t index = free_.back();
    free_.pop_back();
    slots_[index].object.emplace(std::move(object));
    return {index, ++slots_[index].generation};
  }

  void remove(HandleType handle) {
    static_cast<void>((*this)[handle]);
    slots_[handle.index].object.reset();
    free_.push_back(handle.index);
  }

  /// The reference lasts until the next add().
  T& operator[](HandleType handle) {
    if (handle.index < slots_.size()) {
      Slot& slot = slots_[handle.index];
      if (slot.generation == handle.generation && slot.object) return *slot.object;
    }
    fail("stale handle {}:{}", handle.index, handle.generation);
  }

  [[nodiscard]] std::size_t size() const { return slots_.size() - free_.size(); }

 private:
  struct Slot {
    std::uint32_t generation = 0;
    std::optional<T> object;
  };

  std::vector<Slot> slots_;
  std::vector<std::uint32_t> free_;
};

}  // namespace marsh
