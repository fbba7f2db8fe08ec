#pragma once

#include <array>
#include <cstddef>
#include <list>
#include <memory>
#include <span>

#include "vulkan/gpu.h"
#include "vulkan/range_allocator.h"

namespace marsh::vulkan {

enum class MemoryUse : std::uint8_t {
  Resident,  ///< Only the GPU touches it.
  Staging,   ///< The CPU writes it, to be copied once.
  Stream,    ///< The CPU writes it in every frame, and shaders read it.
  Readback,
};

/// Buffers and images never share a block, so that bufferImageGranularity cannot matter.
enum class MemoryContent : std::uint8_t { Buffers, Images };

struct MemoryBlock;
using MemoryPool = std::list<MemoryBlock>;

struct MemoryBlock {
  MemoryPool& pool;
  Owned<VkDeviceMemory> memory;
  RangeAllocator ranges;
  /// Null unless the CPU has used the block.
  std::byte* mapped = nullptr;
  bool isCoherent = false;
  /// It was made for one resource, and is not worth keeping after it.
  bool isDedicated = false;
};

/// A part of a block, which goes back when this ends.
class Allocation {
 public:
  Allocation() = default;
  Allocation(MemoryBlock& block, VkDeviceSize offset, VkDeviceSize size) : block_(&block, {offset, size}) {}

  [[nodiscard]] VkDeviceMemory getMemory() const { return *block_->memory; }
  [[nodiscard]] VkDeviceSize getOffset() const { return block_.get_deleter().offset; }

  /// Copies to the memory, where the next submission will see it. Not for MemoryUse::Resident.
  void write(Gpu& gpu, VkDeviceSize offset, std::span<const std::byte> bytes) const;
  /// Copies the first bytes of what the GPU has finished writing.
  void read(Gpu& gpu, std::span<std::byte> bytes) const;

 private:
  struct GiveBack {
    VkDeviceSize offset;
    VkDeviceSize size;
    void operator()(MemoryBlock* block) const;
  };

  [[nodiscard]] std::byte* map(Gpu& gpu) const;
  [[nodiscard]] VkMappedMemoryRange coverWithAtoms(const Gpu& gpu, VkDeviceSize offset, VkDeviceSize size) const;

  std::unique_ptr<MemoryBlock, GiveBack> block_;
};

/// Cuts resources from a few large blocks, since a GPU allows few allocations and makes them slowly.
class MemoryAllocator {
 public:
  explicit MemoryAllocator(Gpu& gpu) : gpu_(gpu) {}

  /// Takes the next best type of memory when one is full. `action` continues "Vulkan cannot".
  Allocation allocate(const VkMemoryRequirements& needs, MemoryUse use, MemoryContent content, std::string_view action);

 private:
  MemoryBlock* addBlock(MemoryPool& pool, std::uint32_t type, VkDeviceSize needed, MemoryUse use,
                        std::string_view action);

  Gpu& gpu_;
  std::array<std::array<MemoryPool, 2>, VK_MAX_MEMORY_TYPES> pools_;
};

/// The types among `allowedBits` that can serve `use`, best first.
std::vector<std::uint32_t> rankMemoryTypes(const VkPhysicalDeviceMemoryProperties& memory, std::uint32_t allowedBits,
                                           MemoryUse use);

}  // namespace marsh::vulkan
