#include <array>
#include <map>
#include <utility>

#include "shader/ir.h"
#include "shader/rows.h"

namespace marsh::shader {
namespace {

/// Calls `visit(id, enclosingRegions)` for each instruction of `block` and of the regions in it.
template <class Visit>
void walk(const Program& program, const Block& block, std::vector<ValueId>& regions, const Visit& visit) {
  for (const ValueId id : block) {
    visit(id, regions);
    regions.push_back(id);
    walk(program, program.values[id].body, regions, visit);
    walk(program, program.values[id].otherwise, regions, visit);
    regions.pop_back();
  }
}

/// Marks `pending` and all that it depends on.
std::vector<bool> markDependencies(const Program& program, std::vector<ValueId> pending) {
  std::vector<bool> marked(program.values.size());
  while (!pending.empty()) {
    const ValueId id = pending.back();
    pending.pop_back();
    if (marked[id]) continue;
    marked[id] = true;
    const Instruction& instruction = program.values[id];
    pending.insert(pending.end(), instruction.operands.begin(), instruction.operands.end());
    if (instruction.op == Op::Variable) pending.push_back(instruction.index);
  }
  return marked;
}

void keepOnly(Program& program, Block& block, const std::vector<bool>& live) {
  std::erase_if(block, [&](ValueId id) { return !live[id]; });
  for (const ValueId id : block) {
    Instruction& instruction = program.values[id];
    keepOnly(program, instruction.body, live);
    keepOnly(program, instruction.otherwise, live);
    keepOnly(program, instruction.variables, live);
  }
}

class DerivativeResolver {
 public:
  explicit DerivativeResolver(Program& program) : program_(program) {}

  void run() {
    std::vector<ValueId> differentiated;
    std::vector<ValueId> regions;
    walk(program_, program_.main, regions, [&](ValueId id, const std::vector<ValueId>&) {
      const Instruction& instruction = program_.values[id];
      if (instruction.op != Op::Derivative && instruction.op != Op::Sample) return;
      differentiated.insert(differentiated.end(), instruction.operands.begin(), instruction.operands.end());
    });
    const std::vector<bool> needed = markDependencies(program_, differentiated);
    for (ValueId id = 0; id < needed.size(); ++id) {
      const Instruction original = program_.values[id];
      // A derivative is taken to be the same for the neighbours, as it is across a GPU's quad.
      if (!needed[id] || !original.varying || original.op == Op::Derivative) continue;
      copies_[id] = {id, program_.add(original), program_.add(original)};
    }
    program_.main = rewrite(program_.main);
  }

 private:
  [[nodiscard]] ValueId at(ValueId id, std::uint32_t point) const {
    const auto found = copies_.find(id);
    return found == copies_.end() ? id : found->second[point];
  }

  /// Appends `id`, and its copies for the neighbours if it has any.
  void append(Block& block, ValueId id) {
    block.push_back(id);
    const std::vector<ValueId> operands = program_.values[id].operands;
    for (std::uint32_t point = kAtRightNeighbor; point < kSamplePointCount && copies_.contains(id); ++point) {
      Instruction& copy = program_.values[at(id, point)];
      for (ValueId& operand : copy.operands) operand = at(operand, point);
      if (copy.op == Op::Input) copy.detail = point;
      if (copy.op == Op::Sample) appendFootprint(copy, operands);
      block.push_back(at(id, point));
    }
    if (program_.values[id].op == Op::Sample) appendFootprint(program_.values[id], operands);
  }

  void appendFootprint(Instruction& sample, const std::vector<ValueId>& coordinates) const {
    for (std::uint32_t point = 0; point < kSamplePointCount; ++point) {
      for (const ValueId coordinate : coordinates) sample.operands.push_back(at(coordinate, point));
    }
  }

  Block rewrite(const Block& original) {
    Block block;
    for (const ValueId id : original) {
      Instruction instruction = program_.values[id];
      instruction.body = rewrite(instruction.body);
      instruction.otherwise = rewrite(instruction.otherwise);
      instruction.variables = rewrite(instruction.variables);
      if (instruction.op == Op::Derivative) {
        const ValueId operand = instruction.operands[0];
        instruction.op = Op::Subtract;
        instruction.operands = {at(operand, instruction.detail), operand};
      } else if (instruction.op == Op::Loop && copies_.contains(instruction.operands[0])) {
        const auto repeats = copies_[instruction.operands[0]];
        for (const ValueId neighbor : {repeats[kAtRightNeighbor], repeats[kAtLowerNeighbor]}) {
          instruction.operands[0] = program_.add(
              {.op = Op::Or, .type = Type::Bool, .operands = {instruction.operands[0], neighbor}, .varying = true});
          instruction.body.push_back(instruction.operands[0]);
        }
      }
      program_.values[id] = std::move(instruction);
      append(block, id);
    }
    return block;
  }

  Program& program_;
  std::map<ValueId, std::array<ValueId, kSamplePointCount>> copies_;
};

}  // namespace

void resolveDerivatives(Program& program) {
  DerivativeResolver(program).run();
}

void removeDeadCode(Program& program) {
  std::vector<ValueId> effects;
  std::vector<ValueId> regions;
  walk(program, program.main, regions, [&](ValueId id, const std::vector<ValueId>& enclosing) {
    const Op op = program.values[id].op;
    if (op != Op::Output && op != Op::MayDiscard) return;
    effects.push_back(id);
    effects.insert(effects.end(), enclosing.begin(), enclosing.end());
  });
  keepOnly(program, program.main, markDependencies(program, effects));
}

std::vector<int> countUses(const Program& program) {
  std::vector<int> uses(program.values.size());
  const auto count = [&](ValueId user) {
    for (const ValueId operand : program.values[user].operands) ++uses[operand];
  };
  std::vector<ValueId> regions;
  walk(program, program.main, regions, [&](ValueId id, const std::vector<ValueId>&) {
    count(id);
    for (const ValueId variable : program.values[id].variables) count(variable);
  });
  return uses;
}

std::size_t countInstructions(const Program& program) {
  std::size_t count = 0;
  std::vector<ValueId> regions;
  walk(program, program.main, regions, [&](ValueId, const std::vector<ValueId>&) { ++count; });
  return count;
}

}  // namespace marsh::shader
