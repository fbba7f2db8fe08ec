// GLSL's built-in functions.

#include <spirv/unified1/GLSL.std.450.h>

#include <numbers>

#include "core/fail.h"
#include "shader/checks.h"
#include "shader/matrices.h"
#include "shader/spirv_arithmetic.h"
#include "shader/transcendentals.h"

namespace marsh::shader {
namespace {

Value truncate(const Value& x) {
  return flipSign(floor(abs(x)), bitsOf(x));
}

// From 2^23 on, floats have no fraction, so adding that rounds.
Value roundToEven(const Value& x) {
  constexpr double kWhole = 1 << 23;
  const Value size = abs(x);
  return flipSign(select(less(size, kWhole), size + kWhole - kWhole, size), bitsOf(x));
}

Value length(const Value& x) {
  return x.size() == 1 ? abs(x) : sqrt(dot(x, x));
}

Value smoothStep(const Value& low, const Value& high, const Value& x) {
  const Value t = clamp((x - low) / (high - low), 0.0, 1.0);
  return t * t * (3.0 - 2.0 * t);
}

Value refract(const Value& incident, const Value& normal, const Value& ratio) {
  const Value cosine = dot(normal, incident);
  const Value square = 1.0 - ratio * ratio * (1.0 - cosine * cosine);
  return select(less(square, 0.0), 0.0, ratio * incident - (ratio * cosine + sqrt(square)) * normal);
}

/// The cosine of an angle whose sine is `x`, or the other way round.
Value complement(const Value& x) {
  return sqrt(max((1.0 - x) * (1.0 + x), 0.0));
}

}  // namespace

Value lowerLibraryCall(std::uint32_t function, std::span<const Value> operands) {
  if (operands.empty()) failAsDamaged("a built-in function has no arguments");
  const Value& x = operands.front();
  const Value& y = operands[operands.size() > 1 ? 1 : 0];
  const Value& z = operands.back();
  switch (function) {
    case GLSLstd450FAbs:
    case GLSLstd450SAbs:
      return abs(x);
    case GLSLstd450FSign:
      return select(less(0.0, x), 1.0, select(less(x, 0.0), -1.0, 0.0));
    case GLSLstd450SSign:
      return clamp(x, -1, 1);
    case GLSLstd450FMin:
    case GLSLstd450SMin:
      return min(x, y);
    case GLSLstd450FMax:
    case GLSLstd450SMax:
      return max(x, y);
    case GLSLstd450FClamp:
    case GLSLstd450SClamp:
      return clamp(x, y, z);
    case GLSLstd450UMin:
      return swapOrder(min(swapOrder(x), swapOrder(y)));
    case GLSLstd450UMax:
      return swapOrder(max(swapOrder(x), swapOrder(y)));
    case GLSLstd450UClamp:
      return swapOrder(clamp(swapOrder(x), swapOrder(y), swapOrder(z)));
    case GLSLstd450Floor:
      return floor(x);
    case GLSLstd450Ceil:
      return -floor(-x);
    case GLSLstd450Trunc:
      return truncate(x);
    case GLSLstd450Round:
    case GLSLstd450RoundEven:
      return roundToEven(x);
    case GLSLstd450Fract:
      return x - floor(x);
    case GLSLstd450ModfStruct:
      return Value::join({x - truncate(x), truncate(x)});
    case GLSLstd450FMix:
      return x * (1.0 - z) + y * z;
    case GLSLstd450Step:
      return select(less(y, x), 0.0, 1.0);
    case GLSLstd450SmoothStep:
      return smoothStep(x, y, z);

    case GLSLstd450Sqrt:
      return sqrt(x);
    case GLSLstd450InverseSqrt:
      return 1.0 / sqrt(x);
    case GLSLstd450Exp:
      return exp(x);
    case GLSLstd450Exp2:
      return exp2(x);
    case GLSLstd450Log:
      return log(x);
    case GLSLstd450Log2:
      return log2(x);
    case GLSLstd450Pow:
      return exp2(log2(x) * y);

    case GLSLstd450Radians:
      return x * (std::numbers::pi / 180);
    case GLSLstd450Degrees:
      return x * (180 / std::numbers::pi);
    case GLSLstd450Sin:
      return sin(x);
    case GLSLstd450Cos:
      return cos(x);
    case GLSLstd450Tan:
      return sin(x) / cos(x);
    case GLSLstd450Asin:
      return atan2(x, complement(x));
    case GLSLstd450Acos:
      return atan2(complement(x), x);
    case GLSLstd450Atan:
      return atan2(x, {x.builder(), {x.builder().number(1.0f)}});
    case GLSLstd450Atan2:
      return atan2(x, y);
    case GLSLstd450Sinh:
      return (exp(x) - exp(-x)) * 0.5;
    case GLSLstd450Cosh:
      return (exp(x) + exp(-x)) * 0.5;
    case GLSLstd450Tanh:
      return (exp(x + x) - 1.0) / (exp(x + x) + 1.0);
    case GLSLstd450Asinh:
      return flipSign(log(abs(x) + sqrt(x * x + 1.0)), bitsOf(x));
    case GLSLstd450Acosh:
      return log(x + sqrt((x - 1.0) * (x + 1.0)));
    case GLSLstd450Atanh:
      return log((1.0 + x) / (1.0 - x)) * 0.5;

    case GLSLstd450Length:
      return length(x);
    case GLSLstd450Distance:
      return length(x - y);
    case GLSLstd450Normalize:
      return x * (1.0 / length(x));
    case GLSLstd450Cross:
      return cross(x, y);
    case GLSLstd450FaceForward:
      return select(less(dot(z, y), 0.0), x, -x);
    case GLSLstd450Reflect:
      return x - 2.0 * dot(y, x) * y;
    case GLSLstd450Refract:
      return refract(x, y, z);
    case GLSLstd450Determinant:
      return determinant(x);
    case GLSLstd450MatrixInverse:
      return inverse(x);
    default:
      fail("function {} of GLSL.std.450 is not supported", function);
  }
}

}  // namespace marsh::shader
