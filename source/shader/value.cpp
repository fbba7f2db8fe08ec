#include "shader/value.h"

#include <algorithm>
#include <bit>

#include "shader/checks.h"

namespace marsh::shader {
namespace {

void checkSizes(bool fit) {
  if (!fit) failAsDamaged("the operands of an instruction have the wrong sizes");
}

}  // namespace

Value::Value(Builder& builder, Scalars scalars) : builder_(&builder), scalars_(std::move(scalars)) {
  checkSizes(!scalars_.empty());
}

Value::Value(double literal)
    : literalType_(Type::Float), literalBits_(std::bit_cast<std::uint32_t>(static_cast<float>(literal))) {}

Value::Value(std::int32_t literal) : literalType_(Type::Int), literalBits_(static_cast<std::uint32_t>(literal)) {}

Builder& Value::builderOf(std::span<const Value> values) {
  checkSizes(!values.empty());
  return *std::ranges::find_if(values, [](const Value& value) { return value.builder_ != nullptr; })->builder_;
}

ValueId Value::componentFor(Builder& builder, std::size_t component) const {
  if (builder_ == nullptr) return builder.constant(literalType_, literalBits_);
  return scalars_[scalars_.size() == 1 ? 0 : component];
}

Value Value::each(Op op, std::span<const Value> operands) {
  Builder& builder = builderOf(operands);
  Scalars result(std::ranges::max_element(operands, {}, &Value::size)->size());
  for (const Value& operand : operands) checkSizes(operand.size() <= 1 || operand.size() == result.size());
  for (std::size_t component = 0; component < result.size(); ++component) {
    Scalars scalars;
    scalars.reserve(operands.size());
    for (const Value& operand : operands) scalars.push_back(operand.componentFor(builder, component));
    result[component] = builder.apply(op, std::move(scalars));
  }
  return {builder, std::move(result)};
}

Value Value::join(std::span<const Value> parts) {
  Builder& builder = builderOf(parts);
  Scalars all;
  for (const Value& value : parts) {
    if (value.builder_ == nullptr) all.push_back(value.componentFor(builder, 0));
    all.insert(all.end(), value.scalars_.begin(), value.scalars_.end());
  }
  return {builder, std::move(all)};
}

Value Value::part(std::size_t index, std::size_t length) const {
  checkSizes(length > 0 && index < size() / length);
  const auto wanted = std::span(scalars_).subspan(index * length, length);
  return {*builder_, {wanted.begin(), wanted.end()}};
}

Value operator+(const Value& a, const Value& b) {
  return Value::each(Op::Add, {a, b});
}
Value operator-(const Value& a, const Value& b) {
  return Value::each(Op::Subtract, {a, b});
}
Value operator*(const Value& a, const Value& b) {
  return Value::each(Op::Multiply, {a, b});
}
Value operator/(const Value& a, const Value& b) {
  return Value::each(Op::Divide, {a, b});
}
Value operator&(const Value& a, const Value& b) {
  return Value::each(Op::And, {a, b});
}
Value operator|(const Value& a, const Value& b) {
  return Value::each(Op::Or, {a, b});
}
Value operator^(const Value& a, const Value& b) {
  return Value::each(Op::Xor, {a, b});
}
Value less(const Value& a, const Value& b) {
  return Value::each(Op::Less, {a, b});
}
Value equal(const Value& a, const Value& b) {
  return Value::each(Op::Equal, {a, b});
}
Value min(const Value& a, const Value& b) {
  return Value::each(Op::Min, {a, b});
}
Value max(const Value& a, const Value& b) {
  return Value::each(Op::Max, {a, b});
}
Value operator<<(const Value& a, const Value& bits) {
  return Value::each(Op::ShiftLeft, {a, bits});
}
Value operator>>(const Value& a, const Value& bits) {
  return Value::each(Op::ShiftRight, {a, bits});
}
Value operator-(const Value& a) {
  return Value::each(Op::Negate, {a});
}
Value operator~(const Value& a) {
  return Value::each(Op::Not, {a});
}
Value abs(const Value& a) {
  return Value::each(Op::Abs, {a});
}
Value floor(const Value& a) {
  return Value::each(Op::Floor, {a});
}
Value sqrt(const Value& a) {
  return Value::each(Op::Sqrt, {a});
}
Value toFloat(const Value& a) {
  return Value::each(Op::ToFloat, {a});
}
Value toInt(const Value& a) {
  return Value::each(Op::ToInt, {a});
}
Value bitsOf(const Value& a) {
  return Value::each(Op::BitsOfFloat, {a});
}
Value fromBits(const Value& a) {
  return Value::each(Op::FloatFromBits, {a});
}

Value select(const Value& condition, const Value& ifTrue, const Value& ifFalse) {
  return Value::each(Op::Select, {condition, ifTrue, ifFalse});
}

Value clamp(const Value& a, const Value& low, const Value& high) {
  return min(max(a, low), high);
}

Value flipSign(const Value& a, const Value& bits) {
  const Value sign = bits & kSignBit;
  return fromBits(bitsOf(a) ^ sign);
}

Value swapOrder(const Value& a) {
  return a ^ kSignBit;
}

Value reduce(Op op, const Value& a) {
  Value result = a[0];
  for (std::size_t component = 1; component < a.size(); ++component) result = Value::each(op, {result, a[component]});
  return result;
}

Value polynomial(const Value& x, std::initializer_list<double> coefficients) {
  Value sum = *coefficients.begin();
  for (const double coefficient : std::span(coefficients).subspan(1)) sum = sum * x + coefficient;
  return sum;
}

}  // namespace marsh::shader
