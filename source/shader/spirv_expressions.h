#pragma once

#include <optional>
#include <unordered_map>

#include "shader/spirv_memory.h"

namespace marsh::shader {

/// What the ids of one function call stand for.
struct Frame {
  const SpirvFunction* function = nullptr;
  std::unordered_map<SpirvId, Scalars> values{};
  /// Each OpPhi has one too: it is a variable, which the branches into its block set.
  std::unordered_map<SpirvId, Pointer> pointers{};
  Pointer result{};
};

/// Lowers the instructions that neither branch nor call.
class Expressions {
 public:
  /// Lowers the module's constants and global variables.
  Expressions(const SpirvModule& module, Builder& builder, Memory& memory, std::optional<std::uint64_t> features);

  void execute(const SpirvInstruction& instruction, Frame& frame);

  /// Gives `id` its value, which must have the type that `id` declares.
  void define(SpirvId id, Scalars value, Frame& frame) const;

  /// At least one scalar.
  [[nodiscard]] const Scalars& valueOf(SpirvId id, const Frame& frame) const;
  [[nodiscard]] const Pointer& pointerOf(SpirvId id, const Frame& frame) const;

 private:
  void declare(const SpirvInstruction& variable, Frame& frame);
  Scalars evaluate(const SpirvInstruction& instruction, const Frame& frame);
  Scalars compute(std::uint32_t opcode, SpirvId type, Words operands, const Frame& frame);
  Scalars callLibrary(std::uint32_t function, Words arguments, const Frame& frame);
  ValueId readFeature(SpirvId constant);
  [[nodiscard]] std::vector<Value> valuesOf(Words ids, const Frame& frame) const;
  /// How many scalars of `composite` come before the part that `path` leads to, which must have `count` of them.
  [[nodiscard]] std::uint32_t offsetOf(SpirvId composite, Words path, std::size_t count) const;

  const SpirvModule& module_;
  Builder& builder_;
  Memory& memory_;
  std::optional<std::uint64_t> features_;
  Frame globals_;
};

}  // namespace marsh::shader
