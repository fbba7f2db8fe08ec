#include "shader/exponentials.h"

#include <bit>
#include <initializer_list>
#include <numbers>

namespace marsh::shader {
namespace {

constexpr int kMantissaBits = 23;

/// The coefficient of the highest power comes first.
ValueId buildPolynomial(Builder& builder, ValueId x, std::initializer_list<double> coefficients) {
  std::optional<ValueId> sum;
  for (const double coefficient : coefficients) {
    const ValueId term = builder.number(static_cast<float>(coefficient));
    sum = sum ? builder.apply(Op::Add, {builder.apply(Op::Multiply, {*sum, x}), term}) : term;
  }
  return sum.value();
}

}  // namespace

// The nearest whole power goes into the exponent's bits, and the series of exp() does the rest.
ValueId buildExp2(Builder& builder, ValueId exponent) {
  const ValueId limited =
      builder.apply(Op::Min, {builder.apply(Op::Max, {exponent, builder.number(-127.0f)}), builder.number(127.4f)});
  const ValueId whole = builder.apply(Op::Floor, {builder.apply(Op::Add, {limited, builder.number(0.5f)})});
  const ValueId rest = builder.apply(
      Op::Multiply, {builder.apply(Op::Subtract, {limited, whole}), builder.number(std::numbers::ln2_v<float>)});
  const ValueId biased = builder.apply(Op::Add, {builder.apply(Op::ToInt, {whole}), builder.integer(127)});
  const ValueId power =
      builder.apply(Op::FloatFromBits, {builder.apply(Op::ShiftLeft, {biased, builder.integer(kMantissaBits)})});
  return builder.apply(Op::Multiply,
                       {power, buildPolynomial(builder, rest, {1.0 / 720, 1.0 / 120, 1.0 / 24, 1.0 / 6, 0.5, 1, 1})});
}

// The mantissa m is brought between the square roots of 1/2 and 2, where log(m) = 2 atanh((m - 1) / (m + 1)).
ValueId buildLog2(Builder& builder, ValueId value) {
  const ValueId bits = builder.apply(Op::BitsOfFloat, {builder.apply(Op::Abs, {value})});
  const ValueId lowest = builder.integer(std::bit_cast<std::int32_t>(std::numbers::sqrt2_v<float> / 2.0f));
  const ValueId width = builder.integer(kMantissaBits);
  const ValueId whole = builder.apply(Op::ShiftRight, {builder.apply(Op::Subtract, {bits, lowest}), width});
  const ValueId mantissa = builder.apply(
      Op::FloatFromBits, {builder.apply(Op::Subtract, {bits, builder.apply(Op::ShiftLeft, {whole, width})})});
  const ValueId one = builder.number(1.0f);
  const ValueId ratio = builder.apply(
      Op::Divide, {builder.apply(Op::Subtract, {mantissa, one}), builder.apply(Op::Add, {mantissa, one})});
  constexpr double kScale = 2.0 / std::numbers::ln2;
  const ValueId series = buildPolynomial(builder, builder.apply(Op::Multiply, {ratio, ratio}),
                                         {kScale / 7, kScale / 5, kScale / 3, kScale});
  return builder.apply(Op::Add, {builder.apply(Op::ToFloat, {whole}), builder.apply(Op::Multiply, {ratio, series})});
}

}  // namespace marsh::shader
