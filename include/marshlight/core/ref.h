#pragma once

#include <atomic>
#include <concepts>
#include <cstddef>
#include <cstdint>
#include <utility>

namespace marsh {

/// The base of objects that `Ref` holds. An object is deleted with its last `Ref`.
class RefCounted {
 public:
  RefCounted(const RefCounted&) = delete;
  RefCounted& operator=(const RefCounted&) = delete;
  virtual ~RefCounted() = default;

  /// How many `Ref`s hold this object.
  [[nodiscard]] std::uint32_t getReferenceCount() const { return references_.load(std::memory_order_relaxed); }

 protected:
  RefCounted() = default;

 private:
  template <class T>
  friend class Ref;

  void retain() const { references_.fetch_add(1, std::memory_order_relaxed); }
  void release() const;

  mutable std::atomic<std::uint32_t> references_ = 0;
};

/// A counted pointer. The count lives in the object, so a `Ref` can be made from a plain pointer at any time.
template <class T>
class Ref {
 public:
  Ref() = default;
  Ref(std::nullptr_t) {}
  Ref(T* object) : object_(object) {
    if (object_) getCounted().retain();
  }
  Ref(const Ref& other) : Ref(other.object_) {}
  Ref(Ref&& other) noexcept : object_(std::exchange(other.object_, nullptr)) {}
  template <class U>
    requires std::convertible_to<U*, T*>
  Ref(const Ref<U>& other) : Ref(other.get()) {}
  ~Ref() {
    if (object_) getCounted().release();
  }

  Ref& operator=(Ref other) noexcept {
    std::swap(object_, other.object_);
    return *this;
  }

  [[nodiscard]] T* get() const { return object_; }
  T* operator->() const { return object_; }
  T& operator*() const { return *object_; }
  explicit operator bool() const { return object_ != nullptr; }

  template <class U>
  bool operator==(const Ref<U>& other) const {
    return object_ == other.get();
  }
  bool operator==(const T* other) const { return object_ == other; }

 private:
  /// `T` may have members of its own called `retain` or `release`.
  [[nodiscard]] const RefCounted& getCounted() const { return *object_; }

  T* object_ = nullptr;
};

/// Creates a `T`, such as a node class of your own.
template <class T, class... Arguments>
Ref<T> makeRef(Arguments&&... arguments) {
  return Ref<T>(new T(std::forward<Arguments>(arguments)...));
}

}  // namespace marsh
