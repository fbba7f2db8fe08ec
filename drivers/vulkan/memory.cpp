#include "vulkan/memory.h"

#include <algorithm>
#include <bit>
#include <cstring>

#include "core/fail.h"

namespace marsh::vulkan {
namespace {

constexpr VkMemoryPropertyFlags kLocal = VK_MEMORY_PROPERTY_DEVICE_LOCAL_BIT;
constexpr VkMemoryPropertyFlags kVisible = VK_MEMORY_PROPERTY_HOST_VISIBLE_BIT;
constexpr VkMemoryPropertyFlags kCoherent = VK_MEMORY_PROPERTY_HOST_COHERENT_BIT;
constexpr VkMemoryPropertyFlags kCached = VK_MEMORY_PROPERTY_HOST_CACHED_BIT;

constexpr VkDeviceSize kFirstBlockSize = VkDeviceSize{8} << 20;
constexpr std::size_t kBlockDoublings = 4;

struct Preference {
  VkMemoryPropertyFlags required;
  VkMemoryPropertyFlags wanted;
  VkMemoryPropertyFlags unwanted;
};

// On a discrete GPU, memory that is both local and visible may be scarce, so it is kept for streams.
Preference getPreference(MemoryUse use) {
  if (use == MemoryUse::Resident) return {0, kLocal, kVisible};
  if (use == MemoryUse::Stream) return {kVisible, kLocal, kCached};
  if (use == MemoryUse::Staging) return {kVisible, 0, kLocal | kCached};
  return {kVisible, kCached, kLocal};
}

}  // namespace

std::vector<std::uint32_t> rankMemoryTypes(const VkPhysicalDeviceMemoryProperties& memory, std::uint32_t allowedBits,
                                           MemoryUse use) {
  const Preference preference = getPreference(use);
  std::vector<std::uint32_t> types;
  for (std::uint32_t type = 0; type < memory.memoryTypeCount; ++type) {
    const VkMemoryPropertyFlags flags = memory.memoryTypes[type].propertyFlags;
    const bool isOrdinary = (flags & ~(kLocal | kVisible | kCoherent | kCached)) == 0;
    const bool isAllowed = (allowedBits >> type & 1) != 0;
    if (isAllowed && isOrdinary && (flags & preference.required) == preference.required) types.push_back(type);
  }
  std::ranges::sort(types, {}, [&](std::uint32_t type) {
    const VkMemoryPropertyFlags flags = memory.memoryTypes[type].propertyFlags;
    return std::tuple(preference.wanted & ~flags, std::popcount(preference.unwanted & flags), type);
  });
  return types;
}

void Allocation::GiveBack::operator()(MemoryBlock* block) const {
  block->ranges.giveBack(offset, size);
  if (!block->ranges.isUnused()) return;
  // One spare block stays, so that a resource that comes and goes does not allocate each time.
  MemoryPool& pool = block->pool;
  const auto spares = std::ranges::count_if(pool, [](const MemoryBlock& other) { return other.ranges.isUnused(); });
  if (block->isDedicated || spares > 1) pool.remove_if([&](const MemoryBlock& other) { return &other == block; });
}

void Allocation::write(Gpu& gpu, VkDeviceSize offset, std::span<const std::byte> bytes) const {
  if (bytes.empty()) return;
  std::memcpy(map(gpu) + offset, bytes.data(), bytes.size());
  if (block_->isCoherent) return;
  const VkMappedMemoryRange range = coverWithAtoms(gpu, offset, bytes.size());
  gpu.check(gpu.vkFlushMappedMemoryRanges(gpu.device, 1, &range), "write to the GPU");
}

void Allocation::read(Gpu& gpu, std::span<std::byte> bytes) const {
  const std::byte* source = map(gpu);
  if (!block_->isCoherent) {
    const VkMappedMemoryRange range = coverWithAtoms(gpu, 0, bytes.size());
    gpu.check(gpu.vkInvalidateMappedMemoryRanges(gpu.device, 1, &range), "read from the GPU");
  }
  std::memcpy(bytes.data(), source, bytes.size());
}

std::byte* Allocation::map(Gpu& gpu) const {
  if (!block_->mapped) {
    void* address = nullptr;
    gpu.check(gpu.vkMapMemory(gpu.device, getMemory(), 0, VK_WHOLE_SIZE, 0, &address), "map memory");
    block_->mapped = static_cast<std::byte*>(address);
  }
  return block_->mapped + getOffset();
}

VkMappedMemoryRange Allocation::coverWithAtoms(const Gpu& gpu, VkDeviceSize offset, VkDeviceSize size) const {
  const VkDeviceSize atom = gpu.adapter.properties.limits.nonCoherentAtomSize;
  const VkDeviceSize start = offset / atom * atom;
  return {.sType = VK_STRUCTURE_TYPE_MAPPED_MEMORY_RANGE,
          .memory = getMemory(),
          .offset = getOffset() + start,
          .size = roundUp(offset + size, atom) - start};
}

Allocation MemoryAllocator::allocate(const VkMemoryRequirements& needs, MemoryUse use, MemoryContent content,
                                     std::string_view action) {
  // Flushing works on whole atoms, which therefore must not reach into a neighbour.
  const VkDeviceSize atom = gpu_.adapter.properties.limits.nonCoherentAtomSize;
  const VkDeviceSize size = roundUp(needs.size, atom);
  const VkDeviceSize alignment = std::max(needs.alignment, atom);
  for (const std::uint32_t type : rankMemoryTypes(gpu_.memory, needs.memoryTypeBits, use)) {
    MemoryPool& pool = pools_[type][static_cast<std::size_t>(content)];
    for (MemoryBlock& block : pool) {
      if (const auto offset = block.ranges.take(size, alignment)) return {block, *offset, size};
    }
    if (MemoryBlock* block = addBlock(pool, type, size, use, action)) {
      if (const auto offset = block->ranges.take(size, alignment)) return {*block, *offset, size};
    }
  }
  fail("Vulkan cannot {}: out of GPU memory", action);
}

MemoryBlock* MemoryAllocator::addBlock(MemoryPool& pool, std::uint32_t type, VkDeviceSize needed, MemoryUse use,
                                       std::string_view action) {
  const VkMemoryType& memoryType = gpu_.memory.memoryTypes[type];
  const VkDeviceSize heapSize = gpu_.memory.memoryHeaps[memoryType.heapIndex].size;
  if (needed > heapSize) return nullptr;
  // Only resident memory grows with the scene.
  const std::size_t doublings = use == MemoryUse::Resident ? std::min(pool.size(), kBlockDoublings) : 0;
  const VkDeviceSize usual = std::min(kFirstBlockSize << doublings, heapSize / 8);
  // A heap that has no room for a usual block may still have it for this resource.
  for (VkDeviceSize size = std::max(usual, needed);; size = needed) {
    const VkMemoryAllocateInfo info{
        .sType = VK_STRUCTURE_TYPE_MEMORY_ALLOCATE_INFO, .allocationSize = size, .memoryTypeIndex = type};
    VkDeviceMemory memory = VK_NULL_HANDLE;
    const VkResult result = gpu_.vkAllocateMemory(gpu_.device, &info, nullptr, &memory);
    if (result == VK_ERROR_OUT_OF_DEVICE_MEMORY) {
      if (size == needed) return nullptr;
      continue;
    }
    gpu_.check(result, action);
    pool.push_back({.pool = pool,
                    .memory = {gpu_.device, memory, gpu_.vkFreeMemory},
                    .ranges = RangeAllocator(size),
                    .isCoherent = (memoryType.propertyFlags & kCoherent) != 0,
                    .isDedicated = size == needed});
    return &pool.back();
  }
}

}  // namespace marsh::vulkan
