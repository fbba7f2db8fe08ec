#include "shader/transcendentals.h"

#include <bit>
#include <numbers>

namespace marsh::shader {
namespace {

using std::numbers::ln2;
using std::numbers::pi;

constexpr int kMantissaBits = 23;

/// The sine of `x` less `halfTurns` times pi, which is within a quarter turn of 0, negated where `flips` is odd.
Value sineOfRest(const Value& x, const Value& halfTurns, const Value& flips) {
  // The first two parts of pi have so few bits that their products are exact.
  constexpr double kFirst = 201.0 / 64;
  constexpr double kSecond = 2029.0 / (1 << 21);
  const Value rest = x - halfTurns * kFirst - halfTurns * kSecond - halfTurns * (pi - kFirst - kSecond);
  const Value square = rest * rest;
  // A minimax fit of the relative error, raised a little so that a quarter turn gives exactly 1.
  const Value sine =
      rest + polynomial(square, {2.6055e-6, -1.98094749e-4, 8.33306461e-3, -0.166666595}) * square * rest;
  return flipSign(clamp(sine, -1.0, 1.0), toInt(flips) << 31);
}

}  // namespace

// The nearest whole power goes into the exponent's bits, and the series of exp() does the rest.
Value exp2(const Value& x) {
  const Value limited = clamp(x, -127.0, 127.4);
  const Value whole = floor(limited + 0.5);
  const Value rest = (limited - whole) * ln2;
  const Value power = fromBits((toInt(whole) + 127) << kMantissaBits);
  return power * polynomial(rest, {1.0 / 720, 1.0 / 120, 1.0 / 24, 1.0 / 6, 0.5, 1, 1});
}

// The mantissa m is brought between the square roots of 1/2 and 2, where log(m) = 2 atanh((m - 1) / (m + 1)).
Value log2(const Value& x) {
  const Value bits = bitsOf(abs(x));
  const Value whole = (bits - std::bit_cast<std::int32_t>(std::numbers::sqrt2_v<float> / 2.0f)) >> kMantissaBits;
  const Value mantissa = fromBits(bits - (whole << kMantissaBits));
  const Value ratio = (mantissa - 1.0) / (mantissa + 1.0);
  constexpr double kScale = 2.0 / ln2;
  const Value result = toFloat(whole) + ratio * polynomial(ratio * ratio, {kScale / 7, kScale / 5, kScale / 3, kScale});
  return select(equal(bits, 0), -std::numeric_limits<double>::infinity(), result);
}

Value exp(const Value& x) {
  return exp2(x * std::numbers::log2e);
}

Value log(const Value& x) {
  return log2(x) * ln2;
}

Value sin(const Value& x) {
  const Value halfTurns = floor(x * std::numbers::inv_pi + 0.5);
  return sineOfRest(x, halfTurns, halfTurns);
}

Value cos(const Value& x) {
  const Value halfTurns = floor(x * std::numbers::inv_pi);
  return sineOfRest(x, halfTurns + 0.5, halfTurns + 1.0);
}

// A minimax fit covers the first eighth of a turn, and reflections give the rest.
Value atan2(const Value& y, const Value& x) {
  const Value across = abs(x);
  const Value up = abs(y);
  const Value slope = min(across, up) / max(max(across, up), std::numeric_limits<float>::min());
  const Value square = slope * slope;
  const Value series = polynomial(square, {0.00292069989, -0.0163679568, 0.0432119044, -0.0755221766, 0.106660061,
                                           -0.142110556, 0.199937729, -0.333331527});
  const Value inOctant = slope + series * square * slope;
  const Value inQuadrant = select(less(across, up), pi / 2 - inOctant, inOctant);
  return flipSign(select(less(x, 0.0), pi - inQuadrant, inQuadrant), bitsOf(y));
}

}  // namespace marsh::shader
