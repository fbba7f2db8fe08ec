// What generated kernels and the interpreter call.
// Included once for each instruction set.
#if defined(MARSHLIGHT_KERNEL_INL) == defined(HWY_TARGET_TOGGLE)
#ifdef MARSHLIGHT_KERNEL_INL
#undef MARSHLIGHT_KERNEL_INL
#else
#define MARSHLIGHT_KERNEL_INL
#endif

#include <limits>

#include "software/lanes-inl.h"

HWY_BEFORE_NAMESPACE();
namespace marsh::software::HWY_NAMESPACE {

struct SampleRows {
  Row u, v;
  /// The coordinates at each SamplePoint. Their differences choose the mipmap level.
  Row pixelU, pixelV, rightU, rightV, lowerU, lowerV;
};

struct SampleLevelRows {
  Row u, v, level;
};

struct CompareRows {
  Row u, v, reference;
};

/// Writes one row.
void compareDepths(const BoundTexture& bound, const CompareRows& rows, std::size_t count, float* channels);
/// Both write red, green, blue and alpha to four rows from `channels` on.
void sampleTexture(const BoundTexture& bound, const SampleRows& rows, std::size_t count, float* channels);
void sampleLevel(const BoundTexture& bound, const SampleLevelRows& rows, std::size_t count, float* channels);

/// The same for the nearest texel, whatever the sampler.
inline void sampleTexel(BoundTexture bound, const SampleLevelRows& rows, std::size_t count, float* channels) {
  bound.sampler = {.magFilter = Filter::Nearest,
                   .minFilter = Filter::Nearest,
                   .mipFilter = MipFilter::Nearest,
                   .wrapU = Wrap::Clamp,
                   .wrapV = Wrap::Clamp};
  sampleLevel(bound, rows, count, channels);
}

template <class V>
HWY_INLINE V fromBits(std::uint32_t bits) {
  if constexpr (std::is_same_v<V, Mask>) bits = bits != 0 ? ~0u : 0u;
  return as<V>(asFloats(splat(static_cast<std::int32_t>(bits))));
}

template <class V>
HWY_INLINE V loadUniform(const std::byte* address) {
  float value = 0.0f;
  std::memcpy(&value, address, sizeof value);
  return as<V>(splat(value));
}

template <class V>
HWY_INLINE V gatherUniform(const std::byte* address, Ints byteOffsets) {
  return as<V>(hn::GatherOffset(kFloats, reinterpret_cast<const float*>(address), byteOffsets));
}

/// For an index that is the same in all lanes.
HWY_INLINE Floats4 fetchOne(DataBuffer data, Ints index) {
  const float* const element = data.find(hn::GetLane(index));
  return {splat(element[0]), splat(element[1]), splat(element[2]), splat(element[3])};
}

HWY_INLINE Floats4 fetchEach(DataBuffer data, Ints index) {
  // Neighbouring pixels mostly share a cascade or a cluster, and neighbouring vertices a joint.
  if (!any(hn::Not(equal(index, splat(hn::GetLane(index)))))) return fetchOne(data, index);
  alignas(64) std::uint32_t offsets[kLanes];
  hn::Store(hn::ShiftLeft<2>(hn::Min(hn::Max(index, splat(0)), splat(data.last))), kInts,
            reinterpret_cast<std::int32_t*>(offsets));
  return gather4(data.floats, offsets);
}

HWY_INLINE Floats roundDown(Floats value) {
#if HWY_TARGET == HWY_SSSE3
  // Highway's stand-in for the missing instruction loses the sign of -0.
  return hn::Or(hn::Floor(value), hn::And(value, splat(-0.0f)));
#else
  return hn::Floor(value);
#endif
}

HWY_INLINE Ints toInts(Floats value) {
  constexpr float kLargest = 2147483520.0f;
  return truncate(clamp(value, splat(-kLargest), splat(kLargest)));
}
HWY_INLINE Ints shiftLeft(Ints value, Ints bits) {
  return value << (bits & splat(31));
}
HWY_INLINE Ints shiftRight(Ints value, Ints bits) {
  return value >> (bits & splat(31));
}
HWY_INLINE Ints shiftRightUnsigned(Ints value, Ints bits) {
  constexpr hn::ScalableTag<std::uint32_t> kWords;
  return hn::BitCast(kInts, hn::BitCast(kWords, value) >> hn::BitCast(kWords, bits & splat(31)));
}

/// In doubles, which hold the operands exactly and never round a quotient up to a whole number.
HWY_INLINE Ints divideUnsigned(Ints dividend, Ints divisor) {
  constexpr hn::ScalableTag<double> kDoubles;
  constexpr hn::Half<std::remove_const_t<decltype(kInts)>> kHalf;
  const Ints signBit = splat(std::numeric_limits<std::int32_t>::min());
  const auto halfRange = hn::Set(kDoubles, 2147483648.0);
  const Ints a = dividend ^ signBit;
  const Ints b = divisor ^ signBit;
  const auto lower = (hn::PromoteTo(kDoubles, hn::LowerHalf(kHalf, a)) + halfRange) /
                     (hn::PromoteTo(kDoubles, hn::LowerHalf(kHalf, b)) + halfRange);
  const auto upper = (hn::PromoteTo(kDoubles, hn::UpperHalf(kHalf, a)) + halfRange) /
                     (hn::PromoteTo(kDoubles, hn::UpperHalf(kHalf, b)) + halfRange);
  // From a divisor of 2 on, the quotient fits a signed integer.
  return select(equal(divisor & splat(~1), splat(0)), dividend,
                hn::Combine(kInts, hn::DemoteTo(kHalf, upper), hn::DemoteTo(kHalf, lower)));
}

HWY_INLINE bool anyInRow(Row row, std::size_t count) {
  for (std::size_t lane = 0; lane < count; lane += kLanes) {
    if (any(hn::And(load<Mask>(row + lane), hn::FirstN(kFloats, count - lane)))) return true;
  }
  return false;
}

/// Keeps a loop variable's `next` value safe from the next turn of the loop, in the one of two `spare` rows that does
/// not hold its `current` value.
HWY_INLINE Row carryRow(Row current, Row next, float* spare, std::size_t count) {
  if (next == current) return current;
  float* const copy = current == spare ? spare + kRowStride : spare;
  for (std::size_t lane = 0; lane < count; lane += kLanes) store(load(next + lane), copy + lane);
  return copy;
}

}  // namespace marsh::software::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#endif
