#include "shader/ir_builder.h"

#include <algorithm>
#include <bit>
#include <utility>

#include "core/fail.h"
#include "shader/checks.h"
#include "shader/ir_folding.h"
#include "shader/limits.h"

namespace marsh::shader {
namespace {

/// Copying or comparing so many slots takes about as long as adding an instruction.
constexpr std::size_t kSlotsPerStep = 64;
/// Choosing among up to so many constants is faster than reading one from memory.
constexpr std::size_t kMaxChosenConstants = 4;

Type resultType(Op op, Type operand) {
  if (op == Op::Less || op == Op::LessEqual || op == Op::Equal) return Type::Bool;
  if (op == Op::ToFloat || op == Op::FloatFromBits) return Type::Float;
  return op == Op::ToInt || op == Op::BitsOfFloat ? Type::Int : operand;
}

}  // namespace

Builder::Builder() : onPath_(truth(true)) {}

ValueId Builder::constant(Type type, std::uint32_t bits) {
  const auto [entry, isNew] = constants_.try_emplace({type, bits});
  if (isNew) entry->second = program_.add({.op = Op::Constant, .type = type, .index = bits});
  return entry->second;
}

ValueId Builder::number(float value) {
  return constant(Type::Float, std::bit_cast<std::uint32_t>(value));
}

ValueId Builder::integer(std::int32_t value) {
  return constant(Type::Int, static_cast<std::uint32_t>(value));
}

ValueId Builder::truth(bool value) {
  return constant(Type::Bool, value ? 1 : 0);
}

std::optional<std::uint32_t> Builder::knownBits(ValueId id) const {
  const Instruction& instruction = program_.values[id];
  return instruction.op == Op::Constant ? std::optional(instruction.index) : std::nullopt;
}

// Removes what control flow and inlining leave behind.
std::optional<ValueId> Builder::simplify(Op op, const std::vector<ValueId>& operands) {
  const ValueId first = operands.front();
  const ValueId last = operands.back();
  if (op == Op::Select) return simplifySelect(first, operands[1], last);
  if (knownBits(first) && knownBits(last)) {
    return constant(resultType(op, typeOf(last)), fold(op, typeOf(last), *knownBits(first), *knownBits(last)));
  }
  if (op == Op::Not && program_.values[first].op == Op::Not) return program_.values[first].operands[0];
  if ((op == Op::And || op == Op::Or) && typeOf(first) == Type::Bool) return simplifyLogic(op, first, last);
  if (op == Op::Multiply && first == number(1.0f)) return last;
  if (op == Op::Multiply && last == number(1.0f)) return first;
  return std::nullopt;
}

std::optional<ValueId> Builder::simplifyLogic(Op op, ValueId first, ValueId second) {
  const ValueId neutral = truth(op == Op::And);
  const ValueId decisive = truth(op == Op::Or);
  if (first == neutral || second == decisive || first == second) return second;
  if (second == neutral || first == decisive) return first;
  const auto negates = [this](ValueId id, ValueId other) {
    return program_.values[id].op == Op::Not && program_.values[id].operands[0] == other;
  };
  return negates(first, second) || negates(second, first) ? std::optional(decisive) : std::nullopt;
}

std::optional<ValueId> Builder::simplifySelect(ValueId condition, ValueId ifTrue, ValueId ifFalse) {
  if (condition == truth(false) || ifTrue == ifFalse) return ifFalse;
  if (condition == truth(true)) return ifTrue;
  if (ifTrue == truth(true)) return apply(Op::Or, {condition, ifFalse});
  if (ifTrue == truth(false)) return apply(Op::And, {apply(Op::Not, {condition}), ifFalse});
  if (ifFalse == truth(false)) return apply(Op::And, {condition, ifTrue});
  return std::nullopt;
}

ValueId Builder::apply(Op op, std::vector<ValueId> operands) {
  spend(1);
  checkOperands(program_, op, operands);
  if (const auto simpler = simplify(op, operands)) return *simpler;
  const Type type = resultType(op, typeOf(operands.back()));
  return emit({.op = op, .type = type, .operands = std::move(operands)});
}

ValueId Builder::emit(Instruction instruction) {
  checkOperands(program_, instruction.op, instruction.operands);
  const Key key{instruction.op, instruction.type, instruction.operands, instruction.index, instruction.detail};
  for (const Scope& scope : scopes_) {
    if (const auto found = scope.available.find(key); found != scope.available.end()) return found->second;
  }
  instruction.varying |= std::ranges::any_of(instruction.operands, [this](ValueId id) { return varies(id); });
  const ValueId id = program_.add(std::move(instruction));
  scopes_.back().block.push_back(id);
  scopes_.back().available.emplace(key, id);
  return id;
}

ValueId Builder::choose(ValueId index, std::vector<ValueId> options) {
  spend(options.size() / kSlotsPerStep);
  if (options.size() > kMaxChosenConstants &&
      std::ranges::all_of(options, [this](ValueId id) { return knownBits(id).has_value(); })) {
    return lookUp(index, options);
  }
  // Each bit of the index halves the options.
  for (std::int32_t bit = 1; options.size() > 1; bit *= 2) {
    const ValueId isEven = apply(Op::Equal, {apply(Op::And, {index, integer(bit)}), integer(0)});
    for (std::size_t even = 0; even < options.size(); even += 2) {
      options[even / 2] = apply(Op::Select, {isEven, options[even], options[std::min(even + 1, options.size() - 1)]});
    }
    options.resize((options.size() + 1) / 2);
  }
  return options[0];
}

ValueId Builder::lookUp(ValueId index, const std::vector<ValueId>& constants) {
  const Type type = typeOf(constants[0]);
  const auto [start, isNew] = tables_.try_emplace(constants, static_cast<std::uint32_t>(4 * program_.table.size()));
  if (isNew) {
    spend(constants.size());
    for (const ValueId id : constants) program_.table.push_back(storedBits(program_.values[id]));
  }
  return emit({.op = Op::Uniform,
               .type = type,
               .operands = {apply(Op::ShiftLeft, {index, integer(2)})},
               .index = kTableBlock,
               .detail = start->second});
}

void Builder::spend(std::size_t steps) {
  steps_ += steps;
  if (steps_ > kMaxLoweringSteps) {
    fail("the shader is too large: inlining its calls takes more than {} steps", kMaxLoweringSteps);
  }
}

Builder::Slot Builder::addSlot(Type type) {
  if (slots_.size() == kMaxVariableScalars) fail("the variables in use hold more than {} numbers", kMaxVariableScalars);
  slots_.push_back(constant(type, 0));
  return slots_.size() - 1;
}

ValueId Builder::read(Slot slot) const {
  if (slot >= slots_.size()) failAsDamaged("a variable is used after its end");
  return slots_[slot];
}

void Builder::write(Slot slot, ValueId value) {
  if (typeOf(read(slot)) != typeOf(value)) failAsDamaged("a variable is given a value of another type");
  slots_[slot] = value;
}

Block Builder::inScope(const Code& code) {
  scopes_.emplace_back();
  code();
  Block block = std::move(scopes_.back().block);
  scopes_.pop_back();
  return block;
}

void Builder::under(ValueId condition, const Code& code) {
  const ValueId outer = std::exchange(onPath_, apply(Op::And, {onPath_, condition}));
  code();
  onPath_ = outer;
}

ValueId Builder::addVariable(ValueId region, ValueId first, ValueId second, bool varying) {
  spend(1);
  const ValueId variable = program_.add(
      {.op = Op::Variable, .type = typeOf(first), .operands = {first, second}, .index = region, .varying = varying});
  program_.values[region].variables.push_back(variable);
  return variable;
}

void Builder::branch(ValueId condition, const Code& whenTrue, const Code& whenFalse) {
  checkOperands(program_, Op::If, {&condition, 1});
  if (const auto known = knownBits(condition)) {
    (*known != 0 ? whenTrue : whenFalse)();
    return;
  }
  spend(slots_.size() / kSlotsPerStep);
  std::vector<ValueId> ifTrue = slots_;
  std::optional<ValueId> region;
  if (varies(condition)) {
    under(condition, whenTrue);
    std::swap(slots_, ifTrue);
    under(apply(Op::Not, {condition}), whenFalse);
  } else {
    Block body = inScope(whenTrue);
    std::swap(slots_, ifTrue);
    region =
        program_.add({.op = Op::If, .operands = {condition}, .body = std::move(body), .otherwise = inScope(whenFalse)});
    scopes_.back().block.push_back(*region);
  }
  for (Slot slot = 0; slot < slots_.size(); ++slot) {
    const ValueId first = ifTrue[slot];
    const ValueId second = slots_[slot];
    if (first == second) continue;
    slots_[slot] = !region || (knownBits(first) && knownBits(second))
                       ? apply(Op::Select, {condition, first, second})
                       : addVariable(*region, first, second, varies(first) || varies(second));
  }
}

// Builds the loop on the assumption that only the slots in `carriedVaries` change, and vary as it says. If that was too
// hopeful, corrects it and returns false.
bool Builder::tryLoop(Slot stop, const Code& body, Carried& carriedVaries) {
  spend(slots_.size() / kSlotsPerStep);
  const std::vector<ValueId> initial = slots_;
  const ValueId region = program_.add({.op = Op::Loop});
  for (auto& [slot, varying] : carriedVaries) {
    varying |= varies(read(slot));
    slots_[slot] = addVariable(region, initial[slot], initial[slot], varying);
  }
  const std::vector<ValueId> atTop = slots_;

  ValueId repeat = 0;
  Block block = inScope([&] {
    // Lanes that have stopped keep their values while the others go on.
    const ValueId running = varies(atTop[stop]) ? apply(Op::Not, {atTop[stop]}) : truth(true);
    slots_[stop] = truth(false);
    under(running, body);
    for (Slot slot = 0; slot < slots_.size(); ++slot) {
      if (slots_[slot] != atTop[slot]) slots_[slot] = apply(Op::Select, {running, slots_[slot], atTop[slot]});
    }
    repeat = apply(Op::And, {apply(Op::Not, {slots_[stop]}), varies(slots_[stop]) ? onPath_ : truth(true)});
  });

  bool settled = true;
  for (Slot slot = 0; slot < slots_.size(); ++slot) {
    if (slots_[slot] == atTop[slot]) continue;
    const bool varying = varies(initial[slot]) || varies(slots_[slot]);
    const auto [carried, isNew] = carriedVaries.try_emplace(slot, varying);
    if (isNew || (varying && !carried->second)) settled = false;
    carried->second |= varying;
  }
  if (!settled) {
    slots_ = initial;
    return false;
  }
  for (const auto& carried : carriedVaries) program_.values[atTop[carried.first]].operands[1] = slots_[carried.first];
  program_.values[region].operands = {repeat};
  program_.values[region].body = std::move(block);
  scopes_.back().block.push_back(region);
  slots_ = atTop;
  return true;
}

void Builder::loop(Slot stop, Carried& carried, const Code& body) {
  while (!tryLoop(stop, body, carried)) {
  }
}

Program Builder::finish() {
  program_.main = std::move(scopes_.front().block);
  return std::move(program_);
}

}  // namespace marsh::shader
