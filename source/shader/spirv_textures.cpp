#include "shader/spirv_textures.h"

#include "core/fail.h"

namespace marsh::shader {
namespace {

Value readTexel(Op op, std::uint32_t slot, const Value& arguments) {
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
  Scalars sides;
  for (std::uint32_t axis = 0; axis < 2; ++axis) {
    sides.push_back(level.builder().emit({.op = Op::TextureSide, .type = Type::Int, .index = slot, .detail = axis}));
  }
  return max(Value(level.builder(), sides) >> level, 1);
}

}  // namespace

Value lowerTextureRead(spv::Op op, std::span<const Value> operands) {
  const auto slot = operands[0].builder().knownBits(operands[0].scalars().at(0));
  if (!slot) fail("a texture must be named, not chosen");
  const Value& place = operands[1];
  switch (op) {
    case spv::OpImageSampleImplicitLod:
      return readTexel(Op::Sample, *slot, place);
    case spv::OpImageSampleExplicitLod:
      if (operands.size() == 3) return readTexel(Op::SampleLod, *slot, Value::join({place, operands[2]}));
      return readTexel(Op::SampleGrad, *slot, Value::join({place, 0.0, 0.0, operands[2], operands[3]}));
    case spv::OpImageFetch: {
      if (place.size() == 1) return readTexel(Op::Fetch, *slot, place);
      const Value center = (toFloat(place) + 0.5) / toFloat(sizeOf(*slot, operands[2]));
      return readTexel(Op::SampleTexel, *slot, Value::join({center, toFloat(operands[2])}));
    }
    case spv::OpImageQuerySizeLod:
      return sizeOf(*slot, operands[1]);
    default:
      return readTexel(Op::Compare, *slot, Value::join({place[0], place[1], operands[2]}))[0];
  }
}

}  // namespace marsh::shader
