#include "shader/spirv_lowering.h"

#include <map>
#include <utility>

#include "core/fail.h"
#include "shader/limits.h"
#include "shader/rows.h"
#include "shader/spirv_expressions.h"
#include "shader/spirv_subset.h"

namespace marsh::shader {
namespace {

/// Reading so many operands takes about as long as adding an instruction.
constexpr std::size_t kOperandsPerStep = 8;

/// The blocks at which a run of code ends.
struct Ends {
  SpirvId merge = 0;
  SpirvId breakTarget = 0;
  SpirvId continueTarget = 0;
  /// Where `break` leads inside a switch.
  SpirvId switchEnd = 0;
};

// `return`, `break` and `continue` set flags, and the code after a construct that may set them runs under a branch on
// `exited_`. That leaves only structured branches and loops for the builder.
class Lowering {
 public:
  Lowering(const SpirvModule& module, Slice slice, std::optional<std::uint64_t> features)
      : module_(module),
        slice_(slice),
        memory_(module, builder_, slice == Slice::Position),
        expressions_(module, builder_, memory_, features) {}

  Program run() {
    try {
      call(module_.entryPoint(), {}, {});
    } catch (const Error& error) {
      fail("{}{}", current_ != nullptr ? module_.placeOf(*current_) : "", error.what());
    }
    memory_.writeOutputs(slice_ == Slice::Position ? kPositionRow : 0);
    if (module_.isFragmentStage()) {
      builder_.emit({.op = Op::Output, .operands = {builder_.read(discarded_)}, .index = kDiscardRow});
    }
    return builder_.finish();
  }

 private:
  void nest(const Builder::Code& code) {
    if (++depth_ > kMaxNesting) fail("branches, loops and calls are nested more than {} deep", kMaxNesting);
    code();
    --depth_;
  }

  void begin(const SpirvInstruction& instruction) {
    current_ = &instruction;
    builder_.spend(1 + instruction.operands.size() / kOperandsPerStep);
  }

  Scalars call(SpirvId callee, Words arguments, const Frame& caller) {
    const Builder::Slot firstLocal = builder_.slotCount();
    Frame frame{.function = &module_.function(callee)};
    if (arguments.size() != frame.function->parameters.size())
      failAsDamaged("a call has the wrong number of arguments");
    for (std::size_t index = 0; index < arguments.size(); ++index) {
      const SpirvId parameter = frame.function->parameters[index];
      if (module_.global(module_.typeOf(parameter)).op == spv::OpTypePointer) {
        frame.pointers[parameter] = expressions_.pointerOf(arguments[index], caller);
      } else {
        expressions_.define(parameter, expressions_.valueOf(arguments[index], caller), frame);
      }
    }
    frame.result = memory_.allocate(frame.function->returnType);
    for (const SpirvId phi : frame.function->phis) frame.pointers[phi] = memory_.allocate(module_.typeOf(phi));
    for (const SpirvInstruction& variable : frame.function->variables) {
      begin(variable);
      expressions_.execute(variable, frame);
    }
    runFrom(frame.function->entry, {}, frame);

    const bool returnsValue = module_.global(frame.function->returnType).op != spv::OpTypeVoid;
    Scalars result = returnsValue ? memory_.load(frame.result) : Scalars{};
    builder_.dropSlotsFrom(firstLocal);
    clearFlags();
    return result;
  }

  void set(std::initializer_list<Builder::Slot> flags, bool value) {
    for (const Builder::Slot flag : flags) builder_.write(flag, builder_.truth(value));
  }

  void clearFlags() { set({returned_, broke_, leftSwitch_, exited_}, false); }

  Value read(Builder::Slot flag) { return {builder_, {builder_.read(flag)}}; }
  void write(Builder::Slot flag, const Value& value) { builder_.write(flag, value.scalars()[0]); }

  /// `code` starts with all flags clear.
  void when(const Value& condition, const Builder::Code& code) {
    const auto clearAndRun = [&] {
      clearFlags();
      code();
    };
    builder_.branch(condition.scalars()[0], clearAndRun, [] {});
  }

  /// Returns whether the run goes on at `target`.
  bool jump(SpirvId from, SpirvId target, const Ends& ends, Frame& frame) {
    for (const SpirvInstruction& phi : frame.function->block(target)) {
      if (phi.op != spv::OpPhi) break;
      builder_.spend(1 + phi.operands.size() / kOperandsPerStep);
      for (std::size_t pair = 0; pair < phi.operands.size(); pair += 2) {
        if (phi.operands[pair + 1] != from) continue;
        memory_.store(frame.pointers.at(phi.result), expressions_.valueOf(phi.operands[pair], frame));
      }
    }
    if (target == ends.merge) return false;
    if (target == ends.switchEnd) {
      set({leftSwitch_, exited_}, true);
    } else if (target == ends.breakTarget) {
      set({broke_, exited_}, true);
    } else if (target == ends.continueTarget) {
      set({exited_}, true);
    } else {
      return true;
    }
    return false;
  }

  void runFrom(SpirvId label, const Ends& ends, Frame& frame) {
    while (label != 0) {
      const std::vector<SpirvInstruction>& block = frame.function->block(label);
      const SpirvInstruction& construct = block[block.size() > 1 ? block.size() - 2 : 0];
      if (construct.op != spv::OpLoopMerge && construct.op != spv::OpSelectionMerge) {
        label = runBlock(label, ends, frame);
        continue;
      }
      Ends inner = ends;
      inner.merge = construct.operands[0];
      if (construct.op == spv::OpLoopMerge) {
        nest([&] { runLoop(label, inner.merge, construct.operands[1], frame); });
      } else {
        runBlock(label, inner, frame);
      }
      label = inner.merge;
      if (builder_.read(exited_) != builder_.truth(false)) {
        nest([&] { when(~read(exited_), [&] { runFrom(label, ends, frame); }); });
        return;
      }
      clearFlags();
    }
  }

  void runLoop(SpirvId header, SpirvId merge, SpirvId continueTarget, Frame& frame) {
    std::vector<SpirvId> path = calls_;
    path.push_back(header);
    builder_.loop(broke_, loops_[path], [&] {
      clearFlags();
      const ValueId discardedBefore = builder_.read(discarded_);
      const Ends ends{continueTarget, merge, continueTarget};
      runFrom(runBlock(header, ends, frame), ends, frame);
      // A function that discards comes back, but the loop must still end.
      if (builder_.read(discarded_) != discardedBefore) write(broke_, read(broke_) | read(discarded_));
      when(~read(broke_), [&] { runFrom(continueTarget, {header, merge}, frame); });
    });
    write(broke_, read(returned_));
    write(exited_, read(returned_));
  }

  void runSwitch(SpirvId header, Words operands, const Ends& ends, Frame& frame) {
    const Value selector(builder_, expressions_.valueOf(operands[0], frame));
    const Value never(builder_, {builder_.truth(false)});
    // glslang numbers the labels in the order of the source, which is the order in which cases fall through.
    std::map<SpirvId, Value> cases;
    const auto addCase = [&](SpirvId label, const Value& matches) {
      Value& condition = cases.try_emplace(label, never).first->second;
      condition = condition | matches;
    };
    Value isListed = never;
    for (std::size_t pair = 2; pair < operands.size(); pair += 2) {
      const Value matches = equal(selector, static_cast<std::int32_t>(operands[pair]));
      addCase(operands[pair + 1], matches);
      isListed = isListed | matches;
    }
    addCase(operands[1], ~isListed);
    cases.erase(ends.merge);

    const Builder::Slot fallsThrough = builder_.addSlot(Type::Bool);
    for (auto entry = cases.begin(); entry != cases.end(); ++entry) {
      const SpirvId next = std::next(entry) == cases.end() ? 0 : std::next(entry)->first;
      const Ends inner{next, ends.breakTarget, ends.continueTarget, ends.merge};
      when(entry->second | read(fallsThrough), [&] {
        if (jump(header, entry->first, inner, frame)) nest([&] { runFrom(entry->first, inner, frame); });
        write(fallsThrough, ~read(exited_));
        write(exited_, read(exited_) & ~read(leftSwitch_));
        set({leftSwitch_}, false);
      });
    }
    builder_.dropSlotsFrom(fallsThrough);
  }

  /// Returns the block at which the run goes on, or 0.
  SpirvId runBlock(SpirvId label, const Ends& ends, Frame& frame) {
    for (const SpirvInstruction& instruction : frame.function->block(label)) {
      begin(instruction);
      const Words operands = instruction.operands;
      const auto follow = [&](SpirvId target) {
        if (jump(label, target, ends, frame)) nest([&] { runFrom(target, ends, frame); });
      };
      switch (instruction.op) {
        case spv::OpLoopMerge:
        case spv::OpSelectionMerge:
        case spv::OpUnreachable:
          break;
        case spv::OpBranch:
          return jump(label, operands[0], ends, frame) ? operands[0] : 0;
        case spv::OpBranchConditional:
          builder_.branch(
              expressions_.valueOf(operands[0], frame)[0], [&] { follow(operands[1]); }, [&] { follow(operands[2]); });
          break;
        case spv::OpSwitch:
          runSwitch(label, operands, ends, frame);
          break;
        case spv::OpKill:
        case spv::OpTerminateInvocation:
          builder_.emit({.op = Op::MayDiscard});
          set({discarded_, returned_, broke_, exited_}, true);
          break;
        case spv::OpReturnValue:
          memory_.store(frame.result, expressions_.valueOf(operands[0], frame));
          [[fallthrough]];
        case spv::OpReturn:
          set({returned_, broke_, exited_}, true);
          break;
        case spv::OpFunctionCall:
          calls_.push_back(instruction.result);
          nest([&] { expressions_.define(instruction.result, call(operands[0], operands.after(1), frame), frame); });
          calls_.pop_back();
          break;
        default:
          expressions_.execute(instruction, frame);
      }
    }
    return 0;
  }

  const SpirvModule& module_;
  Slice slice_;
  Builder builder_;
  Memory memory_;
  Expressions expressions_;
  Builder::Slot exited_ = builder_.addSlot(Type::Bool);
  Builder::Slot broke_ = builder_.addSlot(Type::Bool);
  Builder::Slot leftSwitch_ = builder_.addSlot(Type::Bool);
  Builder::Slot returned_ = builder_.addSlot(Type::Bool);
  Builder::Slot discarded_ = builder_.addSlot(Type::Bool);
  /// The calls that are being inlined.
  std::vector<SpirvId> calls_;
  /// By the calls that lead to the loop, and its header.
  std::map<std::vector<SpirvId>, Builder::Carried> loops_;
  const SpirvInstruction* current_ = nullptr;
  int depth_ = 0;
};

}  // namespace

Program lowerSpirv(const SpirvModule& module, Slice slice, std::optional<std::uint64_t> features) {
  checkSubset(module);
  Program program = Lowering(module, slice, features).run();
  // First too, so that dead samples ask for no neighbours.
  removeDeadCode(program);
  if (const std::size_t count = countInstructions(program); count > kMaxInstructions) {
    fail("the shader is too large: with its calls inlined it has {} operations, and the limit is {}", count,
         kMaxInstructions);
  }
  checkScopes(program);
  resolveDerivatives(program);
  removeDeadCode(program);
  return program;
}

}  // namespace marsh::shader
