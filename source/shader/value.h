#pragma once

#include <cstdint>
#include <initializer_list>
#include <limits>
#include <span>
#include <vector>

#include "shader/ir_builder.h"

namespace marsh::shader {

/// A scalar, vector, matrix, array or struct, spread out in order. Matrices go column by column.
using Scalars = std::vector<ValueId>;

/// Scalars that are being built, with operators, so that a formula reads as it does in GLSL. Operators work on each
/// component, and an operand of one scalar applies to all. At least one operand must be more than a literal.
/// Sizes that do not fit throw Error.
class Value {
 public:
  Value(Builder& builder, Scalars scalars);
  Value(double literal);
  Value(std::int32_t literal);

  static Value each(Op op, std::span<const Value> operands);
  static Value each(Op op, std::initializer_list<Value> operands) { return each(op, std::span(operands)); }
  /// The scalars of all `parts`, end to end.
  static Value join(std::span<const Value> parts);
  static Value join(std::initializer_list<Value> parts) { return join(std::span(parts)); }

  [[nodiscard]] Builder& builder() const { return *builder_; }
  [[nodiscard]] const Scalars& scalars() const { return scalars_; }
  [[nodiscard]] std::size_t size() const { return scalars_.size(); }

  [[nodiscard]] Value operator[](std::size_t component) const { return part(component, 1); }
  /// Part number `index`, where all have `length` scalars.
  [[nodiscard]] Value part(std::size_t index, std::size_t length) const;

 private:
  static Builder& builderOf(std::span<const Value> values);
  [[nodiscard]] ValueId componentFor(Builder& builder, std::size_t component) const;

  /// Null for a literal.
  Builder* builder_ = nullptr;
  Scalars scalars_;
  Type literalType_ = Type::None;
  std::uint32_t literalBits_ = 0;
};

inline constexpr std::int32_t kSignBit = std::numeric_limits<std::int32_t>::min();

Value operator+(const Value& a, const Value& b);
Value operator-(const Value& a, const Value& b);
Value operator*(const Value& a, const Value& b);
Value operator/(const Value& a, const Value& b);
Value operator-(const Value& a);
/// These four take integers or booleans.
Value operator&(const Value& a, const Value& b);
Value operator|(const Value& a, const Value& b);
Value operator^(const Value& a, const Value& b);
Value operator~(const Value& a);
Value operator<<(const Value& a, const Value& bits);
/// Keeps the sign.
Value operator>>(const Value& a, const Value& bits);

Value less(const Value& a, const Value& b);
Value equal(const Value& a, const Value& b);
Value select(const Value& condition, const Value& ifTrue, const Value& ifFalse);
Value abs(const Value& a);
Value min(const Value& a, const Value& b);
Value max(const Value& a, const Value& b);
Value clamp(const Value& a, const Value& low, const Value& high);
Value floor(const Value& a);
Value sqrt(const Value& a);
Value toFloat(const Value& a);
Value toInt(const Value& a);
Value bitsOf(const Value& a);
Value fromBits(const Value& a);

/// `a`, negated where the integer `bits` is negative.
Value flipSign(const Value& a, const Value& bits);
/// Swaps the order of integers between the signed and the unsigned one.
Value swapOrder(const Value& a);
/// The components of `a`, combined by `op` from the first on.
Value reduce(Op op, const Value& a);
/// The coefficient of the highest power comes first.
Value polynomial(const Value& x, std::initializer_list<double> coefficients);

}  // namespace marsh::shader
