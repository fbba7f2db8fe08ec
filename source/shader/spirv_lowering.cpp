#include "shader/spirv_lowering.h"

#include <map>
#include <utility>

#include "core/fail.h"
#include "shader/rows.h"
#include "shader/spirv_memory.h"

namespace marsh::shader {
namespace {

/// What the ids of one function call stand for.
struct Frame {
  const SpirvFunction* function = nullptr;
  std::map<SpirvId, Scalars> values{};
  std::map<SpirvId, Pointer> pointers{};
  /// Each OpPhi is a variable, which the branches into its block set.
  std::map<SpirvId, Pointer> phis{};
  Pointer result{};
};

/// The blocks at which a run of code ends.
struct Ends {
  SpirvId merge = 0;
  SpirvId breakTarget = 0;
  SpirvId continueTarget = 0;
};

// `return`, `break` and `continue` set flags, and the code after a construct that may set them runs under a branch on
// `exited_`. That leaves only structured branches and loops for the builder.
class Lowering {
 public:
  Lowering(const SpirvModule& module, Slice slice)
      : module_(module), slice_(slice), memory_(module, builder_, slice == Slice::Position) {}

  Program run() {
    for (const SpirvInstruction& global : module_.globals()) {
      if (global.type != 0) execute(global, globals_);
    }
    call(module_.entryPoint(), {}, globals_);
    memory_.writeOutputs(slice_ == Slice::Position ? kPositionRow : 0);
    if (module_.isFragmentStage()) {
      builder_.emit({.op = Op::Output, .operands = {builder_.read(discarded_)}, .index = kDiscardRow});
    }
    return builder_.finish();
  }

 private:
  Scalars call(SpirvId callee, std::span<const SpirvId> arguments, const Frame& caller) {
    const Builder::Slot firstLocal = builder_.slotCount();
    Frame frame = globals_;
    frame.function = &module_.function(callee);
    for (std::size_t index = 0; index < arguments.size(); ++index) {
      const SpirvId parameter = frame.function->parameters[index];
      if (caller.pointers.contains(arguments[index])) {
        frame.pointers[parameter] = caller.pointers.at(arguments[index]);
      } else {
        frame.values[parameter] = caller.values.at(arguments[index]);
        types_[parameter] = types_.at(arguments[index]);
      }
    }
    frame.result = memory_.allocate(frame.function->returnType);
    for (const auto& block : frame.function->blocks) {
      for (const SpirvInstruction& instruction : block.second) {
        if (instruction.op == spv::OpPhi) frame.phis[instruction.result] = memory_.allocate(instruction.type);
      }
    }
    runFrom(frame.function->entry, {}, frame);

    const bool returnsValue = module_.global(frame.function->returnType).op != spv::OpTypeVoid;
    Scalars result = returnsValue ? memory_.load(frame.result) : Scalars{};
    builder_.dropSlotsFrom(firstLocal);
    set({returned_, broke_, exited_}, false);
    return result;
  }

  void set(std::initializer_list<Builder::Slot> flags, bool value) {
    for (const Builder::Slot flag : flags) builder_.write(flag, builder_.truth(value));
  }

  void unless(Builder::Slot flag, const Builder::Code& code) {
    builder_.branch(builder_.apply(Op::Not, {builder_.read(flag)}), code, [] {});
  }

  void jump(SpirvId from, SpirvId target, const Ends& ends, Frame& frame) {
    for (const SpirvInstruction& phi : frame.function->blocks.at(target)) {
      for (std::size_t pair = 0; phi.op == spv::OpPhi && pair < phi.operands.size(); pair += 2) {
        if (phi.operands[pair + 1] == from)
          memory_.store(frame.phis.at(phi.result), frame.values.at(phi.operands[pair]));
      }
    }
    if (target == ends.merge) return;
    if (target == ends.breakTarget) {
      set({broke_, exited_}, true);
    } else if (target == ends.continueTarget) {
      set({exited_}, true);
    } else {
      runFrom(target, ends, frame);
    }
  }

  void runFrom(SpirvId label, const Ends& ends, Frame& frame) {
    const std::vector<SpirvInstruction>& block = frame.function->blocks.at(label);
    const SpirvInstruction& construct = block[block.size() > 1 ? block.size() - 2 : 0];
    if (construct.op == spv::OpLoopMerge) {
      runLoop(label, construct.operands[0], construct.operands[1], frame);
    } else if (construct.op == spv::OpSelectionMerge) {
      runBlock(label, {construct.operands[0], ends.breakTarget, ends.continueTarget}, frame);
    } else {
      runBlock(label, ends, frame);
      return;
    }
    unless(exited_, [&] {
      set({returned_, broke_, exited_}, false);
      runFrom(construct.operands[0], ends, frame);
    });
  }

  void runLoop(SpirvId header, SpirvId merge, SpirvId continueTarget, Frame& frame) {
    builder_.loop(broke_, [&] {
      set({returned_, exited_}, false);
      runBlock(header, {continueTarget, merge, continueTarget}, frame);
      unless(broke_, [&] {
        set({returned_, broke_, exited_}, false);
        runFrom(continueTarget, {header, merge, 0}, frame);
      });
    });
    builder_.write(broke_, builder_.read(returned_));
    builder_.write(exited_, builder_.read(returned_));
  }

  void runBlock(SpirvId label, const Ends& ends, Frame& frame) {
    for (const SpirvInstruction& instruction : frame.function->blocks.at(label)) {
      const std::vector<std::uint32_t>& operands = instruction.operands;
      switch (instruction.op) {
        case spv::OpLoopMerge:
        case spv::OpSelectionMerge:
        case spv::OpUnreachable:
          break;
        case spv::OpBranch:
          jump(label, operands[0], ends, frame);
          break;
        case spv::OpBranchConditional:
          builder_.branch(
              frame.values.at(operands[0])[0], [&] { jump(label, operands[1], ends, frame); },
              [&] { jump(label, operands[2], ends, frame); });
          break;
        case spv::OpKill:
          builder_.emit({.op = Op::MayDiscard});
          set({discarded_, returned_, broke_, exited_}, true);
          break;
        case spv::OpReturnValue:
          memory_.store(frame.result, frame.values.at(operands[0]));
          [[fallthrough]];
        case spv::OpReturn:
          set({returned_, broke_, exited_}, true);
          break;
        case spv::OpSwitch:
          fail("switch statements are not supported");
        default:
          execute(instruction, frame);
      }
    }
  }

  void execute(const SpirvInstruction& instruction, Frame& frame) {
    const std::span<const std::uint32_t> operands = instruction.operands;
    if (instruction.op == spv::OpVariable) {
      const Pointer pointer = frame.pointers[instruction.result] = memory_.declare(instruction);
      if (operands.size() > 1) memory_.store(pointer, frame.values.at(operands[1]));
    } else if (instruction.op == spv::OpAccessChain) {
      Pointer pointer = frame.pointers.at(operands[0]);
      for (const SpirvId index : operands.subspan(1)) pointer = memory_.part(pointer, frame.values.at(index)[0]);
      frame.pointers[instruction.result] = pointer;
    } else if (instruction.op == spv::OpStore) {
      memory_.store(frame.pointers.at(operands[0]), frame.values.at(operands[1]));
    } else {
      frame.values[instruction.result] = evaluate(instruction, frame);
      types_[instruction.result] = instruction.type;
    }
  }

  static std::vector<Scalars> valuesOf(std::span<const SpirvId> ids, const Frame& frame) {
    std::vector<Scalars> values;
    for (const SpirvId id : ids) values.push_back(frame.values.at(id));
    return values;
  }

  Scalars evaluate(const SpirvInstruction& instruction, const Frame& frame) {
    const std::span<const std::uint32_t> operands = instruction.operands;
    switch (instruction.op) {
      case spv::OpConstant:
        return {builder_.constant(module_.scalarTypes(instruction.type)[0], operands[0])};
      case spv::OpConstantTrue:
      case spv::OpConstantFalse:
        return {builder_.truth(instruction.op == spv::OpConstantTrue)};
      case spv::OpSpecConstantTrue:
      case spv::OpSpecConstantFalse:
        return {builder_.emit({.op = Op::Feature,
                               .type = Type::Bool,
                               .index = module_.decoration(instruction.result, spv::DecorationSpecId)})};
      case spv::OpUndef:
        return memory_.load(memory_.allocate(instruction.type));
      case spv::OpLoad:
        return memory_.load(frame.pointers.at(operands[0]));
      case spv::OpPhi:
        return memory_.load(frame.phis.at(instruction.result));
      case spv::OpFunctionCall:
        return call(operands[0], operands.subspan(1), frame);
      case spv::OpCompositeExtract:
        return extract(instruction, frame);
      case spv::OpVectorShuffle: {
        const Scalars both = lowerArithmetic(builder_, spv::OpCompositeConstruct, valuesOf(operands.first(2), frame));
        Scalars result;
        for (const std::uint32_t component : operands.subspan(2)) result.push_back(both.at(component));
        return result;
      }
      case spv::OpImageSampleImplicitLod:
      case spv::OpImageSampleExplicitLod:
        return sample(instruction, frame);
      case spv::OpImageSampleDrefExplicitLod: {
        const Scalars& place = frame.values.at(operands[1]);
        return {readTexel(Op::Compare, frame.values.at(operands[0]), {place[0], place[1], place[2]})[0]};
      }
      case spv::OpImageFetch:
        return readTexel(Op::Fetch, frame.values.at(operands[0]), frame.values.at(operands[1]));
      case spv::OpExtInst:
        return lowerLibraryCall(builder_, operands[1], valuesOf(operands.subspan(2), frame));
      case spv::OpSpecConstantOp:
        return lowerArithmetic(builder_, operands[0], valuesOf(operands.subspan(1), frame));
      default:
        return lowerArithmetic(builder_, instruction.op, valuesOf(operands, frame));
    }
  }

  Scalars extract(const SpirvInstruction& instruction, const Frame& frame) {
    const SpirvId composite = instruction.operands[0];
    auto first = frame.values.at(composite).begin();
    SpirvId type = types_.at(composite);
    for (const std::uint32_t part : std::span(instruction.operands).subspan(1)) {
      first += module_.scalarOffset(type, part);
      type = module_.partType(type, part);
    }
    return {first, first + std::ssize(module_.scalarTypes(type))};
  }

  Scalars sample(const SpirvInstruction& instruction, const Frame& frame) {
    const std::vector<std::uint32_t>& operands = instruction.operands;
    Scalars arguments = frame.values.at(operands[1]);
    const bool hasLevel = operands.size() == 4 && operands[2] == spv::ImageOperandsLodMask;
    if (arguments.size() != 2 || (operands.size() > 2 && !hasLevel)) {
      fail("only texture() and textureLod() on a sampler2D are supported");
    }
    if (hasLevel) arguments.push_back(frame.values.at(operands[3])[0]);
    return readTexel(hasLevel ? Op::SampleLod : Op::Sample, frame.values.at(operands[0]), arguments);
  }

  Scalars readTexel(Op op, const Scalars& texture, const Scalars& arguments) {
    const auto slot = builder_.knownBits(texture[0]);
    if (!slot) fail("a texture must be named, not chosen");
    const ValueId texel = builder_.emit({.op = op, .operands = arguments, .index = *slot, .varying = op != Op::Fetch});
    Scalars channels;
    for (std::uint32_t channel = 0; channel < 4; ++channel) {
      channels.push_back(
          builder_.emit({.op = Op::Channel, .type = Type::Float, .operands = {texel}, .index = channel}));
    }
    return channels;
  }

  const SpirvModule& module_;
  Slice slice_;
  Builder builder_;
  Memory memory_;
  Frame globals_;
  std::map<SpirvId, SpirvId> types_;
  Builder::Slot exited_ = builder_.addSlot(Type::Bool);
  Builder::Slot broke_ = builder_.addSlot(Type::Bool);
  Builder::Slot returned_ = builder_.addSlot(Type::Bool);
  Builder::Slot discarded_ = builder_.addSlot(Type::Bool);
};

}  // namespace

Program lowerSpirv(const SpirvModule& module, Slice slice) {
  Program program = Lowering(module, slice).run();
  // First too, so that dead samples ask for no neighbours.
  removeDeadCode(program);
  resolveDerivatives(program);
  removeDeadCode(program);
  return program;
}

}  // namespace marsh::shader
