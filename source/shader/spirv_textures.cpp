#include "shader/spirv_textures.h"

#include "core/fail.h"
#include "shader/checks.h"
#include "shader/limits.h"

namespace marsh::shader {
namespace {

void checkSlot(Op op, std::uint32_t slot) {
  const bool fits = op == Op::Fetch ? slot >= kTextureBindings && slot < kTextureBindings + kDataBindings
                                    : slot < kTextureBindings && (slot == kDepthTextureBinding) == (op == Op::Compare);
  if (!fits) failAsDamaged("a texture is read as one of another kind");
}

Value readTexel(Op op, std::uint32_t slot, const Value& arguments) {
  checkSlot(op, slot);
  Builder& builder = arguments.builder();
  const ValueId texel =
      builder.emit({.op = op, .operands = arguments.scalars(), .index = slot, .varying = op != Op::Fetch});
  Scalars channels;
  for (std::uint32_t channel = 0; channel < 4; ++channel) {
    channels.push_back(builder.emit({.op = Op::Channel, .type = Type::Float, .operands = {texel}, .index = channel}));
  }
  return {builder, channels};
}

Value sizeOf(std::uint32_t slot, const Value& level) {
  checkSlot(Op::TextureSide, slot);
  Scalars sides;
  for (std::uint32_t axis = 0; axis < 2; ++axis) {
    sides.push_back(level.builder().emit({.op = Op::TextureSide, .type = Type::Int, .index = slot, .detail = axis}));
  }
  return max(Value(level.builder(), sides) >> level, 1);
}

}  // namespace

Value lowerTextureRead(spv::Op op, std::span<const Value> operands) {
  const auto operand = [&](std::size_t index) -> const Value& {
    if (index >= operands.size()) failAsDamaged("a texture is read with too few operands");
    return operands[index];
  };
  const auto slot = operand(0).builder().knownBits(operand(0).scalars()[0]);
  if (!slot) fail("a texture must be named, not chosen");
  const Value& place = operand(1);
  switch (op) {
    case spv::OpImageSampleImplicitLod:
      return readTexel(Op::Sample, *slot, place);
    case spv::OpImageSampleExplicitLod:
      if (operands.size() == 3) return readTexel(Op::SampleLod, *slot, Value::join({place, operand(2)}));
      return readTexel(Op::SampleGrad, *slot, Value::join({place, 0.0, 0.0, operand(2), operand(3)}));
    case spv::OpImageFetch: {
      if (place.size() == 1) return readTexel(Op::Fetch, *slot, place);
      const Value center = (toFloat(place) + 0.5) / toFloat(sizeOf(*slot, operand(2)));
      return readTexel(Op::SampleTexel, *slot, Value::join({center, toFloat(operand(2))}));
    }
    case spv::OpImageQuerySizeLod:
      return sizeOf(*slot, operand(1));
    default:
      return readTexel(Op::Compare, *slot, Value::join({place[0], place[1], operand(2)}))[0];
  }
}

}  // namespace marsh::shader
