#include <algorithm>
#include <array>

#include "drivers/patched_vulkan.h"
#include "drivers/quarter.h"
#include "support/expect_error.h"
#include "vulkan/range_allocator.h"

namespace marsh::test {
namespace {

TEST(RangeAllocator, GivesAlignedRangesThatNeverOverlapAndJoinsThemAgain) {
  constexpr std::ptrdiff_t kSize = 4096;
  vulkan::RangeAllocator ranges(kSize);
  std::vector<char> taken(kSize);
  std::vector<std::pair<std::ptrdiff_t, std::ptrdiff_t>> live;
  std::mt19937 dice(1);
  int refusals = 0;
  for (int step = 0; step < 5000; ++step) {
    const auto size = static_cast<std::ptrdiff_t>(1 + dice() % 200);
    const std::ptrdiff_t alignment = std::ptrdiff_t{1} << dice() % 8;
    if (!live.empty() && dice() % 5 < 2) {
      std::swap(live[dice() % live.size()], live.back());
      ranges.giveBack(live.back().first, live.back().second);
      std::fill_n(taken.begin() + live.back().first, live.back().second, 0);
      live.pop_back();
    } else if (const auto found = ranges.take(size, alignment)) {
      const auto start = static_cast<std::ptrdiff_t>(*found);
      ASSERT_TRUE(start % alignment == 0 && start + size <= kSize);
      ASSERT_EQ(std::count(taken.begin() + start, taken.begin() + start + size, 1), 0);
      std::fill_n(taken.begin() + start, size, 1);
      live.emplace_back(start, size);
    } else {
      ++refusals;
      ASSERT_EQ(std::search_n(taken.begin(), taken.end(), size + alignment - 1, 0), taken.end());
    }
  }
  EXPECT_GT(refusals, 100);
  for (const auto& [start, size] : live) ranges.giveBack(start, size);
  EXPECT_TRUE(ranges.isUnused());
  EXPECT_EQ(ranges.take(kSize, 256), 0U);
}

/// Gives the device the memory of a discrete GPU, none of it coherent: the CPU sees a copy, which only flushing and
/// invalidating join to the real thing.
class VulkanMemory : public PatchedVulkan {
 public:
  enum Type : std::uint8_t { Host, Window, Cached, Local };

  struct Block {
    std::uint32_t type = 0;
    VkDeviceSize size = 0;
    std::byte* real = nullptr;
    std::vector<std::byte> copy{};
    bool hasBuffers = false;
    bool hasImages = false;
  };

  VulkanMemory() {
    describeMemory();
    trackBlocks();
    separateCopies();
  }

  [[nodiscard]] VkDeviceSize getUse(Type type) const {
    VkDeviceSize total = 0;
    for (const auto& [memory, block] : blocks) total += block.type == type ? block.size : 0;
    return total;
  }

  std::map<VkDeviceMemory, Block> blocks;
  std::array<bool, 4> isFull{};

 private:
  void describeMemory() {
    MARSHLIGHT_PATCH(vkGetPhysicalDeviceMemoryProperties, [this](auto real, auto device, auto* memory) {
      constexpr VkFlags kLocal = VK_MEMORY_PROPERTY_DEVICE_LOCAL_BIT;
      constexpr VkFlags kVisible = VK_MEMORY_PROPERTY_HOST_VISIBLE_BIT;
      real(device, memory);
      while (!(memory->memoryTypes[realType_].propertyFlags & kVisible)) ++realType_;
      *memory = {
          4,
          {{kVisible, 0}, {kLocal | kVisible, 1}, {kVisible | VK_MEMORY_PROPERTY_HOST_CACHED_BIT, 0}, {kLocal, 2}},
          3,
          {{1 << 30}, {16 << 20}, {1 << 30}}};
    });
    const auto allowEveryType = [] {
      return [](auto real, auto device, auto resource, VkMemoryRequirements* needs) {
        real(device, resource, needs);
        needs->memoryTypeBits = 0b1111;
      };
    };
    MARSHLIGHT_PATCH(vkGetBufferMemoryRequirements, allowEveryType());
    MARSHLIGHT_PATCH(vkGetImageMemoryRequirements, allowEveryType());
  }

  void trackBlocks() {
    MARSHLIGHT_PATCH(vkAllocateMemory, [this](auto real, auto device, auto* info, auto hooks, VkDeviceMemory* memory) {
      if (isFull[info->memoryTypeIndex]) return VK_ERROR_OUT_OF_DEVICE_MEMORY;
      VkMemoryAllocateInfo actual = *info;
      actual.memoryTypeIndex = realType_;
      const VkResult result = real(device, &actual, hooks, memory);
      blocks[*memory] = {info->memoryTypeIndex, info->allocationSize};
      return result;
    });
    MARSHLIGHT_PATCH(vkFreeMemory, [this](auto real, auto device, VkDeviceMemory memory, auto hooks) {
      EXPECT_FALSE(blocks[memory].hasBuffers && blocks[memory].hasImages);
      blocks.erase(memory);
      real(device, memory, hooks);
    });
    const auto note = [this](bool Block::* content) {
      return [this, content](auto real, auto device, auto resource, VkDeviceMemory memory, auto offset) {
        blocks[memory].*content = true;
        return real(device, resource, memory, offset);
      };
    };
    MARSHLIGHT_PATCH(vkBindBufferMemory, note(&Block::hasBuffers));
    MARSHLIGHT_PATCH(vkBindImageMemory, note(&Block::hasImages));
  }

  void separateCopies() {
    MARSHLIGHT_PATCH(vkMapMemory,
                     [this](auto real, auto device, auto memory, auto at, auto size, auto flags, void** to) {
                       Block& block = blocks[memory];
                       EXPECT_NE(block.type, Local);
                       const VkResult result = real(device, memory, at, size, flags, to);
                       block.copy.resize(block.size);
                       block.real = static_cast<std::byte*>(std::exchange(*to, block.copy.data()));
                       return result;
                     });
    MARSHLIGHT_PATCH(vkFlushMappedMemoryRanges, [this](auto real, auto device, auto count, auto* range) {
      Block& block = blocks[range->memory];
      std::copy_n(block.copy.data() + range->offset, range->size, block.real + range->offset);
      return real(device, count, range);
    });
    MARSHLIGHT_PATCH(vkInvalidateMappedMemoryRanges, [this](auto real, auto device, auto count, auto* range) {
      Block& block = blocks[range->memory];
      std::copy_n(block.real + range->offset, range->size, block.copy.data() + range->offset);
      return real(device, count, range);
    });
  }

  std::uint32_t realType_ = 0;
};

/// Draws one frame with `count` new textures, and then drops them.
void useTextures(VideoDriver& driver, int count, Size size, const std::function<void()>& afterEach) {
  const auto square = Mesh::create(squareData());
  const auto material = unlit();
  material->baseColorMap.sampler.mipFilter = MipFilter::None;
  driver.beginScene();
  driver.setView({.projection = flatProjection()});
  for (int index = 0; index < count; ++index) {
    material->baseColorMap.texture = Texture::create(Image(size, kGreen));
    driver.drawMesh(*square, *material);
    afterEach();
  }
  material->baseColorMap.texture = nullptr;
  driver.endScene();
  EXPECT_EQ(driver.readPixels(), Image(driver.getScreenSize(), kGreen));
}

TEST_F(VulkanMemory, EachUseGetsItsKindInAFewBlocks) {
  auto driver = open({18, 14});
  useTextures(*driver, 200, {5, 3}, [] {});
  EXPECT_TRUE(drawsQuarter(*driver));
  EXPECT_EQ(blocks.size(), 5U);
  for (const Type type : {Host, Window, Cached, Local}) EXPECT_GT(getUse(type), 0U) << +type;
  for (const auto& [memory, block] : blocks) EXPECT_TRUE(!block.hasImages || block.type == Local);
  driver = nullptr;
  EXPECT_TRUE(blocks.empty());
}

TEST_F(VulkanMemory, StagingIsBoundedAndDeadResourcesGiveTheirMemoryBack) {
  constexpr VkDeviceSize kTextureBytes = 16 << 20;
  const auto driver = open();
  VkDeviceSize mostStaging = 0;
  useTextures(*driver, 8, {2048, 2048}, [&] { mostStaging = std::max(mostStaging, getUse(Host)); });
  EXPECT_LT(mostStaging, 5 * kTextureBytes);
  EXPECT_LT(getUse(Local), 6 * kTextureBytes);
}

TEST_F(VulkanMemory, AFullHeapSpillsIntoTheNextAndThenIsAnError) {
  isFull[Local] = isFull[Window] = true;
  const auto driver = open();
  EXPECT_TRUE(drawsQuarter(*driver));
  isFull.fill(true);
  EXPECT_TRUE(failsWith([&] { driver->resize({4000, 3000}); }, {"4000x3000", "out of GPU memory"}));
  EXPECT_TRUE(drawsQuarter(*driver, kGreen));
}

}  // namespace
}  // namespace marsh::test
