#pragma once

#include <cstdint>
#include <optional>
#include <vector>

#include "shader/spirv_module.h"
#include "shader/value.h"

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
  /// Where an index is not a constant: bytes to add to a uniform's offset, or else the number of one of `choices`.
  std::optional<ValueId> computed{};
  /// What may be added to the offset of anything but a uniform.
  std::vector<std::uint32_t> choices{};
};

/// Lowers a shader's variables: locals and outputs to the builder's slots, and the rest to loads.
/// The module has passed checkSubset().
class Memory {
 public:
  Memory(const SpirvModule& module, Builder& builder, bool instanceIsUniform)
      : module_(module), builder_(builder), instanceIsUniform_(instanceIsUniform) {}

  Pointer allocate(SpirvId type);
  Pointer declare(const SpirvInstruction& variable);
  /// An index that is out of range is clamped, since lanes that are off the path may hold any.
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
  ValueId loadScalar(const Pointer& pointer);
  [[nodiscard]] std::uint32_t firstRowOf(const SpirvInstruction& variable) const;
  [[nodiscard]] std::uint32_t byteOffset(SpirvId type, std::uint32_t part) const;

  const SpirvModule& module_;
  Builder& builder_;
  bool instanceIsUniform_;
  std::vector<Output> outputs_;
};

}  // namespace marsh::shader
