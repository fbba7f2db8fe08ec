#include "video/shadow_atlas.h"

#include <algorithm>

namespace marsh {
namespace {

constexpr int kMostIdleFrames = 120;
constexpr std::ptrdiff_t kMostAtlasesForPass = 4;

/// Every second bit of `code`.
int takeEvenBits(std::size_t code) {
  int value = 0;
  for (int bit = 0; code != 0; ++bit, code >>= 2) value |= static_cast<int>(code & 1) << bit;
  return value;
}

bool isBusy(const AtlasPool::Atlas& atlas) {
  return atlas.reader && atlas.reader->getGeneration() == atlas.readerGeneration;
}

}  // namespace

// Squares whose sides are powers of two leave no gaps along the Z curve, if the largest come first.
Size packShadowMaps(std::span<ShadowView> views) {
  Size size;
  std::size_t filled = 0;
  for (int side = kMaxAtlasSide; side > 0; side /= 2) {
    for (ShadowView& view : views) {
      if (view.side != side) continue;
      view.place = {takeEvenBits(filled), takeEvenBits(filled >> 1), side, side};
      filled += Size{side, side}.getArea();
      size = {std::max(size.width, view.place.x + side), std::max(size.height, view.place.y + side)};
    }
  }
  return size;
}

const AtlasPool::Atlas& AtlasPool::acquire(Size size, PassBuilder& reader) {
  const auto waitsForReader = [&](const Atlas& atlas) { return isBusy(atlas) && atlas.reader == &reader; };
  if (std::ranges::count_if(atlases_, waitsForReader) >= kMostAtlasesForPass) reader.execute(backend_, true);

  auto found = std::ranges::find_if(atlases_, [&](const Atlas& atlas) {
    return !isBusy(atlas) && atlas.size.width >= size.width && atlas.size.height >= size.height &&
           atlas.size.getArea() <= 4 * size.getArea();
  });
  if (found == atlases_.end()) {
    found = atlases_.insert(found, {backend_.createTarget(size, 1, TargetFormat::Depth), size});
  }
  *found = {found->handle, found->size, &reader, reader.getGeneration()};
  return *found;
}

void AtlasPool::endFrame() {
  for (Atlas& atlas : atlases_) {
    atlas.reader = nullptr;
    if (++atlas.idleFrames > kMostIdleFrames) backend_.destroyTexture(atlas.handle);
  }
  std::erase_if(atlases_, [](const Atlas& atlas) { return atlas.idleFrames > kMostIdleFrames; });
}

}  // namespace marsh
