#pragma once

#include <span>
#include <unordered_map>

#include "shader/ir.h"
#include "software/bytecode.h"

namespace marsh::software {

/// Gives values their places, and turns straight runs of arithmetic into operations. A value that only one other
/// needs is computed just before that one, and never leaves the accumulator.
class ArithmeticCompiler {
 public:
  struct Move {
    shader::ValueId value;
    Place target;
  };

  ArithmeticCompiler(const shader::Program& program, Bytecode& bytecode);

  /// The first of `width` new rows or scalars. Rows are only numbered, until allocateRows().
  Place addPlaces(bool varying, int width = 1);
  Place placeOf(shader::ValueId id);
  void setPlace(shader::ValueId id, Place place) { places_[id] = place; }
  [[nodiscard]] Place rowCount() const { return rowCount_; }
  [[nodiscard]] Place scalarCount() const { return scalarCount_; }

  /// Adds a step of `kind` that computes `run`, and then makes all `moves` as if at once.
  void compile(Step::Kind kind, const shader::Block& run, std::span<const Move> moves);

 private:
  [[nodiscard]] const shader::Instruction& at(shader::ValueId id) const { return program_.values[id]; }

  void chooseInlined(const shader::Block& run, std::span<const Move> moves);
  void compileMoves(std::span<const Move> moves);
  void noteReads(shader::ValueId id, std::size_t reader, std::unordered_map<Place, std::size_t>& lastReaders);
  [[nodiscard]] bool isProductOfStored(shader::ValueId id) const;

  /// These three leave the value in the accumulator.
  void compute(shader::ValueId id);
  void computeBinary(Opcode opcode, shader::ValueId first, shader::ValueId second);
  void bring(shader::ValueId id);
  /// Computes the value now if it is inlined.
  Place stored(shader::ValueId id);

  void load(Place place);
  void push(Opcode opcode, Place second = kNowhere, Place third = kNowhere);
  void store(Place place);
  /// The last operation, if the accumulator is all that holds its result.
  Operation* findUnstored();

  const shader::Program& program_;
  Bytecode& bytecode_;
  std::vector<int> uses_;
  std::vector<Place> places_;
  std::vector<bool> isInlined_;
  Place rowCount_ = 0;
  Place scalarCount_ = 0;
  /// What the next operation loads.
  Place loading_ = kNowhere;
  /// What the accumulator is a copy of.
  Place held_ = kNowhere;
};

}  // namespace marsh::software
