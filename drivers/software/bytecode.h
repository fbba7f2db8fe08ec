#pragma once

#include <array>
#include <cstdint>
#include <vector>

#include "software/kernel.h"

// A kernel in the form that the interpreter runs. Arithmetic goes through an accumulator of several vectors, which
// stays in registers: so a chain of operations stores nothing, and one dispatch serves up to 128 lanes.
namespace marsh::shader {
struct Program;
}

namespace marsh::software {

/// Floats from the origin of a kernel's scratch memory. Rows come after the origin, and uniform scalars before it.
using Place = std::int32_t;
inline constexpr Place kNowhere = 0;

/// Each has the accumulator as its first operand and as its result.
enum class Opcode : std::uint8_t {
  Copy,
  NegateFloats,
  AbsFloats,
  Floor,
  Sqrt,
  ToInts,
  NegateInts,
  AbsInts,
  ToFloats,
  Not,

  AddFloats,
  SubtractFloats,
  SubtractFromFloats,  ///< The second operand less the first.
  MultiplyFloats,
  DivideFloats,
  DivideIntoFloats,  ///< The second operand over the first.
  MinFloats,
  MaxFloats,
  LessFloats,
  LessEqualFloats,
  EqualFloats,
  AddInts,
  SubtractInts,
  MultiplyInts,
  DivideUnsigned,
  MinInts,
  MaxInts,
  LessInts,
  LessEqualInts,
  EqualInts,
  And,
  Or,
  Xor,
  ShiftLeft,
  ShiftRight,
  ShiftRightUnsigned,

  Select,
  // These round as the two operations that they stand for.
  AddProduct,       ///< a + b * c
  SubtractProduct,  ///< a - b * c
  MultiplyAdd,      ///< a * b + c
  Clamp,
};

constexpr std::uint32_t encode(Opcode opcode, bool secondIsScalar, bool thirdIsScalar) {
  return 4 * static_cast<std::uint32_t>(opcode) + (secondIsScalar ? 1 : 0) + (thirdIsScalar ? 2 : 0);
}

constexpr Opcode decode(std::uint32_t code) {
  return static_cast<Opcode>(code / 4);
}

struct Operation {
  std::uint32_t code = 0;
  /// If there is one, it is loaded into the accumulator beforehand.
  Place first = kNowhere;
  Place second = kNowhere;
  Place third = kNowhere;
  /// If there is one, the accumulator is stored there afterwards.
  Place result = kNowhere;
};

/// What happens once for a batch.
struct Step {
  enum class Kind : std::uint8_t {
    ComputeRows,     ///< The operations from `index` to before `detail`.
    ComputeScalars,  ///< The same, for uniform operations.
    Input,           ///< This and those up to Output read `index` and `detail` as their shader::Op does.
    Uniform,
    Fetch,
    TextureSide,
    Sample,
    SampleLevel,
    SampleTexel,
    Compare,
    Output,
    Jump,        ///< To the step `index`.
    JumpUnless,  ///< The same, unless its scalar is true.
    Repeat,      ///< Back to the step `index`, if its operand is true in any lane.
  };

  Kind kind = Kind::Jump;
  /// The number of results, which lie one after another.
  std::uint8_t width = 0;
  std::uint32_t index = 0;
  std::uint32_t detail = 0;
  Place result = kNowhere;
  /// Where a row is wanted, kNowhere stands for zeros.
  std::array<Place, 8> operands{};
};

/// Stands for Bytecode::table in place of a uniform block.
inline constexpr std::uint32_t kBytecodeTable = std::tuple_size_v<decltype(KernelState::uniforms)>;

/// A uniform or a constant, which is copied to its scalar before the first step.
struct ScalarLoad {
  std::uint32_t block = 0;
  std::uint32_t byteOffset = 0;
  Place place = kNowhere;
};

struct Bytecode {
  std::vector<ScalarLoad> loads;
  std::vector<Step> steps;
  std::vector<Operation> operations;
  std::vector<std::uint32_t> table;
  /// Floats from the start of the scratch memory to its origin.
  std::size_t origin = 0;
  std::size_t scratchRows = 0;
  /// All that any path needs.
  KernelUse use;
};

/// `program` has been lowered for one set of features.
Bytecode compileBytecode(const shader::Program& program);

/// Turns rows that are numbered from 1 to `rowCount` into places, which rows share unless they are in use at once.
/// Returns the number of floats from the origin to the end of the last.
std::size_t allocateRows(Bytecode& bytecode, Place rowCount);

using Interpreter = void (*)(const Bytecode& bytecode, const KernelState& state, Batch& batch);
extern const PerSimdTarget<Interpreter> kInterpreters;

}  // namespace marsh::software
