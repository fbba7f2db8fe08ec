#pragma once

#include <spirv/unified1/spirv.hpp>

#include <cstdint>
#include <map>
#include <optional>
#include <span>
#include <string>
#include <tuple>
#include <vector>

#include "shader/ir.h"

namespace marsh::shader {

using SpirvId = std::uint32_t;

struct SpirvInstruction {
  spv::Op op = spv::OpNop;
  SpirvId type = 0;
  SpirvId result = 0;
  std::vector<std::uint32_t> operands;
};

struct SpirvFunction {
  SpirvId returnType = 0;
  std::vector<SpirvId> parameters;
  SpirvId entry = 0;
  /// By label. Each ends with its branch or return.
  std::map<SpirvId, std::vector<SpirvInstruction>> blocks;
};

struct NamedBinding {
  std::string name;
  std::uint32_t binding = 0;
};

/// One shader stage as glslang compiles it, sorted for look-up.
class SpirvModule {
 public:
  explicit SpirvModule(std::span<const std::uint32_t> words);

  [[nodiscard]] bool isFragmentStage() const { return isFragmentStage_; }
  [[nodiscard]] SpirvId entryPoint() const { return entryPoint_; }
  /// Types, constants and global variables, in order.
  [[nodiscard]] const std::vector<SpirvInstruction>& globals() const { return globals_; }
  [[nodiscard]] const SpirvInstruction& global(SpirvId id) const { return globals_[globalIndices_.at(id)]; }
  [[nodiscard]] const SpirvFunction& function(SpirvId id) const { return functions_.at(id); }

  static constexpr std::uint32_t kWhole = ~0u;
  [[nodiscard]] std::optional<std::uint32_t> findDecoration(SpirvId id, spv::Decoration decoration,
                                                            std::uint32_t member = kWhole) const;
  /// Throws Error if it is absent.
  [[nodiscard]] std::uint32_t decoration(SpirvId id, spv::Decoration decoration, std::uint32_t member = kWhole) const;
  [[nodiscard]] std::string nameOf(SpirvId id) const;

  /// The members of a struct, or the elements of an array, matrix or vector. 0 for anything else.
  [[nodiscard]] std::uint32_t partCount(SpirvId type) const;
  [[nodiscard]] SpirvId partType(SpirvId type, std::uint32_t part) const;
  [[nodiscard]] SpirvId pointee(SpirvId pointerType) const { return global(pointerType).operands[1]; }
  /// The scalars of `type`, with all its parts spread out in order.
  [[nodiscard]] std::vector<Type> scalarTypes(SpirvId type) const;
  /// How many scalars of `type` come before `part`.
  [[nodiscard]] std::uint32_t scalarOffset(SpirvId type, std::uint32_t part) const;

  /// Uniform blocks for StorageClassUniform, and the textures that are read for StorageClassUniformConstant.
  [[nodiscard]] std::vector<NamedBinding> bindings(spv::StorageClass storage) const;

 private:
  void addGlobal(SpirvInstruction instruction);
  [[nodiscard]] bool isLoaded(SpirvId variable) const;

  bool isFragmentStage_ = false;
  SpirvId entryPoint_ = 0;
  std::vector<SpirvInstruction> globals_;
  std::map<SpirvId, std::size_t> globalIndices_;
  std::map<SpirvId, SpirvFunction> functions_;
  std::map<SpirvId, std::string> names_;
  std::map<std::tuple<SpirvId, std::uint32_t, std::uint32_t>, std::uint32_t> decorations_;
};

}  // namespace marsh::shader
