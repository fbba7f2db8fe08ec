#pragma once

#include <span>
#include <vector>

#include "video/pass_builder.h"
#include "video/shadow_fitting.h"

namespace marsh {

inline constexpr int kMaxAtlasSide = 8192;

/// Gives a place to each view that has a side, and returns the size that holds them. Their area must fit an atlas.
Size packShadowMaps(std::span<ShadowView> views);

/// Depth targets for shadow maps. One is busy until the pass that reads it has been run.
class AtlasPool {
 public:
  struct Atlas {
    TextureHandle handle;
    Size size;
    const PassBuilder* reader = nullptr;
    std::uint64_t readerGeneration = 0;
    int idleFrames = 0;
  };

  explicit AtlasPool(Backend& backend) : backend_(backend) {}

  /// One of at least `size`, for the draws that `reader` is collecting. If too many wait for that, it is run first.
  const Atlas& acquire(Size size, PassBuilder& reader);
  /// Frees those that have long been unused. No pass may be waiting.
  void endFrame();

 private:
  Backend& backend_;
  std::vector<Atlas> atlases_;
};

}  // namespace marsh
