#pragma once

#include <algorithm>
#include <cstddef>
#include <memory>
#include <type_traits>

namespace marsh {

struct FreeAligned {
  std::size_t alignment = 0;
  void operator()(void* memory) const;
};

/// Aligned to a cache line, and on huge pages where the system has them and `bytes` fills one.
std::unique_ptr<void, FreeAligned> allocateAligned(std::size_t bytes);

/// Uninitialised memory for plain data that is large or read by SIMD code. It never shrinks.
template <class T>
  requires std::is_trivially_copyable_v<T>
class LargeBuffer {
 public:
  LargeBuffer() = default;
  explicit LargeBuffer(std::size_t capacity) : memory_(allocateAligned(capacity * sizeof(T))), capacity_(capacity) {}

  [[nodiscard]] T* data() const { return static_cast<T*>(memory_.get()); }
  T& operator[](std::size_t index) const { return data()[index]; }

  /// Makes room for `capacity` elements, and keeps the first `kept`.
  void reserve(std::size_t capacity, std::size_t kept = 0) {
    if (capacity > capacity_) [[unlikely]] {
      grow(capacity, kept);
    }
  }

 private:
  [[gnu::noinline]] void grow(std::size_t capacity, std::size_t kept) {
    LargeBuffer larger(std::max(capacity, 2 * capacity_));
    std::copy_n(data(), kept, larger.data());
    *this = std::move(larger);
  }

  std::unique_ptr<void, FreeAligned> memory_{nullptr, FreeAligned{}};
  std::size_t capacity_ = 0;
};

}  // namespace marsh
