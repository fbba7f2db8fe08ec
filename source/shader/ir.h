#pragma once

#include <cstdint>
#include <vector>

// A shader as scalar operations on a batch of vertices or pixels. Each value is uniform (one for the batch) or varying.
// Only uniform conditions branch. Under a varying one both sides run, and Select picks the result.
namespace marsh::shader {

using ValueId = std::uint32_t;
using Block = std::vector<ValueId>;

enum class Type : std::uint8_t { Float, Int, Bool, None };

enum class Op : std::uint8_t {
  Constant,  ///< `index` holds its bits.
  Feature,   ///< Bit `index` of the draw's features.
  Uniform,   ///< Block `index` or kTableBlock, at byte `detail` plus the operand if there is one.
  Input,     ///< Row `index`, at the SamplePoint `detail`.
  Variable,  ///< Set by the region `index`. An If gives it {then, else}; a Loop gives it {initial, next}.

  Add,
  Subtract,
  Multiply,
  Divide,
  DivideUnsigned,  ///< Gives the dividend for a divisor of 0.
  Negate,
  Abs,
  Min,
  Max,
  Floor,
  Sqrt,
  ToFloat,
  ToInt,
  FloatFromBits,
  BitsOfFloat,
  Less,
  LessEqual,
  Equal,
  And,
  Or,
  Xor,
  Not,
  ShiftLeft,
  ShiftRight,
  ShiftRightUnsigned,
  Select,

  Derivative,   ///< Towards the SamplePoint `detail`. resolveDerivatives() removes it.
  Sample,       ///< Texture `index` at {u, v}. resolveDerivatives() appends u and v at each SamplePoint.
  SampleLod,    ///< Texture `index` at {u, v, level}.
  SampleGrad,   ///< Texture `index`, with the operands that a Sample has in the end.
  SampleTexel,  ///< The nearest texel of texture `index` to {u, v, level}, whatever its sampler.
  Compare,      ///< The depth texture `index` at {u, v, reference}, in the first channel.
  Fetch,        ///< A vec4 of the data buffer `index`. It is uniform if its operand is.
  Channel,      ///< Channel `index` of one of the six above.
  TextureSide,  ///< The width of texture `index`, or its height if `detail` is 1.

  Output,      ///< Row `index`.
  MayDiscard,  ///< Marks a path on which pixels can be discarded.
  If,          ///< Runs `body` or `otherwise`, by its uniform operand.
  Loop,        ///< Runs `body`, and again while its operand is true in any lane, within kMaxLoopRepeats.
};

/// Stands for Program::table in place of a uniform block.
inline constexpr std::uint32_t kTableBlock = ~0u;

struct Instruction {
  Op op = Op::Constant;
  Type type = Type::None;
  std::vector<ValueId> operands{};
  std::uint32_t index = 0;
  std::uint32_t detail = 0;
  bool varying = false;
  Block body{};
  Block otherwise{};
  std::vector<ValueId> variables{};
};

/// A constant as it lies in memory, where true is all ones.
inline std::uint32_t storedBits(const Instruction& constant) {
  return constant.type == Type::Bool && constant.index != 0 ? ~0u : constant.index;
}

struct Program {
  /// By ValueId. Constants and variables are in no block.
  std::vector<Instruction> values;
  Block main;
  /// The constant arrays that have a computed index, end to end.
  std::vector<std::uint32_t> table;

  ValueId add(Instruction instruction) {
    values.push_back(std::move(instruction));
    return static_cast<ValueId>(values.size() - 1);
  }
};

/// Computes each derivative by repeating the operations that lead to it for the two neighbouring pixels, so that a
/// batch can hold pixels in any order, with no helper lanes.
void resolveDerivatives(Program& program);

/// Removes all that no output depends on.
void removeDeadCode(Program& program);

/// For each value, how many instructions and variables of the program have it as an operand.
std::vector<int> countUses(const Program& program);

/// The instructions in all of the program's blocks.
std::size_t countInstructions(const Program& program);

}  // namespace marsh::shader
