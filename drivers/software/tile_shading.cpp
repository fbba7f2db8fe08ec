// The second half of the tile stage: packs the pixels of stamps into full vectors, shades them and writes the tile.

#include <algorithm>
#include <new>
#include <utility>

#include "software/stages.h"
#include "software/tile.h"

#undef HWY_TARGET_INCLUDE
#define HWY_TARGET_INCLUDE "software/tile_shading.cpp"
#include <hwy/foreach_target.h>

#include "software/interpolation-inl.h"
#include "software/pixel_format-inl.h"
#include "software/tile_shading-inl.h"

HWY_BEFORE_NAMESPACE();
namespace marsh::software::HWY_NAMESPACE {
namespace {

constexpr std::size_t kGroupFragments = kTilePixels;

/// Appends `firstWord` plus the offset of each of a block's `pixels`. May write up to a block's worth.
HWY_INLINE std::uint32_t* appendFragments(std::uint32_t* words, std::int32_t firstWord, std::uint32_t pixels) {
#if HWY_TARGET == HWY_AVX3
  const Ints lanes = hn::Iota(kInts, 0);
  const Ints offsets = (lanes & splat(kBlockSide - 1)) | hn::ShiftLeft<kTileBits>(hn::ShiftRight<kBlockBits>(lanes));
  hn::StoreU(hn::Compress(offsets + splat(firstWord), hn::Mask<decltype(kInts)>{static_cast<__mmask16>(pixels)}), kInts,
             reinterpret_cast<std::int32_t*>(words));
  return words + std::popcount(pixels);
#else
  struct Packed {
    std::int32_t offsets[kLanes];
    std::int32_t count;
  };
  static constexpr auto kPacked = [] {
    std::array<Packed, 1 << kLanes> table{};
    for (std::size_t bits = 0; bits < table.size(); ++bits) {
      for (int lane = 0; lane < static_cast<int>(kLanes); ++lane) {
        if ((bits >> lane & 1) == 0) continue;
        table[bits].offsets[table[bits].count++] = lane / kBlockSide * kTileSide + lane % kBlockSide;
      }
    }
    return table;
  }();
#pragma GCC unroll 4
  for (int first = 0; first < kBlockPixels; first += kLanes) {
    const Packed& packed = kPacked[pixels >> first & (kPacked.size() - 1)];
    hn::StoreU(hn::LoadU(kInts, packed.offsets) + splat(firstWord + first / kBlockSide * kTileSide), kInts,
               reinterpret_cast<std::int32_t*>(words));
    words += packed.count;
  }
  return words;
#endif
}

/// Shades stamps in groups: up to kBatchSize triangles of one draw.
class alignas(64) Shader {
 public:
  Shader(const PreparedPass& pass, Tile& tile, const Scratch& scratch) : pass_(pass), tile_(tile), scratch_(scratch) {
    batch_.scratch = kernelScratch(scratch, pass, kKernelsAtOnce - 1);
  }

  void shade(std::span<const Stamp> stamps) {
    while (!stamps.empty()) {
      const PreparedDraw& draw = pass_.draws[stamps.front().triangle->draw];
      const std::span<const Stamp> group = gather(stamps);
      stamps = stamps.subspan(group.size());
      if (draw.pipeline.blend != BlendMode::Replace) findOverlaps(group);
      shadeGroup(draw);
    }
  }

 private:
  /// Fills triangles_ and fragments_ from the first of `stamps`, and returns those that it took.
  std::span<const Stamp> gather(std::span<const Stamp> stamps) {
    const Triangle* previous = stamps.front().triangle;
    const std::uint32_t draw = previous->draw;
    std::uint32_t* end = fragments_;
    std::size_t slot = 0;
    std::size_t taken = 0;
    for (; taken < stamps.size(); ++taken) {
      const Stamp stamp = stamps[taken];
      const std::size_t nextSlot = slot + (stamp.triangle != previous ? 1 : 0);
      if (nextSlot == kBatchSize || stamp.triangle->draw != draw || end >= fragments_ + kGroupFragments) break;
      slot = nextSlot;
      triangles_[slot] = previous = stamp.triangle;
      const std::uint32_t firstPixel =
          (stamp.block / kTileBlocksAcross * kTileSide + stamp.block % kTileBlocksAcross) * kBlockSide;
      end = appendFragments(end, static_cast<std::int32_t>(slot << kFragmentTriangleShift | firstPixel), stamp.pixels);
    }
    triangleCount_ = slot + 1;
    fragmentCount_ = end - fragments_;
    // The last vector is filled up with copies of a real fragment.
    hn::StoreU(splat(static_cast<std::int32_t>(end[-1])), kInts, reinterpret_cast<std::int32_t*>(end));
    return stamps.first(taken);
  }

  /// Lists the fragments that must see the result of earlier ones before they blend.
  void findOverlaps(std::span<const Stamp> group) {
    std::uint16_t covered[kTileBlocks] = {};
    std::uint16_t* overlap = overlaps_;
    std::size_t fragment = 0;
    for (const Stamp& stamp : group) {
      if ((covered[stamp.block] & stamp.pixels) != 0) {
        *overlap++ = static_cast<std::uint16_t>(fragment);
        std::ranges::fill(covered, 0);
      }
      covered[stamp.block] |= stamp.pixels;
      fragment += std::popcount(stamp.pixels);
    }
    *overlap = static_cast<std::uint16_t>(fragment);
    nextOverlap_ = overlaps_;
  }

  void shadeGroup(const PreparedDraw& draw) {
    interpolator_.shadeCorners(pass_, draw, {triangles_, triangleCount_}, tile_, scratch_);
    interpolator_.bindInputs(draw.fragmentUse, batch_);
    for (std::size_t first = 0; first < fragmentCount_; first += kBatchSize) {
      const std::size_t count = batch_.count = std::min(fragmentCount_ - first, kBatchSize);
      interpolator_.interpolate(fragments_ + first, count);
      draw.kernels->fragment.run(draw.state, batch_);
      findDestinations(draw, fragments_ + first, count);
      if (draw.pipeline.blend == BlendMode::Replace) {
        replace(count);
        continue;
      }
      for (std::size_t lane = 0; lane < count;) {
        if (*nextOverlap_ == first + lane) ++nextOverlap_;
        const std::size_t end = std::min<std::size_t>(*nextOverlap_ - first, count);
        blend(std::exchange(lane, end), end);
      }
    }
  }

  void findDestinations(const PreparedDraw& draw, const std::uint32_t* fragments, std::size_t count) {
    const Row discarded = batch_.outputs[shader::kDiscardRow];
    for (std::size_t lane = 0; lane < count; lane += kLanes) {
      const Ints pixel = load<Ints>(fragments + lane) & splat(kTilePixels - 1);
      store(select(load<Mask>(discarded + lane), splat(kTilePixels), pixel), destinations_ + lane);
    }
    if (draw.fragmentUse.discards && draw.pipeline.depthWrite) writeDepths(count);
  }

  /// Tests depth again, since a fragment that was shaded after the first test may hide these.
  void writeDepths(std::size_t count) {
    alignas(64) std::int32_t places[kBatchSize];
    alignas(64) float depths[kBatchSize];
    for (std::size_t lane = 0; lane < count; lane += kLanes) {
      const Ints pixel = load<Ints>(destinations_ + lane);
      const Ints blockColumn = pixel & splat(kTileSide - kBlockSide);
      const Ints rowInBlock = pixel & splat((kBlockSide - 1) * kTileSide);
      store((pixel ^ blockColumn ^ rowInBlock) | hn::ShiftLeft<kBlockBits>(blockColumn) |
                hn::ShiftRight<kTileBits - kBlockBits>(rowInBlock),
            places + lane);
      store(hn::IfThenZeroElse(equal(pixel, splat(kTilePixels)), load(interpolator_.depths() + lane)), depths + lane);
    }
    float* const nearest = tile_.depths;
    nearest[kTilePixels] = 0.0f;
    for (std::size_t lane = 0; lane < count; ++lane) {
      if (depths[lane] <= nearest[places[lane]]) {
        nearest[places[lane]] = depths[lane];
      } else {
        destinations_[lane] = kTilePixels;
      }
    }
  }

  [[nodiscard]] HWY_INLINE Floats4 loadColor(std::size_t lane) const {
    return {hn::LoadU(kFloats, batch_.outputs[0] + lane), hn::LoadU(kFloats, batch_.outputs[1] + lane),
            hn::LoadU(kFloats, batch_.outputs[2] + lane), hn::LoadU(kFloats, batch_.outputs[3] + lane)};
  }

  /// Moves pixels_, which starts at the lane `begin`, into the tile.
  HWY_INLINE void scatter(std::size_t begin, std::size_t end) {
    std::uint32_t* const colors = tile_.colors;
#pragma GCC unroll 8
    for (std::size_t lane = begin; lane < end; ++lane) colors[destinations_[lane]] = pixels_[lane - begin];
  }

  void replace(std::size_t count) {
    for (std::size_t lane = 0; lane < count; lane += kLanes) store(encodePixels(loadColor(lane)), pixels_ + lane);
    scatter(0, count);
  }

  /// No two of these fragments share a pixel.
  void blend(std::size_t begin, std::size_t end) {
    const std::uint32_t* const colors = tile_.colors;
#pragma GCC unroll 8
    for (std::size_t lane = begin; lane < end; ++lane) pixels_[lane - begin] = colors[destinations_[lane]];
    for (std::size_t lane = begin; lane < end; lane += kLanes) {
      const Floats4 behind = decodePixels(load<Ints>(pixels_ + lane - begin));
      const Floats4 color = loadColor(lane);
      const Floats through = splat(1.0f) - color.w;
      store(encodePixels({color.x + behind.x * through, color.y + behind.y * through, color.z + behind.z * through,
                          color.w + behind.w * through}),
            pixels_ + lane - begin);
    }
    scatter(begin, end);
  }

  Interpolator interpolator_;
  alignas(64) std::uint32_t fragments_[kGroupFragments + kBlockPixels + kMaxLanes];
  alignas(64) std::uint32_t pixels_[kBatchSize];
  /// For each fragment of the batch, its place in Tile::colors.
  alignas(64) std::uint32_t destinations_[kBatchSize];
  const Triangle* triangles_[kBatchSize];
  /// Fragments that overlap an earlier one, then the number of fragments. A triangle cannot overlap itself.
  std::uint16_t overlaps_[kBatchSize + 1];
  const std::uint16_t* nextOverlap_ = nullptr;
  std::size_t triangleCount_ = 0;
  std::size_t fragmentCount_ = 0;
  Batch batch_;
  const PreparedPass& pass_;
  Tile& tile_;
  const Scratch& scratch_;
};
static_assert(sizeof(Tile) + sizeof(Shader) <= kStageScratchBytes);

}  // namespace

void shadeStamps(const PreparedPass& pass, std::span<const Stamp> stamps, Tile& tile, const Scratch& scratch) {
  if (!stamps.empty()) (new (scratch.data() + sizeof(Tile)) Shader(pass, tile, scratch))->shade(stamps);
}

}  // namespace marsh::software::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();
