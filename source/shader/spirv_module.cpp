#include "shader/spirv_module.h"

#include <algorithm>
#include <utility>

#include "core/fail.h"

namespace marsh::shader {
namespace {

constexpr std::size_t kHeaderWords = 5;

/// Takes the first instruction off `words`.
SpirvInstruction takeInstruction(std::span<const std::uint32_t>& words) {
  SpirvInstruction instruction;
  instruction.op = static_cast<spv::Op>(words[0] & spv::OpCodeMask);
  bool hasResult = false;
  bool hasType = false;
  spv::HasResultAndType(instruction.op, &hasResult, &hasType);
  const std::size_t length = words[0] >> spv::WordCountShift;
  std::size_t next = 1;
  if (length > words.size() || length < next + (hasResult ? 1 : 0) + (hasType ? 1 : 0)) fail("the SPIR-V is cut short");
  if (hasType) instruction.type = words[next++];
  if (hasResult) instruction.result = words[next++];
  const auto operands = words.subspan(next, length - next);
  instruction.operands.assign(operands.begin(), operands.end());
  words = words.subspan(length);
  return instruction;
}

}  // namespace

SpirvModule::SpirvModule(std::span<const std::uint32_t> words) {
  if (words.size() < kHeaderWords || words[0] != spv::MagicNumber) fail("not SPIR-V");
  SpirvFunction* function = nullptr;
  SpirvId label = 0;
  for (words = words.subspan(kHeaderWords); !words.empty();) {
    SpirvInstruction instruction = takeInstruction(words);
    if (instruction.op == spv::OpFunction) {
      function = &functions_[instruction.result];
      function->returnType = instruction.type;
    } else if (function == nullptr) {
      addGlobal(std::move(instruction));
    } else if (instruction.op == spv::OpFunctionParameter) {
      function->parameters.push_back(instruction.result);
    } else if (instruction.op == spv::OpLabel) {
      label = instruction.result;
      if (function->entry == 0) function->entry = label;
    } else if (instruction.op != spv::OpFunctionEnd) {
      function->blocks[label].push_back(std::move(instruction));
    }
  }
}

void SpirvModule::addGlobal(SpirvInstruction instruction) {
  const std::vector<std::uint32_t>& operands = instruction.operands;
  switch (instruction.op) {
    case spv::OpEntryPoint:
      isFragmentStage_ = operands[0] == spv::ExecutionModelFragment;
      entryPoint_ = operands[1];
      break;
    case spv::OpName:
      names_[operands[0]] = reinterpret_cast<const char*>(&operands[1]);
      break;
    case spv::OpDecorate:
      decorations_[{operands[0], operands[1], kWhole}] = operands.back();
      break;
    case spv::OpMemberDecorate:
      decorations_[{operands[0], operands[2], operands[1]}] = operands.back();
      break;
    default:
      if (instruction.result == 0) break;
      globalIndices_[instruction.result] = globals_.size();
      globals_.push_back(std::move(instruction));
  }
}

std::optional<std::uint32_t> SpirvModule::findDecoration(SpirvId id, spv::Decoration decoration,
                                                         std::uint32_t member) const {
  const auto found = decorations_.find({id, decoration, member});
  return found == decorations_.end() ? std::nullopt : std::optional(found->second);
}

std::uint32_t SpirvModule::decoration(SpirvId id, spv::Decoration decoration, std::uint32_t member) const {
  if (const auto found = findDecoration(id, decoration, member)) return *found;
  fail("'{}' is not supported: it lacks SPIR-V decoration {}", nameOf(id), static_cast<int>(decoration));
}

std::string SpirvModule::nameOf(SpirvId id) const {
  const auto found = names_.find(id);
  return found == names_.end() ? fmt::format("%{}", id) : found->second;
}

std::uint32_t SpirvModule::partCount(SpirvId type) const {
  const SpirvInstruction& definition = global(type);
  switch (definition.op) {
    case spv::OpTypeVector:
    case spv::OpTypeMatrix:
      return definition.operands[1];
    case spv::OpTypeArray:
      return global(definition.operands[1]).operands[0];
    case spv::OpTypeStruct:
      return static_cast<std::uint32_t>(definition.operands.size());
    default:
      return 0;
  }
}

SpirvId SpirvModule::partType(SpirvId type, std::uint32_t part) const {
  const SpirvInstruction& definition = global(type);
  return definition.operands[definition.op == spv::OpTypeStruct ? part : 0];
}

std::vector<Type> SpirvModule::scalarTypes(SpirvId type) const {
  const SpirvInstruction& definition = global(type);
  if (definition.op == spv::OpTypeBool) return {Type::Bool};
  if (definition.op == spv::OpTypeFloat || definition.op == spv::OpTypeInt) {
    if (definition.operands[0] != 32) fail("only 32-bit numbers are supported");
    return {definition.op == spv::OpTypeFloat ? Type::Float : Type::Int};
  }
  std::vector<Type> scalars;
  for (std::uint32_t part = 0; part < partCount(type); ++part) {
    const std::vector<Type> inner = scalarTypes(partType(type, part));
    scalars.insert(scalars.end(), inner.begin(), inner.end());
  }
  return scalars;
}

std::uint32_t SpirvModule::scalarOffset(SpirvId type, std::uint32_t part) const {
  std::size_t offset = 0;
  for (std::uint32_t earlier = 0; earlier < part; ++earlier) offset += scalarTypes(partType(type, earlier)).size();
  return static_cast<std::uint32_t>(offset);
}

bool SpirvModule::isLoaded(SpirvId variable) const {
  const auto reads = [variable](const SpirvInstruction& instruction) {
    return (instruction.op == spv::OpLoad || instruction.op == spv::OpFunctionCall) &&
           std::ranges::find(instruction.operands, variable) != instruction.operands.end();
  };
  return std::ranges::any_of(functions_, [&](const auto& function) {
    return std::ranges::any_of(function.second.blocks,
                               [&](const auto& block) { return std::ranges::any_of(block.second, reads); });
  });
}

std::vector<NamedBinding> SpirvModule::bindings(spv::StorageClass storage) const {
  std::vector<NamedBinding> result;
  for (const SpirvInstruction& variable : globals_) {
    if (variable.op != spv::OpVariable || variable.operands[0] != storage) continue;
    if (storage == spv::StorageClassUniformConstant && !isLoaded(variable.result)) continue;
    // OpenGL knows a block by the name of its type.
    const SpirvId named = storage == spv::StorageClassUniform ? pointee(variable.type) : variable.result;
    result.push_back({nameOf(named), decoration(variable.result, spv::DecorationBinding)});
  }
  return result;
}

}  // namespace marsh::shader
