// Texture filtering in 15-bit fixed point. Each step is a loop over the whole batch, so that cache misses overlap.

#include "software/kernel.h"
#include "software/texture.h"

#undef HWY_TARGET_INCLUDE
#define HWY_TARGET_INCLUDE "software/sampler.cpp"
#include <hwy/foreach_target.h>

#include "software/kernel-inl.h"

HWY_BEFORE_NAMESPACE();
namespace marsh::software::HWY_NAMESPACE {
namespace {

constexpr int kFractionBits = 15;
constexpr int kFractionOne = 1 << kFractionBits;

constexpr hn::ScalableTag<std::int16_t> kShorts;
using Shorts = hn::Vec<decltype(kShorts)>;

/// Each group of four lanes has its first two texels in `first`, and the other two in `second`.
struct Texels {
  Shorts first, second;
};

/// Where each lane reads one level.
struct alignas(64) Taps {
  std::uint32_t upperRow[kBatchSize];
  std::uint32_t lowerRow[kBatchSize];
  /// The weight of the right column in the low half, and of the lower row in the high half.
  std::int32_t weights[kBatchSize];
};

struct LevelShape {
  Floats width, height;
  Ints offset;
};

template <class V>
HWY_INLINE V lookUpLevel(const void* table, Ints level) {
  const auto* entries = static_cast<const float*>(table);
  if constexpr (kLanes == 4) {
    return as<V>(hn::GatherIndex(kFloats, entries, level));
  } else {
    const auto lane = hn::IndicesFromVec(kFloats, level & splat(static_cast<int>(kLanes) - 1));
    const Floats early = hn::TableLookupLanes(hn::LoadU(kFloats, entries), lane);
    if constexpr (kLanes == Texture::kMaxLevels) return as<V>(early);
    const Floats late = hn::TableLookupLanes(hn::LoadU(kFloats, entries + Texture::kMaxLevels - kLanes), lane);
    return as<V>(select(less(level, splat(static_cast<int>(kLanes))), early, late));
  }
}

HWY_INLINE LevelShape shapeOf(const Texture& texture, Ints level) {
  return {lookUpLevel<Floats>(texture.widths().data(), level), lookUpLevel<Floats>(texture.heights().data(), level),
          lookUpLevel<Ints>(texture.offsets().data(), level)};
}

/// Brings any coordinate, even NaN, into 0..1.
HWY_INLINE Floats wrap(Floats coordinate, Wrap mode) {
  if (mode == Wrap::Repeat) {
    coordinate = coordinate - hn::Floor(coordinate);
  } else if (mode == Wrap::Mirror) {
    coordinate = hn::Abs(coordinate - splat(2.0f) * hn::Floor(coordinate * splat(0.5f) + splat(0.5f)));
  }
  return clamp(coordinate, splat(0.0f), splat(1.0f));
}

/// The fixed-point position of `coordinate` among a level's texels, counted from the centre of its border.
HWY_INLINE Ints locate(Floats coordinate, Floats side, Wrap mode) {
  Floats position = coordinate * side + splat(0.5f);
  if (mode != Wrap::Repeat) position = clamp(position, splat(1.0f), side);
  return truncate(position * splat(static_cast<float>(kFractionOne)));
}

HWY_INLINE void planTaps(Taps& taps, std::size_t lane, Floats u, Floats v, const LevelShape& shape, Mask minified,
                         const Sampler& sampler) {
  Ints x = locate(u, shape.width, sampler.wrapU);
  Ints y = locate(v, shape.height, sampler.wrapV);
  const Ints fraction = splat(kFractionOne - 1);
  if (sampler.minFilter == Filter::Nearest || sampler.magFilter == Filter::Nearest) {
    const Ints dropped = select(minified, splat(sampler.minFilter == Filter::Nearest ? kFractionOne - 1 : 0),
                                splat(sampler.magFilter == Filter::Nearest ? kFractionOne - 1 : 0));
    const Ints half = dropped & splat(kFractionOne / 2);
    x = hn::AndNot(dropped, x + half);
    y = hn::AndNot(dropped, y + half);
  }
  const Ints stride = truncate(shape.width) + splat(2);
  const Ints upperRow = shape.offset + hn::ShiftRight<kFractionBits>(y) * stride + hn::ShiftRight<kFractionBits>(x);
  store(upperRow, taps.upperRow + lane);
  store(upperRow + stride, taps.lowerRow + lane);
  store((x & fraction) | hn::ShiftLeft<16>(y & fraction), taps.weights + lane);
}

HWY_INLINE Shorts asShorts(auto value) {
  return hn::BitCast(kShorts, value);
}

/// Spreads one half of each lane of `weights` over that lane's four channels.
template <int Half>
HWY_INLINE Texels spread(Ints weights) {
  constexpr std::int16_t kLane = 0x0404;
  constexpr std::int16_t kAt0 = 0x0100 + Half * 0x0202;
  constexpr std::int16_t kAt1 = kAt0 + kLane;
  alignas(16) static constexpr std::int16_t kFirstBytes[] = {kAt0, kAt0, kAt0, kAt0, kAt1, kAt1, kAt1, kAt1};
  const Shorts first = hn::LoadDup128(kShorts, kFirstBytes);
  return {hn::TableLookupBytes(asShorts(weights), first),
          hn::TableLookupBytes(asShorts(weights), first + hn::Set(kShorts, 2 * kLane))};
}

HWY_INLINE Texels mix(const Texels& a, const Texels& b, const Texels& weight) {
  return {a.first + hn::MulFixedPoint15(b.first - a.first, weight.first),
          a.second + hn::MulFixedPoint15(b.second - a.second, weight.second)};
}

/// One load brings a texel and its right neighbour.
HWY_INLINE Texels filterRow(const Texel* texels, const std::uint32_t* offsets, const Texels& weight) {
  const Floats4 pairs = {loadGroups(texels, offsets, 4), loadGroups(texels, offsets + 1, 4),
                         loadGroups(texels, offsets + 2, 4), loadGroups(texels, offsets + 3, 4)};
  return mix({asShorts(lowerPairs(pairs.x, pairs.y)), asShorts(lowerPairs(pairs.z, pairs.w))},
             {asShorts(upperPairs(pairs.x, pairs.y)), asShorts(upperPairs(pairs.z, pairs.w))}, weight);
}

HWY_INLINE Texels filterLevel(const Texel* texels, const Taps& taps, std::size_t lane) {
  const Ints weights = load<Ints>(taps.weights + lane);
  const Texels across = spread<0>(weights);
  return mix(filterRow(texels, taps.upperRow + lane, across), filterRow(texels, taps.lowerRow + lane, across),
             spread<1>(weights));
}

HWY_INLINE void storeChannels(const Texels& texels, float* channels) {
  const Floats first = hn::BitCast(kFloats, texels.first);
  const Floats second = hn::BitCast(kFloats, texels.second);
  const Floats even = hn::InterleaveLower(kFloats, first, second);
  const Floats odd = hn::InterleaveUpper(kFloats, first, second);
  const Ints redGreen = asInts(hn::InterleaveLower(kFloats, even, odd));
  const Ints blueAlpha = asInts(hn::InterleaveUpper(kFloats, even, odd));
  const Floats scale = splat(1.0f / kTexelOne);
  store(toFloats(redGreen & splat(0xffff)) * scale, channels);
  store(toFloats(hn::ShiftRight<16>(redGreen)) * scale, channels + kRowStride);
  store(toFloats(blueAlpha & splat(0xffff)) * scale, channels + 2 * kRowStride);
  store(toFloats(hn::ShiftRight<16>(blueAlpha)) * scale, channels + 3 * kRowStride);
}

/// Within 0.005.
HWY_INLINE Floats approximateLog2(Floats value) {
  const Ints bits = asInts(value);
  const Floats mantissa = asFloats((bits & splat(0x007fffff)) | splat(0x3f800000)) - splat(1.0f);
  return toFloats(hn::ShiftRight<23>(bits & splat(0x7f800000)) - splat(127)) +
         mantissa * (splat(1.3466f) - splat(0.3466f) * mantissa);
}

bool hasMipmaps(const BoundTexture& bound) {
  return bound.sampler.mipFilter != MipFilter::None && bound.texture->levelCount() > 1;
}

/// From a pixel to its neighbour.
struct TextureStep {
  Floats u, v, texelsSquared;
};

struct TextureSteps {
  TextureStep right, lower;
};

HWY_INLINE TextureSteps measureSteps(const Texture& texture, const SampleRows& rows, std::size_t lane) {
  const auto stepTo = [&](Row neighborU, Row neighborV) HWY_ATTR {
    const Floats u = load(neighborU + lane) - load(rows.pixelU + lane);
    const Floats v = load(neighborV + lane) - load(rows.pixelV + lane);
    const Floats across = u * splat(texture.widths()[0]);
    const Floats down = v * splat(texture.heights()[0]);
    return TextureStep{u, v, across * across + down * down};
  };
  return {stepTo(rows.rightU, rows.rightV), stepTo(rows.lowerU, rows.lowerV)};
}

/// Averages reads that are spread along each pixel's longer step, as the Vulkan specification suggests.
void sampleAlongFootprint(const BoundTexture& bound, const SampleRows& rows, std::size_t count, float* channels) {
  enum : std::uint8_t { kReads, kStepU, kStepV, kLevel, kU, kV, kRed };
  alignas(64) float plan[kRed + 4][kRowStride];
  const Floats one = splat(1.0f);
  Floats mostReads = one;
  for (std::size_t lane = 0; lane < count; lane += kLanes) {
    const auto [right, lower] = measureSteps(*bound.texture, rows, lane);
    const Mask rightIsLonger = less(lower.texelsSquared, right.texelsSquared);
    const Floats longer = select(rightIsLonger, right.texelsSquared, lower.texelsSquared);
    // Reads closer together than a texel add nothing.
    const Floats shorter = hn::Max(select(rightIsLonger, lower.texelsSquared, right.texelsSquared), one);
    const Floats ratio = clamp(hn::Sqrt(longer / shorter), one, splat(static_cast<float>(bound.sampler.anisotropy)));
    const Floats reads = hn::Ceil(ratio - splat(0.1f));
    store(reads, plan[kReads] + lane);
    store(select(rightIsLonger, right.u, lower.u) / reads, plan[kStepU] + lane);
    store(select(rightIsLonger, right.v, lower.v) / reads, plan[kStepV] + lane);
    store(approximateLog2(longer / (ratio * ratio)) * splat(0.5f), plan[kLevel] + lane);
    mostReads = hn::Max(mostReads, hn::IfThenElseZero(hn::FirstN(kFloats, count - lane), reads));
  }

  const auto readCount = static_cast<int>(hn::GetLane(hn::MaxOfLanes(kFloats, mostReads)));
  for (int read = 0; read < readCount; ++read) {
    const Floats number = splat(static_cast<float>(read));
    for (std::size_t lane = 0; lane < count; lane += kLanes) {
      const Floats steps = number - (load(plan[kReads] + lane) - one) * splat(0.5f);
      store(load(rows.u + lane) + load(plan[kStepU] + lane) * steps, plan[kU] + lane);
      store(load(rows.v + lane) + load(plan[kStepV] + lane) * steps, plan[kV] + lane);
    }
    sampleLevel(bound, {plan[kU], plan[kV], plan[kLevel]}, count, plan[kRed]);
    for (std::size_t lane = 0; lane < count; lane += kLanes) {
      const Floats reads = load(plan[kReads] + lane);
      const Floats weight = hn::IfThenElseZero(less(number, reads), one / reads);
      for (std::size_t channel = 0; channel < 4; ++channel) {
        float* const sum = channels + channel * kRowStride + lane;
        const Floats share = load(plan[kRed + channel] + lane) * weight;
        store(read == 0 ? share : load(sum) + share, sum);
      }
    }
  }
}

}  // namespace

void sampleLevel(const BoundTexture& bound, const SampleLevelRows& rows, std::size_t count, float* channels) {
  const Texture& texture = *bound.texture;
  const Sampler sampler = bound.sampler;
  const bool mipmapped = hasMipmaps(bound);
  const LevelShape largest = {splat(texture.widths()[0]), splat(texture.heights()[0]), splat(0)};
  const Floats lastLevel = splat(static_cast<float>(texture.levelCount() - 1));

  Taps sharper;
  Taps softer;
  alignas(64) std::int32_t softerWeights[kBatchSize];
  bool blendsLevels[kBatchSize / kLanes] = {};
  for (std::size_t lane = 0; lane < count; lane += kLanes) {
    const Floats u = wrap(load(rows.u + lane), sampler.wrapU);
    const Floats v = wrap(load(rows.v + lane), sampler.wrapV);
    const Floats exactLevel = load(rows.level + lane);
    const Mask minified = less(splat(0.0f), exactLevel);
    if (!mipmapped || !any(minified)) {
      planTaps(sharper, lane, u, v, largest, minified, sampler);
      continue;
    }
    const Ints fixedLevel =
        truncate(clamp(exactLevel, splat(0.0f), lastLevel) * splat(static_cast<float>(kFractionOne)));
    const Ints rounding = splat(sampler.mipFilter == MipFilter::Nearest ? kFractionOne / 2 - 1 : 0);
    const Ints level = hn::ShiftRight<kFractionBits>(fixedLevel + rounding);
    planTaps(sharper, lane, u, v, shapeOf(texture, level), minified, sampler);
    if (sampler.mipFilter == MipFilter::Nearest) continue;
    planTaps(softer, lane, u, v, shapeOf(texture, level + splat(1)), minified, sampler);
    store(fixedLevel & splat(kFractionOne - 1), softerWeights + lane);
    blendsLevels[lane / kLanes] = true;
  }

  const Texel* const texels = texture.texels();
  for (std::size_t lane = 0; lane < count; lane += kLanes) {
    Texels result = filterLevel(texels, sharper, lane);
    if (blendsLevels[lane / kLanes]) {
      result = mix(result, filterLevel(texels, softer, lane), spread<0>(load<Ints>(softerWeights + lane)));
    }
    storeChannels(result, channels + lane);
  }
}

void sampleTexture(const BoundTexture& bound, const SampleRows& rows, std::size_t count, float* channels) {
  if (!hasMipmaps(bound) && bound.sampler.minFilter == bound.sampler.magFilter) {
    sampleLevel(bound, {rows.u, rows.v, kZeroRow.data()}, count, channels);
    return;
  }
  if (bound.sampler.anisotropy > 1) {
    sampleAlongFootprint(bound, rows, count, channels);
    return;
  }
  alignas(64) float levels[kBatchSize];
  for (std::size_t lane = 0; lane < count; lane += kLanes) {
    const auto [right, lower] = measureSteps(*bound.texture, rows, lane);
    store(approximateLog2(hn::Max(right.texelsSquared, lower.texelsSquared)) * splat(0.5f), levels + lane);
  }
  sampleLevel(bound, {rows.u, rows.v, levels}, count, channels);
}

}  // namespace marsh::software::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();
