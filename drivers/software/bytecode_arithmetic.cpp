#include "software/bytecode_arithmetic.h"

#include <algorithm>
#include <map>
#include <optional>
#include <utility>

namespace marsh::software {
namespace {

using shader::Op;
using shader::ValueId;

/// Bounds the recursion.
constexpr int kMaxInlinedDepth = 32;

/// Bits are bits, so casts are copies, and logic on booleans is that on integers.
Opcode opcodeOf(Op op, bool onFloats) {
  using enum Opcode;
  static const std::map<Op, std::pair<Opcode, Opcode>> kOpcodes = {
      {Op::Add, {AddFloats, AddInts}},
      {Op::Subtract, {SubtractFloats, SubtractInts}},
      {Op::Multiply, {MultiplyFloats, MultiplyInts}},
      {Op::Divide, {DivideFloats, Copy}},
      {Op::DivideUnsigned, {Copy, DivideUnsigned}},
      {Op::Negate, {NegateFloats, NegateInts}},
      {Op::Abs, {AbsFloats, AbsInts}},
      {Op::Min, {MinFloats, MinInts}},
      {Op::Max, {MaxFloats, MaxInts}},
      {Op::Floor, {Floor, Copy}},
      {Op::Sqrt, {Sqrt, Copy}},
      {Op::ToFloat, {Copy, ToFloats}},
      {Op::ToInt, {ToInts, Copy}},
      {Op::FloatFromBits, {Copy, Copy}},
      {Op::BitsOfFloat, {Copy, Copy}},
      {Op::Less, {LessFloats, LessInts}},
      {Op::LessEqual, {LessEqualFloats, LessEqualInts}},
      {Op::Equal, {EqualFloats, EqualInts}},
      {Op::And, {And, And}},
      {Op::Or, {Or, Or}},
      {Op::Xor, {Xor, Xor}},
      {Op::Not, {Not, Not}},
      {Op::ShiftLeft, {Copy, ShiftLeft}},
      {Op::ShiftRight, {Copy, ShiftRight}},
      {Op::ShiftRightUnsigned, {Copy, ShiftRightUnsigned}},
      {Op::Select, {Select, Select}},
  };
  return onFloats ? kOpcodes.at(op).first : kOpcodes.at(op).second;
}

/// The opcode that gives the same from swapped operands. The min and max of floats have none, because of NaN.
std::optional<Opcode> mirror(Opcode opcode) {
  using enum Opcode;
  constexpr std::array kCommutative = {AddFloats, MultiplyFloats, EqualFloats, AddInts, MultiplyInts, MinInts,
                                       MaxInts,   EqualInts,      And,         Or,      Xor};
  if (opcode == SubtractFloats) return SubtractFromFloats;
  if (opcode == DivideFloats) return DivideIntoFloats;
  return std::ranges::count(kCommutative, opcode) != 0 ? std::optional(opcode) : std::nullopt;
}

/// The opcode that does both.
std::optional<Opcode> fuse(Opcode first, Opcode second) {
  if (first == Opcode::MultiplyFloats && second == Opcode::AddFloats) return Opcode::MultiplyAdd;
  if (first == Opcode::MaxFloats && second == Opcode::MinFloats) return Opcode::Clamp;
  return std::nullopt;
}

}  // namespace

ArithmeticCompiler::ArithmeticCompiler(const shader::Program& program, Bytecode& bytecode)
    : program_(program),
      bytecode_(bytecode),
      uses_(countUses(program)),
      places_(program.values.size()),
      isInlined_(program.values.size()) {}

Place ArithmeticCompiler::addPlaces(bool varying, int width) {
  if (varying) return std::exchange(rowCount_, rowCount_ + width) + 1;
  scalarCount_ += width;
  return -scalarCount_;
}

Place ArithmeticCompiler::placeOf(ValueId id) {
  if (places_[id] != kNowhere) return places_[id];
  const shader::Instruction& value = at(id);
  const Place place = places_[id] = addPlaces(value.varying);
  if (value.op == Op::Uniform && value.operands.empty()) bytecode_.loads.push_back({value.index, value.detail, place});
  if (value.op == Op::Constant) {
    bytecode_.loads.push_back({kBytecodeTable, static_cast<std::uint32_t>(4 * bytecode_.table.size()), place});
    bytecode_.table.push_back(storedBits(value));
  }
  return place;
}

void ArithmeticCompiler::compile(Step::Kind kind, const shader::Block& run, std::span<const Move> moves) {
  const auto begin = static_cast<std::uint32_t>(bytecode_.operations.size());
  held_ = kNowhere;
  chooseInlined(run, moves);
  for (const ValueId id : run) {
    if (isInlined_[id]) continue;
    compute(id);
    store(placeOf(id));
  }
  compileMoves(moves);
  const auto end = static_cast<std::uint32_t>(bytecode_.operations.size());
  if (begin != end) bytecode_.steps.push_back({.kind = kind, .index = begin, .detail = end});
}

void ArithmeticCompiler::chooseInlined(const shader::Block& run, std::span<const Move> moves) {
  std::unordered_map<ValueId, int> depths;
  const auto tryToInline = [&](ValueId operand) {
    const auto found = depths.find(operand);
    if (found == depths.end() || uses_[operand] != 1 || found->second == kMaxInlinedDepth) return 0;
    isInlined_[operand] = true;
    return found->second;
  };
  for (const ValueId id : run) {
    int deepest = 0;
    for (const ValueId operand : at(id).operands) deepest = std::max(deepest, tryToInline(operand));
    depths[id] = deepest + 1;
  }
  for (const Move& move : moves) tryToInline(move.value);
}

// A target whose old value a later move reads gets its new one last.
void ArithmeticCompiler::compileMoves(std::span<const Move> moves) {
  std::unordered_map<Place, std::size_t> lastReaders;
  for (std::size_t index = 0; index < moves.size(); ++index) noteReads(moves[index].value, index, lastReaders);
  std::vector<std::pair<Place, Place>> delayed;
  for (std::size_t index = 0; index < moves.size(); ++index) {
    auto [value, target] = moves[index];
    if (places_[value] == target) continue;
    if (lastReaders[target] > index) target = delayed.emplace_back(addPlaces(target > 0), target).first;
    bring(value);
    store(target);
  }
  for (const auto& [spare, target] : delayed) {
    load(spare);
    store(target);
  }
}

void ArithmeticCompiler::noteReads(ValueId id, std::size_t reader,
                                   std::unordered_map<Place, std::size_t>& lastReaders) {
  if (!isInlined_[id]) {
    lastReaders[placeOf(id)] = reader;
    return;
  }
  for (const ValueId operand : at(id).operands) noteReads(operand, reader, lastReaders);
}

bool ArithmeticCompiler::isProductOfStored(ValueId id) const {
  return isInlined_[id] && at(id).op == Op::Multiply && !isInlined_[at(id).operands[0]] &&
         !isInlined_[at(id).operands[1]];
}

void ArithmeticCompiler::compute(ValueId id) {
  const std::vector<ValueId>& operands = at(id).operands;
  const Opcode opcode = opcodeOf(at(id).op, at(operands[0]).type == shader::Type::Float);
  if (operands.size() == 2) {
    computeBinary(opcode, operands[0], operands[1]);
    return;
  }
  const Place second = operands.size() == 3 ? stored(operands[1]) : kNowhere;
  const Place third = operands.size() == 3 ? stored(operands[2]) : kNowhere;
  bring(operands[0]);
  if (opcode != Opcode::Copy) push(opcode, second, third);
}

void ArithmeticCompiler::computeBinary(Opcode opcode, ValueId first, ValueId second) {
  if (opcode == Opcode::AddFloats && isProductOfStored(first) && !isProductOfStored(second)) std::swap(first, second);
  if ((opcode == Opcode::AddFloats || opcode == Opcode::SubtractFloats) && isProductOfStored(second)) {
    bring(first);
    const std::vector<ValueId>& factors = at(second).operands;
    push(opcode == Opcode::AddFloats ? Opcode::AddProduct : Opcode::SubtractProduct, placeOf(factors[0]),
         placeOf(factors[1]));
    return;
  }
  if (!isInlined_[first] && (isInlined_[second] || placeOf(second) == held_) && mirror(opcode)) {
    opcode = *mirror(opcode);
    std::swap(first, second);
  }
  const Place operand = stored(second);
  bring(first);
  Operation* const last = findUnstored();
  if (const auto both = last != nullptr ? fuse(decode(last->code), opcode) : std::nullopt) {
    last->code = encode(*both, last->second < 0, operand < 0);
    last->third = operand;
  } else {
    push(opcode, operand);
  }
}

void ArithmeticCompiler::bring(ValueId id) {
  if (isInlined_[id]) {
    compute(id);
  } else {
    load(placeOf(id));
  }
}

Place ArithmeticCompiler::stored(ValueId id) {
  if (isInlined_[id]) {
    compute(id);
    store(placeOf(id));
  }
  return placeOf(id);
}

void ArithmeticCompiler::load(Place place) {
  if (place != held_) loading_ = held_ = place;
}

void ArithmeticCompiler::push(Opcode opcode, Place second, Place third) {
  bytecode_.operations.push_back(
      {encode(opcode, second < 0, third < 0), std::exchange(loading_, kNowhere), second, third});
  held_ = kNowhere;
}

void ArithmeticCompiler::store(Place place) {
  if (findUnstored() == nullptr) push(Opcode::Copy);
  bytecode_.operations.back().result = held_ = place;
}

Operation* ArithmeticCompiler::findUnstored() {
  return held_ == kNowhere ? &bytecode_.operations.back() : nullptr;
}

}  // namespace marsh::software
