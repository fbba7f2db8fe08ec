#pragma once

#include <functional>
#include <map>
#include <optional>
#include <tuple>
#include <vector>

#include "shader/ir.h"

namespace marsh::shader {

/// Builds a Program from code with mutable variables and structured control flow. Variables are scalar slots; the
/// builder tracks the value in each, and merges them where paths meet. It throws Error for an operation or a write
/// whose types do not fit.
class Builder {
 public:
  using Slot = std::size_t;
  using Code = std::function<void()>;
  /// The slots that a loop changes, and whether each varies.
  using Carried = std::map<Slot, bool>;

  Builder();

  ValueId constant(Type type, std::uint32_t bits);
  ValueId number(float value);
  ValueId integer(std::int32_t value);
  ValueId truth(bool value);
  /// The bits of `id` if it is a constant.
  [[nodiscard]] std::optional<std::uint32_t> knownBits(ValueId id) const;

  [[nodiscard]] Type typeOf(ValueId id) const { return program_.values[id].type; }

  /// An arithmetic or logical operation.
  ValueId apply(Op op, std::vector<ValueId> operands);
  /// Any instruction but a region or a variable. An equal one that is in scope is used in its place.
  ValueId emit(Instruction instruction);

  /// One of `options`. `index` is in range.
  ValueId choose(ValueId index, std::vector<ValueId> options);
  /// Throws Error once the total passes kMaxLoweringSteps.
  void spend(std::size_t steps);

  /// A new slot that holds zero.
  Slot addSlot(Type type);
  [[nodiscard]] Slot slotCount() const { return slots_.size(); }
  void dropSlotsFrom(Slot first) { slots_.resize(first); }
  [[nodiscard]] ValueId read(Slot slot) const;
  void write(Slot slot, ValueId value);

  void branch(ValueId condition, const Code& whenTrue, const Code& whenFalse);
  /// Repeats `body` until it leaves the slot `stop` true. `body` is called several times, to learn which slots change
  /// and which of them vary. `carried` keeps that, or the time for nested loops would be exponential in their depth.
  void loop(Slot stop, Carried& carried, const Code& body);

  Program finish();

 private:
  using Key = std::tuple<Op, Type, std::vector<ValueId>, std::uint32_t, std::uint32_t>;
  struct Scope {
    Block block;
    std::map<Key, ValueId> available;
  };

  [[nodiscard]] bool varies(ValueId id) const { return program_.values[id].varying; }
  std::optional<ValueId> simplify(Op op, const std::vector<ValueId>& operands);
  std::optional<ValueId> simplifySelect(ValueId condition, ValueId ifTrue, ValueId ifFalse);
  Block inScope(const Code& code);
  void under(ValueId condition, const Code& code);
  ValueId addVariable(ValueId region, ValueId first, ValueId second, bool varying);
  bool tryLoop(Slot stop, const Code& body, Carried& carriedVaries);
  std::optional<ValueId> simplifyLogic(Op op, ValueId first, ValueId second);
  ValueId lookUp(ValueId index, const std::vector<ValueId>& constants);

  Program program_;
  std::vector<Scope> scopes_{1};
  std::map<std::pair<Type, std::uint32_t>, ValueId> constants_;
  /// Where each array of constants starts in the program's table.
  std::map<std::vector<ValueId>, std::uint32_t> tables_;
  std::vector<ValueId> slots_;
  std::size_t steps_ = 0;
  /// True in the lanes that really run the code being built.
  ValueId onPath_;
};

}  // namespace marsh::shader
