#include "shader/spirv_expressions.h"

#include <spirv/unified1/GLSL.std.450.h>

#include <algorithm>

#include "core/fail.h"
#include "shader/spirv_arithmetic.h"
#include "shader/spirv_textures.h"

namespace marsh::shader {
namespace {

/// Moving so many scalars takes about as long as adding an instruction.
constexpr std::size_t kScalarsPerStep = 16;

template <class Map>
const auto& find(SpirvId id, const Map& locals, const Map& globals) {
  for (const Map* map : {&locals, &globals}) {
    if (const auto found = map->find(id); found != map->end()) return found->second;
  }
  fail("this construct is not supported");
}

}  // namespace

Expressions::Expressions(const SpirvModule& module, Builder& builder, Memory& memory,
                         std::optional<std::uint64_t> features)
    : module_(module), builder_(builder), memory_(memory), features_(features) {
  for (const SpirvInstruction& global : module.globals()) {
    if (global.type != 0) execute(global, globals_);
  }
}

void Expressions::define(SpirvId id, Scalars value, Frame& frame) const {
  builder_.spend(value.size() / kScalarsPerStep);
  const auto hasType = [this](ValueId scalar, Type type) { return builder_.typeOf(scalar) == type; };
  if (!std::ranges::equal(value, module_.scalarTypes(module_.typeOf(id)), hasType)) {
    failAsDamaged(fmt::format("%{} is not of the type that it declares", id));
  }
  if (!value.empty()) frame.values[id] = std::move(value);
}

const Scalars& Expressions::valueOf(SpirvId id, const Frame& frame) const {
  const Scalars& scalars = find(id, frame.values, globals_.values);
  builder_.spend(scalars.size() / kScalarsPerStep);
  return scalars;
}

const Pointer& Expressions::pointerOf(SpirvId id, const Frame& frame) const {
  const Pointer& pointer = find(id, frame.pointers, globals_.pointers);
  builder_.spend(pointer.choices.size() / kScalarsPerStep);
  return pointer;
}

std::vector<Value> Expressions::valuesOf(Words ids, const Frame& frame) const {
  std::vector<Value> values;
  values.reserve(ids.size());
  for (const SpirvId id : ids) values.emplace_back(builder_, valueOf(id, frame));
  return values;
}

void Expressions::execute(const SpirvInstruction& instruction, Frame& frame) {
  const Words operands = instruction.operands;
  if (instruction.op == spv::OpVariable) {
    declare(instruction, frame);
  } else if (instruction.op == spv::OpAccessChain) {
    Pointer pointer = pointerOf(operands[0], frame);
    for (const SpirvId index : operands.after(1)) pointer = memory_.part(std::move(pointer), valueOf(index, frame)[0]);
    builder_.spend(pointer.choices.size() / kScalarsPerStep);
    frame.pointers[instruction.result] = std::move(pointer);
  } else if (instruction.op == spv::OpStore) {
    memory_.store(pointerOf(operands[0], frame), valueOf(operands[1], frame));
  } else {
    define(instruction.result, evaluate(instruction, frame), frame);
  }
}

void Expressions::declare(const SpirvInstruction& variable, Frame& frame) {
  const Pointer& pointer = frame.pointers[variable.result] = memory_.declare(variable);
  if (variable.operands.size() > 1) {
    memory_.store(pointer, valueOf(variable.operands[1], frame));
  } else if (frame.function != nullptr && module_.global(pointer.type).op == spv::OpTypeArray) {
    // glslang copies a constant array to a variable wherever it is indexed. If the variable starts with the same
    // contents, that copy changes nothing, and branches and loops have nothing to merge.
    const auto& constants = frame.function->assignedConstants;
    if (constants.contains(variable.result)) memory_.store(pointer, valueOf(constants.at(variable.result), frame));
  }
}

Scalars Expressions::evaluate(const SpirvInstruction& instruction, const Frame& frame) {
  const Words operands = instruction.operands;
  switch (instruction.op) {
    case spv::OpConstant:
      return {builder_.constant(module_.global(instruction.type).op == spv::OpTypeFloat ? Type::Float : Type::Int,
                                operands[0])};
    case spv::OpConstantTrue:
    case spv::OpConstantFalse:
      return {builder_.truth(instruction.op == spv::OpConstantTrue)};
    case spv::OpSpecConstantTrue:
    case spv::OpSpecConstantFalse:
      return {readFeature(instruction.result)};
    case spv::OpUndef:
    case spv::OpConstantNull: {
      Scalars zeros;
      for (const Type type : module_.scalarTypes(instruction.type)) zeros.push_back(builder_.constant(type, 0));
      return zeros;
    }
    case spv::OpLoad:
      return memory_.load(pointerOf(operands[0], frame));
    case spv::OpPhi:
      return memory_.load(pointerOf(instruction.result, frame));
    case spv::OpImageSampleImplicitLod:
    case spv::OpImageSampleExplicitLod:
    case spv::OpImageFetch:
    case spv::OpImageQuerySizeLod: {
      std::vector<SpirvId> ids(operands.begin(), operands.end());
      if (ids.size() > 2) ids.erase(ids.begin() + 2);
      return lowerTextureRead(instruction.op, valuesOf(Words(ids), frame)).scalars();
    }
    case spv::OpImageSampleDrefImplicitLod:
    case spv::OpImageSampleDrefExplicitLod:
      return lowerTextureRead(instruction.op, valuesOf(operands.first(3), frame)).scalars();
    case spv::OpExtInst:
      return callLibrary(operands[1], operands.after(2), frame);
    case spv::OpSpecConstantOp:
      return compute(operands[0], instruction.type, operands.after(1), frame);
    default:
      return compute(instruction.op, instruction.type, operands, frame);
  }
}

ValueId Expressions::readFeature(SpirvId constant) {
  const std::uint32_t bit = module_.decoration(constant, spv::DecorationSpecId);
  if (features_) return builder_.truth((*features_ >> bit & 1) != 0);
  return builder_.emit({.op = Op::Feature, .type = Type::Bool, .index = bit});
}

std::uint32_t Expressions::offsetOf(SpirvId composite, Words path, std::size_t count) const {
  std::uint32_t offset = 0;
  SpirvId type = module_.typeOf(composite);
  for (const std::uint32_t part : path) {
    offset += module_.scalarOffset(type, part);
    type = module_.partType(type, part);
  }
  if (module_.scalarCount(type) != count) failAsDamaged("a part of a composite has the wrong size");
  return offset;
}

Scalars Expressions::compute(std::uint32_t opcode, SpirvId type, Words operands, const Frame& frame) {
  if (type == 0) fail("SPIR-V opcode {} is not supported", opcode);
  if (opcode == spv::OpCompositeExtract) {
    const auto first =
        valueOf(operands[0], frame).begin() + offsetOf(operands[0], operands.after(1), module_.scalarCount(type));
    return {first, first + module_.scalarCount(type)};
  }
  if (opcode == spv::OpCompositeInsert) {
    Scalars result = valueOf(operands[1], frame);
    const Scalars& part = valueOf(operands[0], frame);
    std::ranges::copy(part, result.begin() + offsetOf(operands[1], operands.after(2), part.size()));
    return result;
  }
  if (opcode == spv::OpVectorShuffle) {
    const Value both = Value::join(valuesOf(operands.first(2), frame));
    Scalars result;
    for (const std::uint32_t component : operands.after(2)) result.push_back(both[component].scalars()[0]);
    return result;
  }
  const std::uint32_t parts = module_.partCount(type);
  const bool isFloat = module_.global(parts == 0 ? type : module_.partType(type, 0)).op == spv::OpTypeFloat;
  return lowerArithmetic(opcode, valuesOf(operands, frame), {isFloat, parts}).scalars();
}

Scalars Expressions::callLibrary(std::uint32_t function, Words arguments, const Frame& frame) {
  if (function != GLSLstd450Modf) return lowerLibraryCall(function, valuesOf(arguments, frame)).scalars();
  const Value both = lowerLibraryCall(GLSLstd450ModfStruct, valuesOf(arguments.first(1), frame));
  memory_.store(pointerOf(arguments[1], frame), both.part(1, both.size() / 2).scalars());
  return both.part(0, both.size() / 2).scalars();
}

}  // namespace marsh::shader
