#define SPV_ENABLE_UTILITY_CODE
#include "shader/spirv_module.h"

#include <algorithm>
#include <unordered_set>
#include <utility>

#include "core/fail.h"
#include "shader/limits.h"

namespace marsh::shader {
namespace {

constexpr std::size_t kHeaderWords = 5;
/// Over all the types of a module: a thousand of the largest.
constexpr std::size_t kMaxLaidOutScalars = 1024 * kMaxVariableScalars;

template <class Map>
const auto& lookUpId(const Map& map, SpirvId id, std::string_view kind) {
  const auto found = map.find(id);
  if (found == map.end()) failAsDamaged(fmt::format("%{} is not {}", id, kind));
  return found->second;
}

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
  if ((hasType && instruction.type == 0) || (hasResult && instruction.result == 0)) failAsDamaged("an id is 0");
  instruction.operands = Words(words.subspan(next, length - next));
  words = words.subspan(length);
  return instruction;
}

std::string readString(Words words) {
  const std::string_view padded(reinterpret_cast<const char*>(words.begin()), words.size() * sizeof(std::uint32_t));
  return std::string(padded.substr(0, padded.find('\0')));
}

}  // namespace

const std::vector<SpirvInstruction>& SpirvFunction::block(SpirvId label) const {
  return lookUpId(blocks, label, "a block of this function");
}

SpirvModule::SpirvModule(std::span<const std::uint32_t> words) : words_(words.begin(), words.end()) {
  if (words.size() < kHeaderWords || words[0] != spv::MagicNumber) fail("not SPIR-V");
  SpirvFunction* function = nullptr;
  SpirvId label = 0;
  SpirvId file = 0;
  std::uint32_t line = 0;
  std::unordered_set<SpirvId> defined;
  for (words = std::span(words_).subspan(kHeaderWords); !words.empty();) {
    SpirvInstruction instruction = takeInstruction(words);
    instruction.file = file;
    instruction.line = line;
    if (instruction.result != 0 && !defined.insert(instruction.result).second) failAsDamaged("an id is defined twice");
    if (instruction.type != 0) types_[instruction.result] = instruction.type;
    if (instruction.op == spv::OpLine) {
      file = instruction.operands[0];
      line = instruction.operands[1];
    } else if (instruction.op == spv::OpNoLine) {
      line = 0;
    } else if (instruction.op == spv::OpFunction) {
      function = &functions_[instruction.result];
      function->returnType = instruction.type;
    } else if (function == nullptr) {
      addGlobal(instruction);
    } else if (instruction.op == spv::OpFunctionParameter) {
      function->parameters.push_back(instruction.result);
    } else if (instruction.op == spv::OpLabel) {
      label = instruction.result;
      if (function->entry == 0) function->entry = label;
    } else if (instruction.op != spv::OpFunctionEnd) {
      addToBlock(*function, label, instruction);
    }
  }
  if (!functions_.contains(entryPoint_)) fail("the SPIR-V has no main()");
}

void SpirvModule::addToBlock(SpirvFunction& function, SpirvId label, const SpirvInstruction& instruction) const {
  const Words operands = instruction.operands;
  if (instruction.op == spv::OpVariable) {
    if (operands[0] != spv::StorageClassFunction) failAsDamaged("a function declares a global variable");
    function.variables.push_back(instruction);
    return;
  }
  if (instruction.op == spv::OpPhi) function.phis.push_back(instruction.result);
  if (instruction.op == spv::OpStore && isGlobal(operands[1]) && global(operands[1]).op == spv::OpConstantComposite) {
    function.assignedConstants.emplace(operands[0], operands[1]);
  }
  function.blocks[label].push_back(instruction);
}

void SpirvModule::addGlobal(const SpirvInstruction& instruction) {
  const Words operands = instruction.operands;
  switch (instruction.op) {
    case spv::OpEntryPoint:
      isFragmentStage_ = operands[0] == spv::ExecutionModelFragment;
      entryPoint_ = operands[1];
      break;
    case spv::OpName:
      names_[operands[0]] = readString(operands.after(1));
      break;
    case spv::OpString:
    case spv::OpExtInstImport:
      names_[instruction.result] = readString(operands);
      break;
    case spv::OpDecorate:
      decorations_[{operands[0], operands[1], kWhole}] = operands[operands.size() - 1];
      break;
    case spv::OpMemberDecorate:
      decorations_[{operands[0], operands[2], operands[1]}] = operands[operands.size() - 1];
      break;
    default:
      if (instruction.result == 0) break;
      globalIndices_[instruction.result] = globals_.size();
      globals_.push_back(instruction);
      if (instruction.type == 0) addType(instruction);
  }
}

void SpirvModule::addType(const SpirvInstruction& type) {
  Layout layout;
  switch (type.op) {
    case spv::OpTypeVoid:
      break;
    case spv::OpTypeBool:
      layout.scalars = {Type::Bool};
      break;
    case spv::OpTypeFloat:
      layout.scalars = {Type::Float};
      break;
    case spv::OpTypeVector:
    case spv::OpTypeMatrix:
    case spv::OpTypeArray:
    case spv::OpTypeStruct:
      layout = layOutParts(type);
      break;
    default:
      layout.scalars = {Type::Int};
  }
  if (layout.depth > kMaxNesting) fail("types are nested more than {} deep", kMaxNesting);
  laidOutScalars_ += layout.scalars.size();
  if (laidOutScalars_ > kMaxLaidOutScalars) fail("the shader's types hold more than {} numbers", kMaxLaidOutScalars);
  layouts_[type.result] = std::move(layout);
}

// The parts must be laid out already, so no type can hold itself.
SpirvModule::Layout SpirvModule::layOutParts(const SpirvInstruction& type) const {
  const std::uint32_t parts = partCount(type.result);
  Layout layout;
  for (std::uint32_t part = 0; part < parts && layout.scalars.size() <= kMaxVariableScalars; ++part) {
    const Layout& inner = layoutOf(partType(type.result, part));
    if (inner.scalars.empty()) failAsDamaged("a type holds void");
    if (type.op == spv::OpTypeStruct) layout.offsets.push_back(static_cast<std::uint32_t>(layout.scalars.size()));
    layout.scalars.insert(layout.scalars.end(), inner.scalars.begin(), inner.scalars.end());
    layout.depth = std::max(layout.depth, inner.depth + 1);
  }
  layout.scalars.resize(std::min(layout.scalars.size(), kMaxVariableScalars + 1));
  const bool isAnySize = type.op == spv::OpTypeArray || type.op == spv::OpTypeStruct;
  const bool fits = isAnySize ? parts > 0 : parts <= 4 && layout.depth == (type.op == spv::OpTypeVector ? 1 : 2);
  if (!fits) failAsDamaged("a type has the wrong number or kind of parts");
  return layout;
}

const SpirvModule::Layout& SpirvModule::layoutOf(SpirvId type) const {
  return lookUpId(layouts_, type, "a type");
}

const SpirvInstruction& SpirvModule::global(SpirvId id) const {
  return globals_[lookUpId(globalIndices_, id, "a type, a constant or a global variable")];
}

const SpirvFunction& SpirvModule::function(SpirvId id) const {
  return lookUpId(functions_, id, "a function");
}

SpirvId SpirvModule::typeOf(SpirvId id) const {
  return lookUpId(types_, id, "a value");
}

SpirvId SpirvModule::pointee(SpirvId pointerType) const {
  const SpirvInstruction& definition = global(pointerType);
  if (definition.op != spv::OpTypePointer) failAsDamaged("a value is used as a pointer");
  return definition.operands[1];
}

std::uint32_t SpirvModule::scalarCount(SpirvId type) const {
  return static_cast<std::uint32_t>(scalarTypes(type).size());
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
  if (part >= partCount(type)) failAsDamaged("an index is out of range");
  const SpirvInstruction& definition = global(type);
  return definition.operands[definition.op == spv::OpTypeStruct ? part : 0];
}

std::uint32_t SpirvModule::scalarOffset(SpirvId type, std::uint32_t part) const {
  const std::uint32_t size = scalarCount(partType(type, part));
  const std::vector<std::uint32_t>& offsets = layoutOf(type).offsets;
  return part < offsets.size() ? offsets[part] : part * size;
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
