#pragma once

#include <string>
#include <utility>

#include "vulkan/adapter.h"

namespace marsh::vulkan {

/// Destroys an object of a device at the end of its own life.
template <class Object>
class Owned {
 public:
  using Destroy = void(VKAPI_PTR*)(VkDevice, Object, const VkAllocationCallbacks*);

  Owned() = default;
  Owned(VkDevice device, Object object, Destroy destroy) : device_(device), object_(object), destroy_(destroy) {}
  Owned(Owned&& other) noexcept { *this = std::move(other); }
  Owned& operator=(Owned&& other) noexcept {
    std::swap(device_, other.device_);
    std::swap(object_, other.object_);
    std::swap(destroy_, other.destroy_);
    return *this;
  }
  ~Owned() {
    if (object_) destroy_(device_, object_, nullptr);
  }

  const Object& operator*() const { return object_; }

 private:
  VkDevice device_ = VK_NULL_HANDLE;
  Object object_ = VK_NULL_HANDLE;
  Destroy destroy_ = nullptr;
};

/// A logical device with its own table of functions. Only those that gpu.cpp lists are loaded.
class Gpu : public VolkDeviceTable {
 public:
  Gpu(const Instance& instance, const Adapter& chosen);
  Gpu(const Gpu&) = delete;
  Gpu& operator=(const Gpu&) = delete;
  ~Gpu();

  /// As checkResult, and a lost device stays lost.
  void check(VkResult result, std::string_view action);
  /// For calls whose failure leaves nothing to go on from.
  void checkOrGiveUp(VkResult result, std::string_view action);
  /// Throws the error that ended the device, if one did.
  void requireAlive() const;

  template <class Info, class Object>
  Owned<Object> make(VkResult(VKAPI_PTR* create)(VkDevice, const Info*, const VkAllocationCallbacks*, Object*),
                     typename Owned<Object>::Destroy destroy, const Info& info, std::string_view action) {
    Object object = VK_NULL_HANDLE;
    check(create(device, &info, nullptr, &object), action);
    return {device, object, destroy};
  }

  Adapter adapter;
  VkPhysicalDeviceMemoryProperties memory{};
  VkDevice device = VK_NULL_HANDLE;
  VkQueue graphicsQueue = VK_NULL_HANDLE;
  VkQueue presentQueue = VK_NULL_HANDLE;

 private:
  explicit Gpu(const Adapter& chosen) : VolkDeviceTable{}, adapter(chosen) {}
  void loadFunctions(const Instance& instance);

  std::string fatalError_;
};

}  // namespace marsh::vulkan
