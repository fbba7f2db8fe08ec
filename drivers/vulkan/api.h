#pragma once

// volk's own loading functions are not used. They write to global pointers, which two devices would share, and whose
// names clash with the loader's exports in a program that links Vulkan itself.
#include <volk.h>

#include <cstdint>
#include <iterator>
#include <string_view>
#include <vector>

// The members that a Vulkan struct's initialiser leaves out are meant to be zero.
#pragma GCC diagnostic ignored "-Wmissing-field-initializers"

namespace marsh::vulkan {

/// Throws Error for an error code. `action` continues "Vulkan cannot".
void checkResult(VkResult result, std::string_view action);

template <class Range>
std::uint32_t countOf(const Range& range) {
  return static_cast<std::uint32_t>(std::size(range));
}

constexpr VkDeviceSize roundUp(VkDeviceSize value, VkDeviceSize step) {
  return (value + step - 1) / step * step;
}

/// The list that `function(arguments..., &count, items)` gives.
template <class Item, class Function, class... Arguments>
std::vector<Item> enumerate(std::string_view action, Function function, Arguments... arguments) {
  std::vector<Item> items;
  for (VkResult result = VK_INCOMPLETE; result == VK_INCOMPLETE;) {
    std::uint32_t count = 0;
    checkResult(function(arguments..., &count, nullptr), action);
    items.resize(count);
    result = count == 0 ? VK_SUCCESS : function(arguments..., &count, items.data());
    checkResult(result, action);
    items.resize(count);
  }
  return items;
}

bool hasExtension(const std::vector<VkExtensionProperties>& extensions, std::string_view name);

}  // namespace marsh::vulkan
