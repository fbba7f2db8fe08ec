#pragma once

#include <cstdint>
#include <optional>
#include <vector>

#include "shader/spirv_arithmetic.h"
#include "shader/spirv_module.h"

namespace marsh::shader {

/// A variable, or a part of one.
struct Pointer {
  enum class Kind : std::uint8_t { Slots, Input, Uniform, Texture };

  Kind kind = Kind::Slots;
  SpirvId type = 0;
  /// The first slot, the first row or the first byte.
  std::uint32_t offset = 0;
  /// The uniform block or the texture slot.
  std::uint32_t binding = 0;
  /// Bytes to add to a uniform's offset, where an index is not a constant.
  std::optional<ValueId> computedOffset{};
};

/// Lowers a shader's variables: locals and outputs to the builder's slots, and the rest to loads.
class Memory {
 public:
  Memory(const SpirvModule& module, Builder& builder, bool instanceIsUniform)
      : module_(module), builder_(builder), instanceIsUniform_(instanceIsUniform) {}

  Pointer allocate(SpirvId type);
  Pointer declare(const SpirvInstruction& variable);
  Pointer part(Pointer whole, ValueId index);
  Scalars load(const Pointer& pointer);
  void store(const Pointer& pointer, const Scalars& values);
  /// Emits the outputs with rows from `firstRow` on.
  void writeOutputs(std::uint32_t firstRow);

 private:
  struct Output {
    std::uint32_t row;
    Builder::Slot slot;
  };

  Pointer declareInput(const SpirvInstruction& variable);
  Pointer declareOutput(const SpirvInstruction& variable);
  [[nodiscard]] std::uint32_t firstRowOf(const SpirvInstruction& variable, std::uint32_t locationCount) const;
  [[nodiscard]] std::uint32_t byteOffset(SpirvId type, std::uint32_t part) const;

  const SpirvModule& module_;
  Builder& builder_;
  bool instanceIsUniform_;
  std::vector<Output> outputs_;
};

}  // namespace marsh::shader
