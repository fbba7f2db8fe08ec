// Flattens a program's blocks into steps.

#include <utility>

#include "software/bytecode_arithmetic.h"

namespace marsh::software {
namespace {

using shader::Block;
using shader::Instruction;
using shader::Op;
using shader::ValueId;
using Move = ArithmeticCompiler::Move;
using Kind = Step::Kind;

// Arithmetic waits in two runs until a step needs it. The uniform run goes first, so that the varying one stays whole.
class BytecodeCompiler {
 public:
  explicit BytecodeCompiler(const shader::Program& program) : program_(program), arithmetic_(program, bytecode_) {}

  Bytecode run() {
    bytecode_.table = program_.table;
    compileBlock(program_.main);
    bytecode_.origin = (arithmetic_.scalarCount() + kMaxLanes - 1) / kMaxLanes * kMaxLanes;
    bytecode_.scratchRows = (bytecode_.origin + allocateRows(bytecode_, arithmetic_.rowCount())) / kRowStride + 1;
    return std::move(bytecode_);
  }

 private:
  [[nodiscard]] const Instruction& at(ValueId id) const { return program_.values[id]; }
  [[nodiscard]] std::uint32_t nextStep() const { return static_cast<std::uint32_t>(bytecode_.steps.size()); }

  void flushUniform() { arithmetic_.compile(Kind::ComputeScalars, std::exchange(uniformRun_, {}), {}); }

  // Uniform moves come last, since the varying run may read the old values.
  void flush(const std::vector<Move>& moves = {}) {
    std::vector<Move> toRows;
    std::vector<Move> toScalars;
    for (const Move& move : moves) (move.target > 0 ? toRows : toScalars).push_back(move);
    flushUniform();
    arithmetic_.compile(Kind::ComputeRows, std::exchange(varyingRun_, {}), toRows);
    arithmetic_.compile(Kind::ComputeScalars, {}, toScalars);
  }

  void compileBlock(const Block& block) {
    for (const ValueId id : block) {
      const Instruction& instruction = at(id);
      switch (instruction.op) {
        case Op::If:
          compileIf(instruction);
          break;
        case Op::Loop:
          compileLoop(instruction);
          break;
        case Op::Input:
          bytecode_.use.inputs[instruction.detail] |= std::uint64_t{1} << instruction.index;
          addStep(Kind::Input, id, 1);
          break;
        case Op::Uniform:
          if (!instruction.operands.empty()) addStep(Kind::Uniform, id, 1);
          break;
        case Op::Fetch:
          addStep(Kind::Fetch, id, 4);
          break;
        case Op::TextureSide:
          addStep(Kind::TextureSide, id, 1);
          break;
        case Op::Sample:
        case Op::SampleGrad:
          addStep(Kind::Sample, id, 4);
          break;
        case Op::SampleLod:
          addStep(Kind::SampleLevel, id, 4);
          break;
        case Op::SampleTexel:
          addStep(Kind::SampleTexel, id, 4);
          break;
        case Op::Compare:
          addStep(Kind::Compare, id, 1);
          break;
        case Op::Output:
          addStep(Kind::Output, id, 0);
          break;
        case Op::Channel:
          arithmetic_.setPlace(id,
                               arithmetic_.placeOf(instruction.operands[0]) + static_cast<Place>(instruction.index));
          break;
        case Op::MayDiscard:
          bytecode_.use.discards = true;
          break;
        default:
          (instruction.varying ? varyingRun_ : uniformRun_).push_back(id);
      }
    }
  }

  void addStep(Kind kind, ValueId id, std::uint8_t width) {
    const Instruction& instruction = at(id);
    const bool takesRows = instruction.varying || kind == Kind::Output;
    Step step{.kind = kind,
              .width = width,
              .index = instruction.index == shader::kTableBlock ? kBytecodeTable : instruction.index,
              .detail = instruction.detail};
    std::vector<Move> fills;
    for (std::size_t index = 0; index < instruction.operands.size(); ++index) {
      const ValueId operand = instruction.operands[index];
      if (!takesRows || at(operand).varying) {
        step.operands.at(index) = arithmetic_.placeOf(operand);
      } else if (at(operand).op != Op::Constant || at(operand).index != 0) {
        fills.push_back({operand, step.operands.at(index) = arithmetic_.addPlaces(true)});
      }
    }
    if (!instruction.operands.empty() && takesRows) flush(fills);
    if (!instruction.operands.empty() && !takesRows) flushUniform();
    if (width != 0) arithmetic_.setPlace(id, step.result = arithmetic_.addPlaces(instruction.varying, width));
    bytecode_.steps.push_back(step);
  }

  /// Gives each variable of `region` its operand number `side`.
  std::vector<Move> assignVariables(const Instruction& region, std::size_t side) {
    std::vector<Move> moves;
    moves.reserve(region.variables.size() + 1);
    for (const ValueId variable : region.variables) {
      moves.push_back({at(variable).operands[side], arithmetic_.placeOf(variable)});
    }
    return moves;
  }

  void compileIf(const Instruction& region) {
    flush();
    const std::uint32_t toOtherwise = nextStep();
    bytecode_.steps.push_back({.kind = Kind::JumpUnless, .operands = {arithmetic_.placeOf(region.operands[0])}});
    compileBlock(region.body);
    flush(assignVariables(region, 0));
    const std::uint32_t toEnd = nextStep();
    bytecode_.steps.push_back({.kind = Kind::Jump});
    bytecode_.steps[toOtherwise].index = nextStep();
    compileBlock(region.otherwise);
    flush(assignVariables(region, 1));
    bytecode_.steps[toEnd].index = nextStep();
  }

  void compileLoop(const Instruction& region) {
    flush(assignVariables(region, 0));
    const std::uint32_t top = nextStep();
    compileBlock(region.body);
    // The condition is moved too, since it may be one of the variables.
    const Place repeats = arithmetic_.addPlaces(at(region.operands[0]).varying);
    std::vector<Move> moves = assignVariables(region, 1);
    moves.insert(moves.begin(), {region.operands[0], repeats});
    flush(moves);
    bytecode_.steps.push_back({.kind = Kind::Repeat, .index = top, .operands = {repeats}});
  }

  const shader::Program& program_;
  Bytecode bytecode_;
  ArithmeticCompiler arithmetic_;
  Block uniformRun_;
  Block varyingRun_;
};

}  // namespace

Bytecode compileBytecode(const shader::Program& program) {
  return BytecodeCompiler(program).run();
}

}  // namespace marsh::software
