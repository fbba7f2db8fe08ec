#include "shader/spirv_arithmetic.h"

#include <spirv/unified1/GLSL.std.450.h>
#include <spirv/unified1/spirv.hpp>

#include <algorithm>
#include <map>

#include "core/fail.h"
#include "shader/exponentials.h"
#include "shader/rows.h"

namespace marsh::shader {
namespace {

/// Vector arithmetic on scalar values. An operand of one scalar applies to every component.
class Vectors {
 public:
  explicit Vectors(Builder& builder) : builder_(builder) {}

  Scalars each(Op op, std::span<const Scalars> operands) {
    Scalars result(std::ranges::max(operands, {}, &Scalars::size).size());
    for (std::size_t component = 0; component < result.size(); ++component) {
      std::vector<ValueId> scalars;
      for (const Scalars& operand : operands) scalars.push_back(operand[operand.size() == 1 ? 0 : component]);
      result[component] = builder_.apply(op, scalars);
    }
    return result;
  }
  Scalars each(Op op, const Scalars& a) { return each(op, std::span(&a, 1)); }
  Scalars each(Op op, const Scalars& a, const Scalars& b) { return each(op, std::vector<Scalars>{a, b}); }

  Scalars number(float value) { return {builder_.number(value)}; }
  Scalars add(const Scalars& a, const Scalars& b) { return each(Op::Add, a, b); }
  Scalars subtract(const Scalars& a, const Scalars& b) { return each(Op::Subtract, a, b); }
  Scalars multiply(const Scalars& a, const Scalars& b) { return each(Op::Multiply, a, b); }
  Scalars inverseSqrt(const Scalars& a) { return each(Op::Divide, number(1.0f), each(Op::Sqrt, a)); }

  Scalars dot(const Scalars& a, const Scalars& b) { return combineColumns(a, b); }

  Scalars cross(const Scalars& a, const Scalars& b) {
    return subtract(multiply({a[1], a[2], a[0]}, {b[2], b[0], b[1]}), multiply({a[2], a[0], a[1]}, {b[1], b[2], b[0]}));
  }

  /// The sum of the columns of `matrix`, each times its weight.
  Scalars combineColumns(const Scalars& matrix, const Scalars& weights) {
    const auto rows = std::ssize(matrix) / std::ssize(weights);
    Scalars sum;
    auto column = matrix.begin();
    for (const ValueId weight : weights) {
      const Scalars term = multiply(Scalars(column, column + rows), {weight});
      sum = sum.empty() ? term : add(sum, term);
      column += rows;
    }
    return sum;
  }

  Scalars map(ValueId (*function)(Builder&, ValueId), Scalars values) {
    for (ValueId& value : values) value = function(builder_, value);
    return values;
  }

  Scalars derivative(Scalars values, SamplePoint towards) {
    for (ValueId& value : values) {
      value = builder_.emit(
          {.op = Op::Derivative, .type = Type::Float, .operands = {value}, .detail = towards, .varying = true});
    }
    return values;
  }

 private:
  Builder& builder_;
};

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
      {spv::OpSelect, Op::Select},
  };
  return kOps;
}

}  // namespace

Scalars lowerArithmetic(Builder& builder, std::uint32_t opcode, std::span<const Scalars> operands) {
  Vectors math(builder);
  if (const auto found = componentwiseInstructions().find(opcode); found != componentwiseInstructions().end()) {
    return math.each(found->second, operands);
  }
  switch (opcode) {
    case spv::OpFOrdGreaterThan:
    case spv::OpSGreaterThan:
      return math.each(Op::Less, operands[1], operands[0]);
    case spv::OpFOrdGreaterThanEqual:
    case spv::OpSGreaterThanEqual:
      return math.each(Op::LessEqual, operands[1], operands[0]);
    case spv::OpFUnordNotEqual:
    case spv::OpINotEqual:
      return math.each(Op::Not, math.each(Op::Equal, operands));
    case spv::OpDot:
    case spv::OpMatrixTimesVector:
      return math.combineColumns(operands[0], operands[1]);
    case spv::OpBitcast:
      return math.each(builder.typeOf(operands[0][0]) == Type::Float ? Op::BitsOfFloat : Op::FloatFromBits,
                       operands[0]);
    case spv::OpImage:
      return operands[0];
    case spv::OpDPdx:
      return math.derivative(operands[0], kAtRightNeighbor);
    case spv::OpDPdy:
      return math.derivative(operands[0], kAtLowerNeighbor);
    case spv::OpCompositeConstruct:
    case spv::OpConstantComposite: {
      Scalars all;
      for (const Scalars& part : operands) all.insert(all.end(), part.begin(), part.end());
      return all;
    }
    default:
      fail("SPIR-V opcode {} is not supported", opcode);
  }
}

Scalars lowerLibraryCall(Builder& builder, std::uint32_t function, std::span<const Scalars> operands) {
  Vectors math(builder);
  const Scalars& first = operands[0];
  switch (function) {
    case GLSLstd450FAbs:
    case GLSLstd450SAbs:
      return math.each(Op::Abs, first);
    case GLSLstd450FMin:
    case GLSLstd450SMin:
      return math.each(Op::Min, operands);
    case GLSLstd450FMax:
    case GLSLstd450SMax:
      return math.each(Op::Max, operands);
    case GLSLstd450FClamp:
    case GLSLstd450SClamp:
      return math.each(Op::Min, math.each(Op::Max, first, operands[1]), operands[2]);
    case GLSLstd450Floor:
      return math.each(Op::Floor, first);
    case GLSLstd450Fract:
      return math.subtract(first, math.each(Op::Floor, first));
    case GLSLstd450Sqrt:
      return math.each(Op::Sqrt, first);
    case GLSLstd450InverseSqrt:
      return math.inverseSqrt(first);
    case GLSLstd450FMix:
      return math.add(math.multiply(first, math.subtract(math.number(1.0f), operands[2])),
                      math.multiply(operands[1], operands[2]));
    case GLSLstd450Exp2:
      return math.map(buildExp2, first);
    case GLSLstd450Log2:
      return math.map(buildLog2, first);
    case GLSLstd450Pow:
      return math.map(buildExp2, math.multiply(math.map(buildLog2, first), operands[1]));
    case GLSLstd450Length:
      return math.each(Op::Sqrt, math.dot(first, first));
    case GLSLstd450Normalize:
      return math.multiply(first, math.inverseSqrt(math.dot(first, first)));
    case GLSLstd450Cross:
      return math.cross(first, operands[1]);
    default:
      fail("function {} of GLSL.std.450 is not supported", function);
  }
}

}  // namespace marsh::shader
