#include "shader/ir_folding.h"

#include <algorithm>
#include <bit>
#include <cmath>

namespace marsh::shader {
namespace {

constexpr std::uint32_t kSignMask = 0x80000000u;

template <class T>
std::uint32_t bitsOf(T value) {
  return std::bit_cast<std::uint32_t>(value);
}

template <class T>
std::uint32_t compare(Op op, T a, T b) {
  switch (op) {
    case Op::Min:
      return bitsOf(a < b ? a : b);
    case Op::Max:
      return bitsOf(a > b ? a : b);
    case Op::Less:
      return a < b;
    case Op::LessEqual:
      return a <= b;
    default:
      return a == b;
  }
}

std::uint32_t foldFloats(Op op, float a, float b) {
  constexpr float kLargestInt = 2147483520.0f;
  switch (op) {
    case Op::Add:
      return bitsOf(a + b);
    case Op::Subtract:
      return bitsOf(a - b);
    case Op::Multiply:
      return bitsOf(a * b);
    case Op::Divide:
      return bitsOf(a / b);
    case Op::Negate:
      return bitsOf(a) ^ kSignMask;
    case Op::Abs:
      return bitsOf(a) & ~kSignMask;
    case Op::Floor:
      return bitsOf(std::floor(a));
    case Op::Sqrt:
      return bitsOf(std::sqrt(a));
    case Op::ToInt:
      return bitsOf(static_cast<std::int32_t>(a > -kLargestInt ? std::min(a, kLargestInt) : -kLargestInt));
    case Op::BitsOfFloat:
      return bitsOf(a);
    default:
      return compare(op, a, b);
  }
}

std::uint32_t foldInts(Op op, std::uint32_t a, std::uint32_t b) {
  const auto signedA = static_cast<std::int32_t>(a);
  switch (op) {
    case Op::Add:
      return a + b;
    case Op::Subtract:
      return a - b;
    case Op::Multiply:
      return a * b;
    case Op::DivideUnsigned:
      return a / std::max(b, 1u);
    case Op::Negate:
      return 0u - a;
    case Op::Abs:
      return signedA < 0 ? 0u - a : a;
    case Op::ToFloat:
      return bitsOf(static_cast<float>(signedA));
    case Op::FloatFromBits:
      return a;
    case Op::And:
      return a & b;
    case Op::Or:
      return a | b;
    case Op::Xor:
      return a ^ b;
    case Op::Not:
      return ~a;
    case Op::ShiftLeft:
      return a << (b & 31);
    case Op::ShiftRight:
      return bitsOf(signedA >> (b & 31));
    case Op::ShiftRightUnsigned:
      return a >> (b & 31);
    default:
      return compare(op, signedA, static_cast<std::int32_t>(b));
  }
}

}  // namespace

std::uint32_t fold(Op op, Type type, std::uint32_t first, std::uint32_t second) {
  if (type == Type::Float) return foldFloats(op, std::bit_cast<float>(first), std::bit_cast<float>(second));
  return foldInts(op, first, second) & (type == Type::Bool ? 1u : ~0u);
}

}  // namespace marsh::shader
