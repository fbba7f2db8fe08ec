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

#include "shader/checks.h"
#include "shader/ir.h"

namespace marsh::shader {

using SpirvId = std::uint32_t;

/// The operands of an instruction. Reaching past them throws Error.
class Words {
 public:
  Words() = default;
  explicit Words(std::span<const std::uint32_t> words) : words_(words) {}

  [[nodiscard]] std::size_t size() const { return words_.size(); }
  [[nodiscard]] const std::uint32_t* begin() const { return words_.data(); }
  [[nodiscard]] const std::uint32_t* end() const { return words_.data() + size(); }
  [[nodiscard]] std::uint32_t operator[](std::size_t index) const { return after(index).first(1).words_[0]; }
  [[nodiscard]] Words first(std::size_t count) const { return Words(words_.first(require(count))); }
  [[nodiscard]] Words after(std::size_t count) const { return Words(words_.subspan(require(count))); }

 private:
  [[nodiscard]] std::size_t require(std::size_t count) const {
    if (count > size()) failAsDamaged("an instruction has too few operands");
    return count;
  }

  std::span<const std::uint32_t> words_;
};

struct SpirvInstruction {
  spv::Op op = spv::OpNop;
  SpirvId type = 0;
  SpirvId result = 0;
  Words operands;
  /// From the last OpLine before it, or 0.
  SpirvId file = 0;
  std::uint32_t line = 0;
};

struct SpirvFunction {
  [[nodiscard]] const std::vector<SpirvInstruction>& block(SpirvId label) const;

  SpirvId returnType = 0;
  std::vector<SpirvId> parameters;
  std::vector<SpirvInstruction> variables;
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

/// One shader stage as glslang compiles it, sorted for look-up. Every look-up throws Error if an id is unknown or of
/// another kind.
class SpirvModule {
 public:
  explicit SpirvModule(std::span<const std::uint32_t> words);
  // Its instructions point into its own words.
  SpirvModule(const SpirvModule&) = delete;
  SpirvModule(SpirvModule&&) = default;

  [[nodiscard]] bool isFragmentStage() const { return isFragmentStage_; }
  [[nodiscard]] SpirvId entryPoint() const { return entryPoint_; }
  /// Types, constants and global variables, in order.
  [[nodiscard]] const std::vector<SpirvInstruction>& globals() const { return globals_; }
  [[nodiscard]] const SpirvInstruction& global(SpirvId id) const;
  [[nodiscard]] bool isGlobal(SpirvId id) const { return globalIndices_.contains(id); }
  [[nodiscard]] const SpirvFunction& function(SpirvId id) const;
  [[nodiscard]] const std::map<SpirvId, SpirvFunction>& functions() const { return functions_; }
  /// The type of any value or pointer.
  [[nodiscard]] SpirvId typeOf(SpirvId id) const;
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
  [[nodiscard]] SpirvId pointee(SpirvId pointerType) const;
  /// The scalars of `type`, with all its parts spread out in order. A texture is an integer: its slot. The list is cut
  /// just after kMaxVariableScalars.
  [[nodiscard]] const std::vector<Type>& scalarTypes(SpirvId type) const { return layoutOf(type).scalars; }
  [[nodiscard]] std::uint32_t scalarCount(SpirvId type) const;
  /// How many scalars of `type` come before `part`.
  [[nodiscard]] std::uint32_t scalarOffset(SpirvId type, std::uint32_t part) const;

  /// Uniform blocks for StorageClassUniform, and the textures that are read for StorageClassUniformConstant.
  [[nodiscard]] std::vector<NamedBinding> bindings(spv::StorageClass storage) const;

 private:
  struct Layout {
    std::vector<Type> scalars{};
    /// For a struct, the scalars before each member.
    std::vector<std::uint32_t> offsets{};
    /// Of the types inside it.
    int depth = 0;
  };

  void addGlobal(const SpirvInstruction& instruction);
  void addType(const SpirvInstruction& type);
  void addToBlock(SpirvFunction& function, SpirvId label, const SpirvInstruction& instruction) const;
  [[nodiscard]] Layout layOutParts(const SpirvInstruction& type) const;
  [[nodiscard]] const Layout& layoutOf(SpirvId type) const;
  [[nodiscard]] bool isLoaded(SpirvId variable) const;

  std::vector<std::uint32_t> words_;
  bool isFragmentStage_ = false;
  SpirvId entryPoint_ = 0;
  std::vector<SpirvInstruction> globals_;
  std::unordered_map<SpirvId, std::size_t> globalIndices_;
  std::unordered_map<SpirvId, SpirvId> types_;
  std::unordered_map<SpirvId, Layout> layouts_;
  std::size_t laidOutScalars_ = 0;
  std::map<SpirvId, SpirvFunction> functions_;
  std::map<SpirvId, std::string> names_;
  std::map<std::tuple<SpirvId, std::uint32_t, std::uint32_t>, std::uint32_t> decorations_;
};

}  // namespace marsh::shader
