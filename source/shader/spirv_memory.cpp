#include "shader/spirv_memory.h"

#include <algorithm>
#include <utility>

#include "shader/rows.h"

namespace marsh::shader {

Pointer Memory::allocate(SpirvId type) {
  builder_.spend(std::max(module_.scalarCount(type), 1u));
  Pointer pointer{.type = type, .offset = static_cast<std::uint32_t>(builder_.slotCount())};
  for (const Type scalar : module_.scalarTypes(type)) builder_.addSlot(scalar);
  return pointer;
}

Pointer Memory::declare(const SpirvInstruction& variable) {
  const SpirvId type = module_.pointee(variable.type);
  const std::uint32_t storage = variable.operands[0];
  switch (storage) {
    case spv::StorageClassInput:
      return declareInput(variable);
    case spv::StorageClassOutput:
      return declareOutput(variable);
    case spv::StorageClassUniform:
    case spv::StorageClassUniformConstant:
      return {.kind = storage == spv::StorageClassUniform ? Pointer::Kind::Uniform : Pointer::Kind::Texture,
              .type = type,
              .binding = module_.decoration(variable.result, spv::DecorationBinding)};
    default:
      return allocate(type);
  }
}

std::uint32_t Memory::firstRowOf(const SpirvInstruction& variable) const {
  return 4 * module_.decoration(variable.result, spv::DecorationLocation);
}

Pointer Memory::declareInput(const SpirvInstruction& variable) {
  const SpirvId type = module_.pointee(variable.type);
  if (module_.findDecoration(variable.result, spv::DecorationBuiltIn) == spv::BuiltInFrontFacing) {
    return {.kind = Pointer::Kind::Input, .type = type, .offset = kFrontFacingRow};
  }
  const std::uint32_t row = firstRowOf(variable);
  if (instanceIsUniform_ && row >= 4 * kFirstInstanceLocation) {
    const bool isExtra = row >= 4 * kFirstExtraLocation;
    return {.kind = Pointer::Kind::Uniform,
            .type = type,
            .offset = 4 * (row - 4 * (isExtra ? kFirstExtraLocation : kFirstInstanceLocation)),
            .binding = isExtra ? kExtraBlock : kInstanceBlock};
  }
  return {.kind = Pointer::Kind::Input, .type = type, .offset = row};
}

Pointer Memory::declareOutput(const SpirvInstruction& variable) {
  Pointer pointer = allocate(module_.pointee(variable.type));
  // gl_PerVertex starts with gl_Position and gl_PointSize, as the rows do.
  const bool isPerVertex = module_.findDecoration(pointer.type, spv::DecorationBuiltIn, 0) == spv::BuiltInPosition;
  const std::uint32_t firstRow = isPerVertex ? kPositionRow : firstRowOf(variable);
  const std::uint32_t count = std::min(module_.scalarCount(pointer.type), kPointSizeRow + 1 - kPositionRow);
  for (std::uint32_t scalar = 0; scalar < count; ++scalar) {
    outputs_.push_back({firstRow + scalar, pointer.offset + scalar});
  }
  return pointer;
}

// In the std140 layout.
std::uint32_t Memory::byteOffset(SpirvId type, std::uint32_t part) const {
  switch (module_.global(type).op) {
    case spv::OpTypeStruct:
      return module_.decoration(type, spv::DecorationOffset, part);
    case spv::OpTypeArray:
      return part * module_.decoration(type, spv::DecorationArrayStride);
    case spv::OpTypeMatrix:
      return part * 16;
    default:
      return part * 4;
  }
}

Pointer Memory::part(Pointer whole, ValueId index) {
  const SpirvId type = whole.type;
  const bool isUniform = whole.kind == Pointer::Kind::Uniform;
  const auto count = static_cast<std::int32_t>(module_.partCount(type));
  const Value clamped = clamp({builder_, {index}}, 0, count - 1);
  if (const auto known = builder_.knownBits(clamped.scalars()[0])) {
    whole.offset += isUniform ? byteOffset(type, *known) : module_.scalarOffset(type, *known);
    whole.type = module_.partType(type, *known);
    return whole;
  }
  if (module_.global(type).op == spv::OpTypeStruct) failAsDamaged("the index of a member is not a constant");
  whole.type = module_.partType(type, 0);
  Value computed = isUniform ? clamped * static_cast<std::int32_t>(byteOffset(type, 1)) : clamped;
  if (whole.computed) {
    const Value outer(builder_, {*whole.computed});
    computed = (isUniform ? outer : outer * count) + computed;
  }
  whole.computed = computed.scalars()[0];
  if (isUniform) return whole;

  const std::vector<std::uint32_t> outer = whole.choices.empty() ? std::vector{0u} : std::exchange(whole.choices, {});
  for (const std::uint32_t start : outer) {
    for (std::int32_t element = 0; element < count; ++element) {
      whole.choices.push_back(start + element * module_.scalarCount(whole.type));
    }
  }
  return whole;
}

Scalars Memory::load(const Pointer& pointer) {
  if (pointer.kind == Pointer::Kind::Texture) return {builder_.constant(Type::Int, pointer.binding)};
  if (module_.scalarCount(pointer.type) == 0) failAsDamaged("void is loaded");
  const std::uint32_t parts = module_.partCount(pointer.type);
  if (parts == 0) return {loadScalar(pointer)};
  Scalars values;
  if (pointer.kind == Pointer::Kind::Slots && !pointer.computed) {
    values.resize(module_.scalarCount(pointer.type));
    for (std::size_t scalar = 0; scalar < values.size(); ++scalar)
      values[scalar] = builder_.read(pointer.offset + scalar);
    return values;
  }
  for (std::uint32_t index = 0; index < parts; ++index) {
    const Scalars inner = load(part(pointer, builder_.constant(Type::Int, index)));
    values.insert(values.end(), inner.begin(), inner.end());
  }
  return values;
}

ValueId Memory::loadScalar(const Pointer& pointer) {
  const Type type = module_.scalarTypes(pointer.type)[0];
  if (pointer.kind == Pointer::Kind::Uniform) {
    return builder_.emit({.op = Op::Uniform,
                          .type = type,
                          .operands = pointer.computed ? Scalars{*pointer.computed} : Scalars{},
                          .index = pointer.binding,
                          .detail = pointer.offset});
  }
  const auto read = [&](std::uint32_t offset) {
    if (pointer.kind == Pointer::Kind::Slots) return builder_.read(offset);
    return builder_.emit({.op = Op::Input, .type = type, .index = offset, .varying = true});
  };
  if (!pointer.computed) return read(pointer.offset);
  Scalars options;
  options.reserve(pointer.choices.size());
  for (const std::uint32_t choice : pointer.choices) options.push_back(read(pointer.offset + choice));
  return builder_.choose(*pointer.computed, std::move(options));
}

void Memory::store(const Pointer& pointer, const Scalars& values) {
  if (pointer.kind != Pointer::Kind::Slots) failAsDamaged("an input or a uniform is written");
  if (values.size() != module_.scalarCount(pointer.type)) failAsDamaged("a variable is given a value of another size");
  const auto storeIf = [&](ValueId isChosen, Builder::Slot slot) {
    for (const ValueId value : values) {
      builder_.write(slot,
                     pointer.computed ? builder_.apply(Op::Select, {isChosen, value, builder_.read(slot)}) : value);
      ++slot;
    }
  };
  if (!pointer.computed) storeIf(builder_.truth(true), pointer.offset);
  for (std::uint32_t choice = 0; choice < pointer.choices.size(); ++choice) {
    storeIf(builder_.apply(Op::Equal, {*pointer.computed, builder_.constant(Type::Int, choice)}),
            pointer.offset + pointer.choices[choice]);
  }
}

void Memory::writeOutputs(std::uint32_t firstRow) {
  for (const Output& output : outputs_) {
    if (output.row < firstRow) continue;
    builder_.emit({.op = Op::Output, .operands = {builder_.read(output.slot)}, .index = output.row});
  }
}

}  // namespace marsh::shader
