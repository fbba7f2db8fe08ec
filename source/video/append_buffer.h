#pragma once

#include <algorithm>
#include <cstddef>
#include <span>
#include <vector>

namespace marsh {

/// An array that is refilled in every frame. Unlike a vector's, its elements are not zeroed each time.
template <class T>
class AppendBuffer {
 public:
  /// Room for `count` more elements, with any contents. They become part of the array with commit().
  T* reserve(std::size_t count) {
    if (size_ + count > storage_.size())
      storage_.resize(std::max(size_ + count, storage_.size() + storage_.size() / 2));
    return storage_.data() + size_;
  }
  void commit(std::size_t count) { size_ += count; }
  /// Adds `count` elements, with any contents.
  T* append(std::size_t count) {
    T* added = reserve(count);
    commit(count);
    return added;
  }
  /// Adds copies of `elements`, and returns where they start.
  std::size_t appendAll(std::span<const T> elements) {
    std::ranges::copy(elements, append(elements.size()));
    return size_ - elements.size();
  }
  /// The same for structs that are each a whole number of elements.
  template <class Struct>
  std::size_t appendWhole(std::span<const Struct> structs) {
    static_assert(sizeof(Struct) % sizeof(T) == 0);
    const std::size_t start = size_;
    std::ranges::copy(std::as_bytes(structs), reinterpret_cast<std::byte*>(append(structs.size_bytes() / sizeof(T))));
    return start;
  }
  void clear() { size_ = 0; }

  [[nodiscard]] std::size_t size() const { return size_; }
  [[nodiscard]] std::span<const T> get() const { return {storage_.data(), size_}; }

 private:
  std::vector<T> storage_;
  std::size_t size_ = 0;
};

}  // namespace marsh
