#include "shader/checks.h"

#include <algorithm>
#include <optional>

#include "core/fail.h"

namespace marsh::shader {
namespace {

/// So many operands, which all have one of two types.
struct Signature {
  std::size_t count;
  Type type;
  Type otherType = type;
};

/// Nothing for the operations whose operands do not come from the module.
std::optional<Signature> findSignature(Op op) {
  switch (op) {
    case Op::Add:
    case Op::Subtract:
    case Op::Multiply:
    case Op::Min:
    case Op::Max:
    case Op::Less:
    case Op::LessEqual:
    case Op::Equal:
      return Signature{2, Type::Float, Type::Int};
    case Op::Negate:
    case Op::Abs:
      return Signature{1, Type::Float, Type::Int};
    case Op::Floor:
    case Op::Sqrt:
    case Op::ToInt:
    case Op::BitsOfFloat:
    case Op::Derivative:
      return Signature{1, Type::Float};
    case Op::Divide:
    case Op::Sample:
      return Signature{2, Type::Float};
    case Op::SampleLod:
    case Op::SampleTexel:
    case Op::Compare:
      return Signature{3, Type::Float};
    case Op::SampleGrad:
      return Signature{8, Type::Float};
    case Op::ToFloat:
    case Op::FloatFromBits:
    case Op::Fetch:
      return Signature{1, Type::Int};
    case Op::DivideUnsigned:
    case Op::ShiftLeft:
    case Op::ShiftRight:
    case Op::ShiftRightUnsigned:
      return Signature{2, Type::Int};
    case Op::And:
    case Op::Or:
    case Op::Xor:
      return Signature{2, Type::Int, Type::Bool};
    case Op::Not:
      return Signature{1, Type::Int, Type::Bool};
    case Op::If:
      return Signature{1, Type::Bool};
    default:
      return std::nullopt;
  }
}

bool takesOperands(const Program& program, Op op, std::span<const ValueId> operands) {
  const auto typeOf = [&](ValueId id) { return program.values[id].type; };
  if (op == Op::Select) {
    return operands.size() == 3 && typeOf(operands[0]) == Type::Bool && typeOf(operands[1]) == typeOf(operands[2]);
  }
  const std::optional<Signature> signature = findSignature(op);
  if (!signature) return true;
  if (operands.size() != signature->count) return false;
  const Type type = typeOf(operands[0]);
  return (type == signature->type || type == signature->otherType) &&
         std::ranges::all_of(operands, [&](ValueId id) { return typeOf(id) == type; });
}

class ScopeChecker {
 public:
  explicit ScopeChecker(const Program& program) : program_(program), isKnown_(program.values.size()) {}

  void enter(const Block& block) {
    for (const ValueId id : block) {
      const Instruction& instruction = program_.values[id];
      if (instruction.op == Op::Loop) {
        useVariables(instruction, 0);
        mark(instruction.variables, true);
        enter(instruction.body);
      }
      for (const ValueId operand : instruction.operands) use(operand);
      if (instruction.op == Op::If) {
        enter(instruction.body);
        leave(instruction.body, instruction, 0);
        enter(instruction.otherwise);
        leave(instruction.otherwise, instruction, 1);
        mark(instruction.variables, true);
      }
      if (instruction.op == Op::Loop) leave(instruction.body, instruction, 1);
      isKnown_[id] = true;
    }
  }

 private:
  void use(ValueId id) const {
    if (!isKnown_[id] && program_.values[id].op != Op::Constant) {
      failAsDamaged("a value is used outside the branch or loop that computes it");
    }
  }

  void useVariables(const Instruction& region, std::size_t operand) const {
    for (const ValueId variable : region.variables) use(program_.values[variable].operands[operand]);
  }

  void mark(const std::vector<ValueId>& ids, bool isKnown) {
    for (const ValueId id : ids) isKnown_[id] = isKnown;
  }

  /// `block` ends, and gives the variables of its region their operand number `operand`.
  void leave(const Block& block, const Instruction& region, std::size_t operand) {
    useVariables(region, operand);
    mark(block, false);
    for (const ValueId id : block) mark(program_.values[id].variables, false);
  }

  const Program& program_;
  std::vector<bool> isKnown_;
};

}  // namespace

void failAsDamaged(std::string_view cause) {
  fail("the SPIR-V is damaged: {}", cause);
}

void checkOperands(const Program& program, Op op, std::span<const ValueId> operands) {
  if (!takesOperands(program, op, operands)) failAsDamaged("an operation has the wrong number or type of operands");
}

void checkScopes(const Program& program) {
  ScopeChecker(program).enter(program.main);
}

}  // namespace marsh::shader
