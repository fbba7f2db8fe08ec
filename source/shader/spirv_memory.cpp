#include "shader/spirv_memory.h"

#include "core/fail.h"
#include "shader/rows.h"

namespace marsh::shader {

Pointer Memory::allocate(SpirvId type) {
  const Pointer pointer{.type = type, .offset = static_cast<std::uint32_t>(builder_.slotCount())};
  for (const Type scalar : module_.scalarTypes(type)) builder_.addSlot(scalar);
  return pointer;
}

Pointer Memory::declare(const SpirvInstruction& variable) {
  const SpirvId type = module_.pointee(variable.type);
  const std::uint32_t storage = variable.operands[0];
  switch (storage) {
    case spv::StorageClassFunction:
    case spv::StorageClassPrivate:
      return allocate(type);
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
      fail("the storage class of '{}' is not supported", module_.nameOf(variable.result));
  }
}

std::uint32_t Memory::firstRowOf(const SpirvInstruction& variable, std::uint32_t locationCount) const {
  const std::uint32_t location = module_.decoration(variable.result, spv::DecorationLocation);
  if (location >= locationCount || module_.scalarTypes(module_.pointee(variable.type)).size() > 4 ||
      module_.findDecoration(variable.result, spv::DecorationFlat)) {
    fail("'{}' must be a smooth float or vector, at a location below {}", module_.nameOf(variable.result),
         locationCount);
  }
  return 4 * location;
}

Pointer Memory::declareInput(const SpirvInstruction& variable) {
  const SpirvId type = module_.pointee(variable.type);
  if (module_.findDecoration(variable.result, spv::DecorationBuiltIn) == spv::BuiltInFrontFacing) {
    return {.kind = Pointer::Kind::Input, .type = type, .offset = kFrontFacingRow};
  }
  const std::uint32_t row = firstRowOf(variable, module_.isFragmentStage() ? kVaryingLocations : kInputLocations);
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
  const Pointer pointer = allocate(module_.pointee(variable.type));
  // gl_PerVertex starts with gl_Position and gl_PointSize, as the rows do.
  const bool isPerVertex = module_.findDecoration(pointer.type, spv::DecorationBuiltIn, 0) == spv::BuiltInPosition;
  const std::uint32_t firstRow = isPerVertex ? kPositionRow : firstRowOf(variable, kVaryingLocations);
  const std::size_t count = isPerVertex ? kPointSizeRow + 1 - kPositionRow : builder_.slotCount() - pointer.offset;
  for (std::uint32_t scalar = 0; scalar < count; ++scalar) {
    outputs_.push_back({firstRow + scalar, pointer.offset + scalar});
  }
  return pointer;
}

// In the std140 layout.
std::uint32_t Memory::byteOffset(SpirvId type, std::uint32_t part) const {
  switch (module_.global(type).op) {
    case spv::OpTypeStruct:
      if (module_.findDecoration(type, spv::DecorationRowMajor, part)) fail("row-major matrices are not supported");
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
  if (const auto known = builder_.knownBits(index)) {
    if (*known >= module_.partCount(type)) fail("index {} is out of range", static_cast<std::int32_t>(*known));
    whole.offset += isUniform ? byteOffset(type, *known) : module_.scalarOffset(type, *known);
    whole.type = module_.partType(type, *known);
    return whole;
  }
  if (!isUniform) fail("only uniforms can have an index that is not a constant");
  const auto integer = [this](std::uint32_t value) { return builder_.constant(Type::Int, value); };
  // Lanes that are off the path may hold any index.
  index = builder_.apply(Op::Min, {builder_.apply(Op::Max, {index, integer(0)}), integer(module_.partCount(type) - 1)});
  const ValueId bytes = builder_.apply(Op::Multiply, {index, integer(byteOffset(type, 1))});
  whole.computedOffset = whole.computedOffset ? builder_.apply(Op::Add, {*whole.computedOffset, bytes}) : bytes;
  whole.type = module_.partType(type, 0);
  return whole;
}

Scalars Memory::load(const Pointer& pointer) {
  Scalars values;
  for (std::uint32_t index = 0; index < module_.partCount(pointer.type); ++index) {
    const Scalars inner = load(part(pointer, builder_.constant(Type::Int, index)));
    values.insert(values.end(), inner.begin(), inner.end());
  }
  if (!values.empty()) return values;

  if (pointer.kind == Pointer::Kind::Texture) return {builder_.constant(Type::Int, pointer.binding)};
  if (pointer.kind == Pointer::Kind::Slots) return {builder_.read(pointer.offset)};
  const Type type = module_.scalarTypes(pointer.type).at(0);
  if (pointer.kind == Pointer::Kind::Input) {
    return {builder_.emit({.op = Op::Input, .type = type, .index = pointer.offset, .varying = true})};
  }
  return {builder_.emit({.op = Op::Uniform,
                         .type = type,
                         .operands = pointer.computedOffset ? Scalars{*pointer.computedOffset} : Scalars{},
                         .index = pointer.binding,
                         .detail = pointer.offset})};
}

void Memory::store(const Pointer& pointer, const Scalars& values) {
  for (std::size_t scalar = 0; scalar < values.size(); ++scalar)
    builder_.write(pointer.offset + scalar, values[scalar]);
}

void Memory::writeOutputs(std::uint32_t firstRow) {
  for (const Output& output : outputs_) {
    if (output.row < firstRow) continue;
    builder_.emit({.op = Op::Output, .operands = {builder_.read(output.slot)}, .index = output.row});
  }
}

}  // namespace marsh::shader
