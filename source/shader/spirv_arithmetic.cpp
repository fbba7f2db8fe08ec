#include "shader/spirv_arithmetic.h"

#include <spirv/unified1/spirv.hpp>

#include <bit>
#include <map>

#include "core/fail.h"
#include "shader/matrices.h"
#include "shader/rows.h"

namespace marsh::shader {
namespace {

const std::map<std::uint32_t, Op>& componentwiseInstructions() {
  static const std::map<std::uint32_t, Op> kOps = {
      {spv::OpFAdd, Op::Add},
      {spv::OpIAdd, Op::Add},
      {spv::OpFSub, Op::Subtract},
      {spv::OpISub, Op::Subtract},
      {spv::OpFMul, Op::Multiply},
      {spv::OpIMul, Op::Multiply},
      {spv::OpVectorTimesScalar, Op::Multiply},
      {spv::OpMatrixTimesScalar, Op::Multiply},
      {spv::OpFDiv, Op::Divide},
      {spv::OpFNegate, Op::Negate},
      {spv::OpSNegate, Op::Negate},
      {spv::OpConvertSToF, Op::ToFloat},
      {spv::OpConvertFToS, Op::ToInt},
      {spv::OpFOrdLessThan, Op::Less},
      {spv::OpSLessThan, Op::Less},
      {spv::OpFOrdLessThanEqual, Op::LessEqual},
      {spv::OpSLessThanEqual, Op::LessEqual},
      {spv::OpFOrdEqual, Op::Equal},
      {spv::OpIEqual, Op::Equal},
      {spv::OpLogicalAnd, Op::And},
      {spv::OpBitwiseAnd, Op::And},
      {spv::OpLogicalOr, Op::Or},
      {spv::OpBitwiseOr, Op::Or},
      {spv::OpLogicalNotEqual, Op::Xor},
      {spv::OpBitwiseXor, Op::Xor},
      {spv::OpLogicalNot, Op::Not},
      {spv::OpNot, Op::Not},
      {spv::OpShiftLeftLogical, Op::ShiftLeft},
      {spv::OpShiftRightArithmetic, Op::ShiftRight},
      {spv::OpShiftRightLogical, Op::ShiftRightUnsigned},
      {spv::OpSelect, Op::Select},
  };
  return kOps;
}

Value derivative(const Value& value, SamplePoint towards) {
  value.builder().spend(value.size());
  Scalars result = value.scalars();
  for (ValueId& scalar : result) {
    scalar = value.builder().emit(
        {.op = Op::Derivative, .type = Type::Float, .operands = {scalar}, .detail = towards, .varying = true});
  }
  return {value.builder(), result};
}

Value divideUnsigned(const Value& a, const Value& b) {
  Scalars shifts;
  for (const ValueId divisor : b.scalars()) {
    const std::uint32_t known = b.builder().knownBits(divisor).value_or(0);
    if (!std::has_single_bit(known)) return Value::each(Op::DivideUnsigned, {a, b});
    shifts.push_back(b.builder().integer(std::countr_zero(known)));
  }
  return Value::each(Op::ShiftRightUnsigned, {a, {b.builder(), shifts}});
}

/// Rounds towards zero.
Value divideSigned(const Value& a, const Value& b) {
  const Value quotient = divideUnsigned(abs(a), abs(b));
  return select(less(a ^ b, 0), -quotient, quotient);
}

/// The result has the sign of `b`.
Value signedModulo(const Value& a, const Value& b) {
  const Value remainder = a - divideSigned(a, b) * b;
  return select(less(remainder ^ b, 0) & ~equal(remainder, 0), remainder + b, remainder);
}

// Both halves are exact, so their sum is rounded once.
Value unsignedToFloat(const Value& a) {
  return toFloat(Value::each(Op::ShiftRightUnsigned, {a, 16})) * 65536.0 + toFloat(a & 0xffff);
}

Value floatToUnsigned(const Value& a) {
  constexpr double kHalfRange = 2147483648.0;
  return select(less(a, kHalfRange), toInt(a), toInt(a - kHalfRange) ^ kSignBit);
}

Value reinterpret(const Value& a, bool asFloat) {
  if ((a.builder().typeOf(a.scalars()[0]) == Type::Float) == asFloat) return a;
  return asFloat ? fromBits(a) : bitsOf(a);
}

}  // namespace

Value lowerArithmetic(std::uint32_t opcode, std::span<const Value> operands, ResultShape result) {
  if (operands.empty()) fail("SPIR-V opcode {} is not supported", opcode);
  if (const auto found = componentwiseInstructions().find(opcode); found != componentwiseInstructions().end()) {
    return Value::each(found->second, operands);
  }
  const Value& a = operands.front();
  const Value& b = operands.back();
  switch (opcode) {
    case spv::OpFOrdGreaterThan:
    case spv::OpSGreaterThan:
      return less(b, a);
    case spv::OpFOrdGreaterThanEqual:
    case spv::OpSGreaterThanEqual:
      return Value::each(Op::LessEqual, {b, a});
    case spv::OpULessThan:
      return less(swapOrder(a), swapOrder(b));
    case spv::OpUGreaterThan:
      return less(swapOrder(b), swapOrder(a));
    case spv::OpULessThanEqual:
      return ~less(swapOrder(b), swapOrder(a));
    case spv::OpUGreaterThanEqual:
      return ~less(swapOrder(a), swapOrder(b));
    case spv::OpFUnordNotEqual:
    case spv::OpINotEqual:
      return ~equal(a, b);
    case spv::OpFOrdNotEqual:
      return less(a, b) | less(b, a);
    case spv::OpLogicalEqual:
      return ~(a ^ b);
    case spv::OpAny:
      return reduce(Op::Or, a);
    case spv::OpAll:
      return reduce(Op::And, a);
    case spv::OpIsNan:
      return ~equal(a, a);
    case spv::OpIsInf:
      return equal(abs(a), std::numeric_limits<double>::infinity());
    case spv::OpFMod:
      return a - b * floor(a / b);
    case spv::OpUDiv:
      return divideUnsigned(a, b);
    case spv::OpSDiv:
      return divideSigned(a, b);
    case spv::OpUMod:
      return a - divideUnsigned(a, b) * b;
    case spv::OpSMod:
      return signedModulo(a, b);
    case spv::OpConvertUToF:
      return unsignedToFloat(a);
    case spv::OpConvertFToU:
      return floatToUnsigned(a);
    case spv::OpBitcast:
      return reinterpret(a, result.isFloat);
    case spv::OpDot:
    case spv::OpMatrixTimesVector:
      return combineColumns(a, b);
    case spv::OpVectorTimesMatrix:
    case spv::OpMatrixTimesMatrix:
    case spv::OpOuterProduct:
      return multiplyMatrices(a, b, result.parts);
    case spv::OpTranspose:
      return transpose(a, result.parts);
    case spv::OpVectorExtractDynamic:
      return {a.builder(), {a.builder().choose(clamp(b, 0, static_cast<int>(a.size()) - 1).scalars()[0], a.scalars())}};
    case spv::OpDPdx:
      return derivative(a, kAtRightNeighbor);
    case spv::OpDPdy:
      return derivative(a, kAtLowerNeighbor);
    case spv::OpFwidth:
      return abs(derivative(a, kAtRightNeighbor)) + abs(derivative(a, kAtLowerNeighbor));
    case spv::OpImage:
    case spv::OpCopyObject:
    case spv::OpCopyLogical:
    case spv::OpCompositeConstruct:
    case spv::OpConstantComposite:
    case spv::OpSpecConstantComposite:
      return Value::join(operands);
    default:
      fail("SPIR-V opcode {} is not supported", opcode);
  }
}

}  // namespace marsh::shader
