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
  void clear() { size_ = 0; }

  [[nodiscard]] std::size_t size() const { return size_; }
  [[nodiscard]] std::span<const T> get() const { return {storage_.data(), size_}; }

 private:
  std::vector<T> storage_;
  std::size_t size_ = 0;
};

}  // namespace marsh
