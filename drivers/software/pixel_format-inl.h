// Between linear light in lanes and 0xAARRGGBB in sRGB.
// Included once for each instruction set.
#if defined(MARSHLIGHT_PIXEL_FORMAT_INL) == defined(HWY_TARGET_TOGGLE)
#ifdef MARSHLIGHT_PIXEL_FORMAT_INL
#undef MARSHLIGHT_PIXEL_FORMAT_INL
#else
#define MARSHLIGHT_PIXEL_FORMAT_INL
#endif

#include "software/lanes-inl.h"

HWY_BEFORE_NAMESPACE();
namespace marsh::software::HWY_NAMESPACE {

// The polynomials are minimax fits of the sRGB curve, each within 0.05 of a byte's step, so every byte survives the
// round trip.

HWY_INLINE Ints encodeSrgb(Floats linear) {
  linear = clamp(linear, splat(0.0f), splat(1.0f));
  const Floats curve = polynomial(hn::Sqrt(linear), -241.67417f, 871.83355f, -1275.9071f, 994.17158f, -484.39028f,
                                  401.69778f, -10.769342f + 0.5f);
  return truncate(select(less(linear, splat(0.0031308f)), linear * splat(12.92f * 255.0f) + splat(0.5f), curve));
}

HWY_INLINE Floats decodeSrgb(Ints shiftedPixels) {
  const Floats byte = toFloats(shiftedPixels & splat(0xff));
  const Floats curve =
      polynomial(byte, -2.7290243e-11f, 3.1592444e-08f, 8.6422565e-06f, 1.1011637e-04f, 1.0636435e-03f);
  return select(less(byte, splat(10.5f)), byte * splat(1.0f / (12.92f * 255.0f)), curve);
}

HWY_INLINE Ints encodeByte(Floats value) {
  return truncate(clamp(value, splat(0.0f), splat(1.0f)) * splat(255.0f) + splat(0.5f));
}

HWY_INLINE Ints packBytes(Ints red, Ints green, Ints blue, Ints alpha) {
  return hn::ShiftLeft<24>(alpha) | hn::ShiftLeft<16>(red) | hn::ShiftLeft<8>(green) | blue;
}

HWY_INLINE Ints encodePixels(const Floats4& color) {
  return packBytes(encodeSrgb(color.x), encodeSrgb(color.y), encodeSrgb(color.z), encodeByte(color.w));
}

/// For TargetFormat::Bytes.
HWY_INLINE Ints encodeBytes(const Floats4& values) {
  return packBytes(encodeByte(values.x), encodeByte(values.y), encodeByte(values.z), encodeByte(values.w));
}

HWY_INLINE Floats4 decodePixels(Ints pixels) {
  return {decodeSrgb(hn::ShiftRight<16>(pixels)), decodeSrgb(hn::ShiftRight<8>(pixels)), decodeSrgb(pixels),
          toFloats(hn::ShiftRight<24>(pixels) & splat(0xff)) * splat(1.0f / 255.0f)};
}

}  // namespace marsh::software::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#endif
