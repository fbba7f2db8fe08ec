#include "shader/kernel_emitter.h"

#include <fmt/format.h>

#include <algorithm>
#include <map>
#include <set>
#include <utility>

// Each straight run of varying arithmetic becomes one short loop over the batch. Branches, loops and texture reads
// stand between those and happen once for the batch. A varying value that leaves its loop lives in a row, called rN;
// all others are vectors, called vN. Rows are pointers, so merging paths copies nothing.
namespace marsh::shader {
namespace {

std::string_view functionOf(Op op) {
  static const std::map<Op, std::string_view> kNames = {
      {Op::Add, "hn::Add"},
      {Op::Subtract, "hn::Sub"},
      {Op::Multiply, "hn::Mul"},
      {Op::Divide, "hn::Div"},
      {Op::Negate, "hn::Neg"},
      {Op::Abs, "hn::Abs"},
      {Op::Min, "hn::Min"},
      {Op::Max, "hn::Max"},
      {Op::Floor, "roundDown"},
      {Op::Sqrt, "hn::Sqrt"},
      {Op::ToFloat, "toFloats"},
      {Op::ToInt, "toInts"},
      {Op::Less, "less"},
      {Op::LessEqual, "lessEqual"},
      {Op::Equal, "equal"},
      {Op::And, "hn::And"},
      {Op::Or, "hn::Or"},
      {Op::Xor, "hn::Xor"},
      {Op::Not, "hn::Not"},
      {Op::ShiftLeft, "shiftLeft"},
      {Op::ShiftRight, "shiftRight"},
      {Op::Select, "select"},
      {Op::FloatFromBits, "asFloats"},
      {Op::BitsOfFloat, "asInts"},
      {Op::Sample, "sampleTexture"},
      {Op::SampleLod, "sampleLevel"},
      {Op::Compare, "compareDepths"},
      {Op::SampleGrad, "sampleTexture"},
      {Op::SampleTexel, "sampleTexel"},
      {Op::DivideUnsigned, "divideUnsigned"},
      {Op::ShiftRightUnsigned, "shiftRightUnsigned"},
  };
  return kNames.at(op);
}

std::string_view typeName(Type type) {
  if (type == Type::Float) return "Floats";
  return type == Type::Int ? "Ints" : "Mask";
}

class Emitter {
 public:
  /// The probe is the kernel's uniform part alone, and reports what the kernel would read.
  enum class Part : std::uint8_t { Kernel, Probe };

  Emitter(const Program& program, Part part) : program_(program), part_(part), uses_(countUses(program)) {
    emitBlock(program.main);
  }

  [[nodiscard]] const std::string& text() const { return text_; }
  [[nodiscard]] int scratchRows() const { return scratchRows_; }

 private:
  [[nodiscard]] const Instruction& at(ValueId id) const { return program_.values[id]; }

  template <class... Arguments>
  void line(fmt::format_string<Arguments...> format, Arguments&&... arguments) {
    text_ += fmt::format(format, std::forward<Arguments>(arguments)...) + '\n';
  }

  std::string newRows(int count = 1) {
    return fmt::format("scratch + {} * kRowStride", std::exchange(scratchRows_, scratchRows_ + count));
  }

  /// Loads are written out at each use: they cost nothing there, and would cost a register each otherwise.
  [[nodiscard]] bool isInline(ValueId id) const {
    return at(id).op == Op::Constant || at(id).op == Op::Feature || (at(id).op == Op::Uniform && !at(id).varying);
  }

  [[nodiscard]] std::string vector(ValueId id) const { return isInline(id) ? expression(id) : fmt::format("v{}", id); }

  [[nodiscard]] std::string expression(ValueId id) const {
    const Instruction& value = at(id);
    const std::string_view type = typeName(value.type);
    if (value.op == Op::Constant) return fmt::format("fromBits<{}>({:#x}u)", type, value.index);
    if (value.op == Op::Feature) return fmt::format("fromBits<Mask>({})", condition(id));
    if (value.op == Op::Uniform) {
      const std::string block = value.index == kTableBlock ? "table" : fmt::format("uniforms[{}]", value.index);
      const std::string address = fmt::format("{} + {}", block, value.detail);
      if (value.operands.empty()) return fmt::format("loadUniform<{}>({})", type, address);
      const std::string offset = vector(value.operands[0]);
      if (value.varying) return fmt::format("gatherUniform<{}>({}, {})", type, address, offset);
      return fmt::format("loadUniform<{}>({} + hn::GetLane({}))", type, address, offset);
    }
    if (value.op == Op::Fetch) {
      return fmt::format("{}(state.dataAt({}), {})", value.varying ? "fetchEach" : "fetchOne", value.index,
                         vector(value.operands[0]));
    }
    if (value.op == Op::TextureSide) {
      return fmt::format("splat(sideOf(state.textures[{}], {}))", value.index, value.detail);
    }
    if (value.op == Op::Channel) return fmt::format("{}.{}", vector(value.operands[0]), "xyzw"[value.index]);
    std::vector<std::string> operands;
    operands.reserve(value.operands.size());
    for (const ValueId operand : value.operands) operands.push_back(vector(operand));
    return fmt::format("{}({})", functionOf(value.op), fmt::join(operands, ", "));
  }

  /// A C++ bool: whether `id` is true in any lane.
  [[nodiscard]] std::string condition(ValueId id) const {
    const Instruction& value = at(id);
    if (value.varying) return part_ == Part::Kernel ? fmt::format("anyInRow(r{}, count)", id) : "false";
    if (value.op == Op::Feature) return fmt::format("((features >> {} & 1) != 0)", value.index);
    if (value.op == Op::Not) return "!" + condition(value.operands[0]);
    return fmt::format("any({})", vector(id));
  }

  std::string row(ValueId id) {
    if (at(id).varying) return fmt::format("r{}", id);
    if (at(id).op == Op::Constant && at(id).index == 0) return "kZeroRow.data()";
    return fmt::format("fillRow({}, {}, count)", newRows(), vector(id));
  }

  /// What is assigned to `variable` to give it `value`.
  std::string contentFor(ValueId variable, ValueId value) { return at(variable).varying ? row(value) : vector(value); }

  [[nodiscard]] std::string nameOf(ValueId id) const { return fmt::format("{}{}", at(id).varying ? 'r' : 'v', id); }

  [[nodiscard]] Block variablesOf(const Instruction& region) const {
    Block variables = region.variables;
    std::erase_if(variables, [this](ValueId id) { return part_ == Part::Probe && at(id).varying; });
    return variables;
  }

  void declare(ValueId variable) {
    line("{} {};", at(variable).varying ? "Row" : typeName(at(variable).type), nameOf(variable));
  }

  void emitBlock(const Block& block) {
    Block run;
    for (const ValueId id : block) {
      const Instruction& instruction = at(id);
      // A fetch and its channels are arithmetic: they are neighbours, and so share a loop.
      const bool isFetched = instruction.op == Op::Channel && at(instruction.operands[0]).op == Op::Fetch;
      switch (isFetched ? Op::Fetch : instruction.op) {
        case Op::If:
          emitRun(run);
          emitIf(instruction);
          break;
        case Op::Loop:
          emitRun(run);
          emitLoop(id);
          break;
        case Op::Input:
        case Op::Channel:
        case Op::Sample:
        case Op::SampleLod:
        case Op::SampleGrad:
        case Op::SampleTexel:
        case Op::Compare:
        case Op::Output:
        case Op::MayDiscard:
          if (part_ == Part::Kernel) {
            emitAccess(id, run);
          } else {
            reportAccess(instruction);
          }
          break;
        default:
          if (instruction.varying && part_ == Part::Kernel) run.push_back(id);
          if (!instruction.varying && !isInline(id)) line("const auto v{} = {};", id, expression(id));
      }
    }
    emitRun(run);
  }

  void reportAccess(const Instruction& access) {
    if (access.op == Op::Input) line("use.inputs[{}] |= std::uint64_t{{1}} << {};", access.detail, access.index);
    if (access.op == Op::MayDiscard) line("use.discards = true;");
  }

  void emitAccess(ValueId id, Block& run) {
    const Instruction& access = at(id);
    if (access.op == Op::Input) {
      line("const Row r{} = batch.inputs[{}][{}];", id, access.detail, access.index);
    } else if (access.op == Op::Channel) {
      line("const Row r{} = r{} + {} * kRowStride;", id, access.operands[0], access.index);
    } else if (access.op != Op::MayDiscard) {
      if (std::ranges::find_first_of(run, access.operands) != run.end()) emitRun(run);
      std::vector<std::string> rows;
      rows.reserve(access.operands.size());
      for (const ValueId operand : access.operands) rows.push_back(row(operand));
      if (access.op == Op::Output) {
        line("batch.outputs[{}] = {};", access.index, rows[0]);
      } else {
        line("float* const r{} = {};", id, newRows(4));
        line("{}(state.textures[{}], {{{}}}, count, r{});", functionOf(access.op), access.index, fmt::join(rows, ", "),
             id);
      }
    }
  }

  /// Emits the loop for `run`, and empties it.
  void emitRun(Block& run) {
    if (run.empty()) return;
    std::map<ValueId, int> usesInside;
    for (const ValueId id : run) {
      for (const ValueId operand : at(id).operands) ++usesInside[operand];
    }
    const auto leavesLoop = [&](ValueId id) { return usesInside[id] < uses_[id]; };
    for (const ValueId id : run) {
      if (leavesLoop(id)) line("float* const r{} = {};", id, newRows());
    }
    line("for (std::size_t lane = 0; lane < count; lane += kLanes) {{");
    std::set<ValueId> loaded(run.begin(), run.end());
    for (const ValueId id : run) {
      for (const ValueId operand : at(id).operands) {
        if (!at(operand).varying || !loaded.insert(operand).second) continue;
        line("const auto v{0} = load<{1}>(r{0} + lane);", operand, typeName(at(operand).type));
      }
      line("const auto v{} = {};", id, expression(id));
      if (leavesLoop(id)) line("store(v{0}, r{0} + lane);", id);
    }
    line("}}");
    run.clear();
  }

  void emitIf(const Instruction& region) {
    const Block variables = variablesOf(region);
    for (const ValueId variable : variables) declare(variable);
    line("if ({}) {{", condition(region.operands[0]));
    for (const std::size_t side : {0u, 1u}) {
      emitBlock(side == 0 ? region.body : region.otherwise);
      for (const ValueId variable : variables) {
        line("{} = {};", nameOf(variable), contentFor(variable, at(variable).operands[side]));
      }
      line("{}", side == 0 ? "} else {" : "}");
    }
  }

  void emitLoop(ValueId id) {
    const Instruction& region = at(id);
    const Block variables = variablesOf(region);
    for (const ValueId variable : variables) {
      declare(variable);
      line("{} = {};", nameOf(variable), contentFor(variable, at(variable).operands[0]));
    }
    line("for (bool repeat{0} = true; repeat{0};) {{", id);
    emitBlock(region.body);
    line("repeat{} = {} && repeats.take();", id, condition(region.operands[0]));
    for (const ValueId variable : variables) {
      std::string next = contentFor(variable, at(variable).operands[1]);
      if (at(variable).varying) next = fmt::format("carryRow(r{}, {}, {}, count)", variable, next, newRows(2));
      line("const auto next{} = {};", variable, next);
    }
    for (const ValueId variable : variables) line("{} = next{};", nameOf(variable), variable);
    line("}}");
  }

  const Program& program_;
  Part part_;
  std::vector<int> uses_;
  int scratchRows_ = 0;
  std::string text_;
};

}  // namespace

std::string emitKernel(const Program& program, std::string_view name) {
  const Emitter kernel(program, Emitter::Part::Kernel);
  const Emitter probe(program, Emitter::Part::Probe);
  const std::string locals = fmt::format(R"(const auto uniforms = state.uniforms;
const auto features = state.features;
const auto* const table = reinterpret_cast<const std::byte*>({}Table.data());
LoopRepeats repeats;)",
                                         name);
  return fmt::format(
      R"(
constexpr std::array<std::uint32_t, {tableSize}> {name}Table = {{{table}}};

void {name}Run(const KernelState& state, Batch& batch) {{
{locals}
const std::size_t count = batch.count;
float* const scratch = batch.scratch;
{kernel}}}

KernelUse {name}Probe(const KernelState& state) {{
{locals}
KernelUse use;
{probe}return use;
}}

constexpr Kernel {name} = {{{name}Run, {name}Probe, {rows}}};
)",
      fmt::arg("name", name), fmt::arg("kernel", kernel.text()), fmt::arg("probe", probe.text()),
      fmt::arg("rows", kernel.scratchRows()), fmt::arg("locals", locals), fmt::arg("tableSize", program.table.size()),
      fmt::arg("table", fmt::to_string(fmt::join(program.table, ","))));
}

}  // namespace marsh::shader
