#pragma once

#include <spirv/unified1/spirv.hpp>

#include <cstdint>
#include <map>
#include <optional>
#include <span>
#include <string>
#include <tuple>
#include <unordered_map>
#include <vector>

#include "shader/ir.h"

namespace marsh::shader {

using SpirvId = std::uint32_t;

struct SpirvInstruction {
  spv::Op op = spv::OpNop;
  SpirvId type = 0;
  SpirvId result = 0;
  std::vector<std::uint32_t> operands;
  /// From the last OpLine before it, or 0.
  SpirvId file = 0;
  std::uint32_t line = 0;
};

struct SpirvFunction {
  SpirvId returnType = 0;
  std::vector<SpirvId> parameters;
  SpirvId entry = 0;
  /// By label. Each ends with its branch or return.
  std::map<SpirvId, std::vector<SpirvInstruction>> blocks;
  std::vector<SpirvId> phis;
  /// For a variable to which a composite constant is assigned, that constant.
  std::map<SpirvId, SpirvId> assignedConstants;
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
  [[nodiscard]] bool isGlobal(SpirvId id) const { return globalIndices_.contains(id); }
  [[nodiscard]] const SpirvFunction& function(SpirvId id) const { return functions_.at(id); }
  [[nodiscard]] const std::map<SpirvId, SpirvFunction>& functions() const { return functions_; }
  /// The type of any value or pointer.
  [[nodiscard]] SpirvId typeOf(SpirvId id) const { return types_.at(id); }
  /// "file:line: ", or nothing where the SPIR-V does not say.
  [[nodiscard]] std::string placeOf(const SpirvInstruction& instruction) const;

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
  /// The length of that list, or just over kMaxVariableScalars if it is longer.
  [[nodiscard]] std::uint32_t scalarCount(SpirvId type) const;
  /// How many scalars of `type` come before `part`.
  [[nodiscard]] std::uint32_t scalarOffset(SpirvId type, std::uint32_t part) const;

  /// Uniform blocks for StorageClassUniform, and the textures that are read for StorageClassUniformConstant.
  [[nodiscard]] std::vector<NamedBinding> bindings(spv::StorageClass storage) const;

 private:
  void addGlobal(SpirvInstruction instruction);
  void addToBlock(SpirvFunction& function, SpirvId label, SpirvInstruction instruction) const;
  [[nodiscard]] std::uint32_t countScalars(const SpirvInstruction& type) const;
  [[nodiscard]] bool isLoaded(SpirvId variable) const;

  bool isFragmentStage_ = false;
  SpirvId entryPoint_ = 0;
  std::vector<SpirvInstruction> globals_;
  std::unordered_map<SpirvId, std::size_t> globalIndices_;
  std::unordered_map<SpirvId, SpirvId> types_;
  std::unordered_map<SpirvId, std::uint32_t> scalarCounts_;
  std::map<SpirvId, SpirvFunction> functions_;
  std::map<SpirvId, std::string> names_;
  std::map<std::tuple<SpirvId, std::uint32_t, std::uint32_t>, std::uint32_t> decorations_;
};

}  // namespace marsh::shader
