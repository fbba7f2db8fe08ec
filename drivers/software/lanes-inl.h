// Vector types, and the moves between memory and lanes that the renderer needs.
// Included once for each instruction set.
#if defined(MARSHLIGHT_LANES_INL) == defined(HWY_TARGET_TOGGLE)
#ifdef MARSHLIGHT_LANES_INL
#undef MARSHLIGHT_LANES_INL
#else
#define MARSHLIGHT_LANES_INL
#endif

#include "software/kernel.h"

#include <hwy/highway.h>

HWY_BEFORE_NAMESPACE();
namespace marsh::software::HWY_NAMESPACE {

namespace hn = hwy::HWY_NAMESPACE;

inline constexpr hn::ScalableTag<float> kFloats;
inline constexpr hn::ScalableTag<std::int32_t> kInts;
using Floats = hn::Vec<decltype(kFloats)>;
using Ints = hn::Vec<decltype(kInts)>;
using Mask = hn::Mask<decltype(kFloats)>;
inline constexpr std::size_t kLanes = hn::MaxLanes(kFloats);

struct Floats4 {
  Floats x, y, z, w;
};

HWY_INLINE Floats splat(float value) {
  return hn::Set(kFloats, value);
}
HWY_INLINE Ints splat(std::int32_t value) {
  return hn::Set(kInts, value);
}

HWY_INLINE Floats asFloats(Floats value) {
  return value;
}
HWY_INLINE Floats asFloats(Ints value) {
  return hn::BitCast(kFloats, value);
}
HWY_INLINE Floats asFloats(Mask value) {
  return hn::VecFromMask(kFloats, value);
}
HWY_INLINE Ints asInts(Floats value) {
  return hn::BitCast(kInts, value);
}

/// The same bits as Floats, Ints or a Mask.
template <class V>
HWY_INLINE V as(Floats value) {
  if constexpr (std::is_same_v<V, Mask>) {
    return hn::MaskFromVec(value);
  } else {
    return hn::BitCast(hn::DFromV<V>(), value);
  }
}

template <class V = Floats>
HWY_INLINE V load(const void* aligned) {
  return as<V>(hn::Load(kFloats, static_cast<const float*>(aligned)));
}
template <class V>
HWY_INLINE void store(V value, void* aligned) {
  hn::Store(asFloats(value), kFloats, static_cast<float*>(aligned));
}

HWY_INLINE Floats toFloats(Ints value) {
  return hn::ConvertTo(kFloats, value);
}
/// Rounds towards zero. Faster than hn::ConvertTo, but a result out of range depends on the CPU.
HWY_INLINE Ints truncate(Floats value) {
  using Raw [[gnu::vector_size(sizeof(Ints))]] = std::int32_t;
  return Ints{reinterpret_cast<decltype(Ints::raw)>(__builtin_convertvector(value.raw, Raw))};
}
/// NaN becomes `low`.
HWY_INLINE Floats clamp(Floats value, Floats low, Floats high) {
  return hn::Min(hn::Max(value, low), high);
}

template <class V>
HWY_INLINE Mask less(V a, V b) {
  return hn::RebindMask(kFloats, hn::Lt(a, b));
}
template <class V>
HWY_INLINE Mask equal(V a, V b) {
  return hn::RebindMask(kFloats, hn::Eq(a, b));
}
HWY_INLINE Mask lessEqual(Floats a, Floats b) {
  return hn::Le(a, b);
}
HWY_INLINE Mask lessEqual(Ints a, Ints b) {
  return hn::Not(less(b, a));
}
template <class V>
HWY_INLINE V select(Mask mask, V yes, V no) {
  return as<V>(hn::IfThenElse(mask, asFloats(yes), asFloats(no)));
}
HWY_INLINE bool any(Mask mask) {
  return !hn::AllFalse(kFloats, mask);
}
/// Bit N is lane N.
HWY_INLINE std::uint32_t bitsOf(Mask mask) {
#if HWY_TARGET == HWY_AVX3
  return mask.raw;
#else
  std::uint8_t bits[8];
  hn::StoreMaskBits(kFloats, mask, bits);
  return bits[0];
#endif
}

/// A polynomial, with the coefficient of the highest power first.
template <class... Rest>
HWY_INLINE Floats polynomial(Floats x, float first, Rest... rest) {
  Floats sum = splat(first);
  ((sum = sum * x + splat(rest)), ...);
  return sum;
}

HWY_INLINE Row fillRow(float* row, auto value, std::size_t count) {
  for (std::size_t lane = 0; lane < count; lane += kLanes) store(value, row + lane);
  return row;
}

/// Reads each group of four lanes from its own address: group N from `base + offsets[N * step]`.
template <class D = std::remove_const_t<decltype(kFloats)>, class T, class Offset>
HWY_INLINE hn::Vec<D> loadGroups(const T* base, const Offset* offsets, std::size_t step) {
  constexpr std::size_t kGroups = hn::MaxLanes(D()) / 4;
  if constexpr (kGroups == 1) {
    return hn::LoadU(D(), reinterpret_cast<const float*>(base + offsets[0]));
  } else {
    return hn::Combine(D(), loadGroups<hn::Half<D>>(base, offsets + kGroups / 2 * step, step),
                       loadGroups<hn::Half<D>>(base, offsets, step));
  }
}

/// In each group of four lanes: the lower two of `a`, then the lower two of `b`.
HWY_INLINE Floats lowerPairs(Floats a, Floats b) {
  constexpr hn::ScalableTag<double> kPairs;
  return hn::BitCast(kFloats, hn::InterleaveLower(kPairs, hn::BitCast(kPairs, a), hn::BitCast(kPairs, b)));
}
HWY_INLINE Floats upperPairs(Floats a, Floats b) {
  constexpr hn::ScalableTag<double> kPairs;
  return hn::BitCast(kFloats, hn::InterleaveUpper(kPairs, hn::BitCast(kPairs, a), hn::BitCast(kPairs, b)));
}

/// Transposes the 4x4 matrix in each group of four lanes.
HWY_INLINE Floats4 transpose(const Floats4& rows) {
  const Floats lowerXy = hn::InterleaveLower(kFloats, rows.x, rows.y);
  const Floats upperXy = hn::InterleaveUpper(kFloats, rows.x, rows.y);
  const Floats lowerZw = hn::InterleaveLower(kFloats, rows.z, rows.w);
  const Floats upperZw = hn::InterleaveUpper(kFloats, rows.z, rows.w);
  return {lowerPairs(lowerXy, lowerZw), upperPairs(lowerXy, lowerZw), lowerPairs(upperXy, upperZw),
          upperPairs(upperXy, upperZw)};
}

/// Lane N gets the four floats at `base + offsets[N * step]`. Several times faster than four gather instructions.
template <class Offset>
HWY_INLINE Floats4 gather4(const float* base, const Offset* offsets, std::size_t step = 1) {
  return transpose({loadGroups(base, offsets, 4 * step), loadGroups(base, offsets + step, 4 * step),
                    loadGroups(base, offsets + 2 * step, 4 * step), loadGroups(base, offsets + 3 * step, 4 * step)});
}

}  // namespace marsh::software::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#endif
