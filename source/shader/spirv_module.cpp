#define SPV_ENABLE_UTILITY_CODE
#include "shader/spirv_module.h"

#include <algorithm>
#include <utility>

#include "core/fail.h"
#include "shader/limits.h"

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

std::string readString(std::span<const std::uint32_t> words) {
  const std::string_view padded(reinterpret_cast<const char*>(words.data()), words.size_bytes());
  return std::string(padded.substr(0, padded.find('\0')));
}

}  // namespace

SpirvModule::SpirvModule(std::span<const std::uint32_t> words) {
  if (words.size() < kHeaderWords || words[0] != spv::MagicNumber) fail("not SPIR-V");
  SpirvFunction* function = nullptr;
  SpirvId label = 0;
  SpirvId file = 0;
  std::uint32_t line = 0;
  for (words = words.subspan(kHeaderWords); !words.empty();) {
    SpirvInstruction instruction = takeInstruction(words);
    instruction.file = file;
    instruction.line = line;
    if (instruction.type != 0) types_[instruction.result] = instruction.type;
    if (instruction.op == spv::OpLine) {
      file = instruction.operands.at(0);
      line = instruction.operands.at(1);
    } else if (instruction.op == spv::OpNoLine) {
      line = 0;
    } else if (instruction.op == spv::OpFunction) {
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
      addToBlock(*function, label, std::move(instruction));
    }
  }
  if (!functions_.contains(entryPoint_)) fail("the SPIR-V has no main()");
}

void SpirvModule::addToBlock(SpirvFunction& function, SpirvId label, SpirvInstruction instruction) const {
  const std::vector<std::uint32_t>& operands = instruction.operands;
  if (instruction.op == spv::OpPhi) function.phis.push_back(instruction.result);
  if (instruction.op == spv::OpStore && isGlobal(operands[1]) && global(operands[1]).op == spv::OpConstantComposite) {
    function.assignedConstants.emplace(operands[0], operands[1]);
  }
  function.blocks[label].push_back(std::move(instruction));
}

void SpirvModule::addGlobal(SpirvInstruction instruction) {
  const std::vector<std::uint32_t>& operands = instruction.operands;
  switch (instruction.op) {
    case spv::OpEntryPoint:
      isFragmentStage_ = operands[0] == spv::ExecutionModelFragment;
      entryPoint_ = operands[1];
      break;
    case spv::OpName:
      names_[operands[0]] = readString(std::span(operands).subspan(1));
      break;
    case spv::OpString:
    case spv::OpExtInstImport:
      names_[instruction.result] = readString(operands);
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
      if (const SpirvInstruction& added = globals_.back(); added.type == 0)
        scalarCounts_[added.result] = countScalars(added);
  }
}

std::uint32_t SpirvModule::countScalars(const SpirvInstruction& type) const {
  if (type.op == spv::OpTypeBool || type.op == spv::OpTypeInt || type.op == spv::OpTypeFloat) return 1;
  std::uint64_t count = 0;
  if (type.op == spv::OpTypeStruct) {
    for (const SpirvId member : type.operands) count += scalarCount(member);
  } else if (const std::uint64_t parts = partCount(type.result); parts != 0) {
    count = parts * scalarCount(type.operands[0]);
  }
  return static_cast<std::uint32_t>(std::min<std::uint64_t>(count, kMaxVariableScalars + 1));
}

std::uint32_t SpirvModule::scalarCount(SpirvId type) const {
  const auto found = scalarCounts_.find(type);
  return found == scalarCounts_.end() ? 0 : found->second;
}

std::string SpirvModule::placeOf(const SpirvInstruction& instruction) const {
  return instruction.line == 0 ? "" : fmt::format("{}:{}: ", nameOf(instruction.file), instruction.line);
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
  if (definition.op == spv::OpTypeFloat) return {Type::Float};
  if (definition.op == spv::OpTypeInt) return {Type::Int};
  std::vector<Type> scalars;
  for (std::uint32_t part = 0; part < partCount(type); ++part) {
    const std::vector<Type> inner = scalarTypes(partType(type, part));
    scalars.insert(scalars.end(), inner.begin(), inner.end());
  }
  return scalars;
}

std::uint32_t SpirvModule::scalarOffset(SpirvId type, std::uint32_t part) const {
  if (global(type).op != spv::OpTypeStruct) return part * scalarCount(partType(type, 0));
  std::uint32_t offset = 0;
  for (std::uint32_t earlier = 0; earlier < part; ++earlier) offset += scalarCount(partType(type, earlier));
  return offset;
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
