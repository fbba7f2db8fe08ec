// The second half of the tile stage: packs the pixels of stamps into full vectors, and shades them.

#include <algorithm>
#include <new>
#include <utility>

#include "software/stages.h"
#include "software/tile.h"

#undef HWY_TARGET_INCLUDE
#define HWY_TARGET_INCLUDE "software/tile_shading.cpp"
#include <hwy/foreach_target.h>

#include "software/interpolation-inl.h"
#include "software/tile_output-inl.h"
#include "software/tile_shading-inl.h"

HWY_BEFORE_NAMESPACE();
namespace marsh::software::HWY_NAMESPACE {
namespace {

constexpr std::size_t kGroupFragments = kTilePixels;

/// Adds to each of `words` the samples that `stamp` has at the pixel whose bit is in `pixelBits`.
template <int Samples>
HWY_INLINE Ints withCoverage(Ints words, Ints pixelBits, const Stamp& stamp) {
  if constexpr (Samples == 1) return words | splat(1 << kFragmentSampleShift);
#pragma GCC unroll 4
  for (int sample = 0; sample < Samples; ++sample) {
    const auto covered =
        hn::TestBit(splat(static_cast<std::int32_t>(stamp.samples >> (sample * kBlockPixels))), pixelBits);
    words = words | hn::IfThenElseZero(covered, splat(1 << (kFragmentSampleShift + sample)));
  }
  return words;
}

/// Appends a fragment for each pixel of `stamp`: `firstWord` plus its offset and coverage. May write a block's worth.
template <int Samples>
HWY_INLINE std::uint32_t* appendFragments(std::uint32_t* words, std::int32_t firstWord, const Stamp& stamp) {
  const std::uint32_t pixels = Samples == 1 ? static_cast<std::uint32_t>(stamp.samples) : stamp.pixels();
#if HWY_TARGET == HWY_AVX3
  const Ints lanes = hn::Iota(kInts, 0);
  const Ints offsets = (lanes & splat(kBlockSide - 1)) | hn::ShiftLeft<kTileBits>(hn::ShiftRight<kBlockBits>(lanes));
  hn::StoreU(hn::Compress(withCoverage<Samples>(offsets + splat(firstWord), splat(1) << lanes, stamp),
                          hn::Mask<decltype(kInts)>{static_cast<__mmask16>(pixels)}),
             kInts, reinterpret_cast<std::int32_t*>(words));
  return words + std::popcount(pixels);
#else
  struct Packed {
    std::int32_t offsets[kLanes];
    std::int32_t bits[kLanes];
    std::int32_t count;
  };
  static constexpr auto kPacked = [] {
    std::array<Packed, 1 << kLanes> table{};
    for (std::size_t bits = 0; bits < table.size(); ++bits) {
      for (int lane = 0; lane < static_cast<int>(kLanes); ++lane) {
        if ((bits >> lane & 1) == 0) continue;
        table[bits].bits[table[bits].count] = 1 << lane;
        table[bits].offsets[table[bits].count++] = lane / kBlockSide * kTileSide + lane % kBlockSide;
      }
    }
    return table;
  }();
#pragma GCC unroll 4
  for (int first = 0; first < kBlockPixels; first += kLanes) {
    const Packed& packed = kPacked[pixels >> first & (kPacked.size() - 1)];
    const Ints places = hn::LoadU(kInts, packed.offsets) + splat(firstWord + first / kBlockSide * kTileSide);
    hn::StoreU(withCoverage<Samples>(places, hn::ShiftLeftSame(hn::LoadU(kInts, packed.bits), first), stamp), kInts,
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
      const std::span<const Stamp> group =
          pass_.target->screen.samples == 1 ? gather<1>(stamps) : gather<kMaxSamples>(stamps);
      stamps = stamps.subspan(group.size());
      if (draw.pipeline.blend != BlendMode::Replace) findOverlaps(group);
      shadeGroup(draw);
    }
  }

 private:
  /// Fills triangles_ and fragments_ from the first of `stamps`, and returns those that it took.
  template <int Samples>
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
      end =
          appendFragments<Samples>(end, static_cast<std::int32_t>(slot << kFragmentTriangleShift | firstPixel), stamp);
    }
    triangleCount_ = slot + 1;
    fragmentCount_ = end - fragments_;
    // The last vector is filled up with copies of a real fragment.
    hn::StoreU(splat(static_cast<std::int32_t>(end[-1])), kInts, reinterpret_cast<std::int32_t*>(end));
    return stamps.first(taken);
  }

  /// Lists the fragments that must see the result of earlier ones before they blend.
  void findOverlaps(std::span<const Stamp> group) {
    std::uint64_t covered[kTileBlocks] = {};
    std::uint16_t* overlap = overlaps_;
    std::size_t fragment = 0;
    for (const Stamp& stamp : group) {
      if ((covered[stamp.block] & stamp.samples) != 0) {
        *overlap++ = static_cast<std::uint16_t>(fragment);
        std::ranges::fill(covered, 0);
      }
      covered[stamp.block] |= stamp.samples;
      fragment += std::popcount(stamp.pixels());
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
      output_.aim(fragments_ + first);
      if (draw.fragmentUse.discards && draw.pipeline.depthWrite) output_.writeDepths(interpolator_);
      if (draw.pipeline.blend == BlendMode::Replace) {
        output_.replace(pass_.target->format);
        continue;
      }
      for (std::size_t lane = 0; lane < count;) {
        if (*nextOverlap_ == first + lane) ++nextOverlap_;
        const std::size_t end = std::min<std::size_t>(*nextOverlap_ - first, count);
        output_.blend(std::exchange(lane, end), end);
      }
    }
  }

  Interpolator interpolator_;
  alignas(64) std::uint32_t fragments_[kGroupFragments + kBlockPixels + kMaxLanes];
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
  TileOutput output_{batch_, tile_, pass_.target->screen.samples};
};
static_assert(sizeof(Tile) + sizeof(Shader) <= kStageScratchBytes);

}  // namespace

void shadeStamps(const PreparedPass& pass, std::span<const Stamp> stamps, Tile& tile, const Scratch& scratch) {
  if (!stamps.empty()) (new (scratch.data() + sizeof(Tile)) Shader(pass, tile, scratch))->shade(stamps);
}

}  // namespace marsh::software::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();
