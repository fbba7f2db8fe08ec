// Runs bytecode. All arithmetic and sampling is that of compiled kernels, so both give the same bits.

#include <utility>

#include "software/bytecode.h"

#undef HWY_TARGET_INCLUDE
#define HWY_TARGET_INCLUDE "software/interpreter.cpp"
#include <hwy/foreach_target.h>

#include "software/kernel-inl.h"

HWY_BEFORE_NAMESPACE();
namespace marsh::software::HWY_NAMESPACE {
namespace {

/// The vectors of the accumulator. The narrow one serves uniform operations, and the last few lanes of a batch.
constexpr std::size_t kWide = 8;
constexpr std::size_t kNarrow = 2;
static_assert(kBatchSize % (kWide * kLanes) == 0);

HWY_INLINE Floats subtractFrom(Floats a, Floats b) {
  return b - a;
}
HWY_INLINE Floats divideInto(Floats a, Floats b) {
  return b / a;
}
HWY_INLINE Floats choose(Floats condition, Floats yes, Floats no) {
  return select(as<Mask>(condition), yes, no);
}
HWY_INLINE Floats addProduct(Floats a, Floats b, Floats c) {
  return a + b * c;
}
HWY_INLINE Floats subtractProduct(Floats a, Floats b, Floats c) {
  return a - b * c;
}
HWY_INLINE Floats multiplyAdd(Floats a, Floats b, Floats c) {
  return a * b + c;
}

// Each case updates every vector K of the accumulator.
#define MARSHLIGHT_ROW(operand) load(rows + operation->operand + K * kLanes)
#define MARSHLIGHT_SCALAR(operand) splat(scalars[operation->operand])
#define MARSHLIGHT_CASE(name, secondIsScalar, thirdIsScalar, value) \
  case encode(Opcode::name, secondIsScalar, thirdIsScalar):         \
    ((held[K] = asFloats(value)), ...);                             \
    break
#define MARSHLIGHT_UNARY(name, V, function) MARSHLIGHT_CASE(name, false, false, function(as<V>(held[K])))
#define MARSHLIGHT_BINARY(name, V, function)                                                    \
  MARSHLIGHT_CASE(name, false, false, function(as<V>(held[K]), as<V>(MARSHLIGHT_ROW(second)))); \
  MARSHLIGHT_CASE(name, true, false, function(as<V>(held[K]), as<V>(MARSHLIGHT_SCALAR(second))))
#define MARSHLIGHT_TERNARY(name, function)                                                                 \
  MARSHLIGHT_CASE(name, false, false, function(held[K], MARSHLIGHT_ROW(second), MARSHLIGHT_ROW(third)));   \
  MARSHLIGHT_CASE(name, true, false, function(held[K], MARSHLIGHT_SCALAR(second), MARSHLIGHT_ROW(third))); \
  MARSHLIGHT_CASE(name, false, true, function(held[K], MARSHLIGHT_ROW(second), MARSHLIGHT_SCALAR(third))); \
  MARSHLIGHT_CASE(name, true, true, function(held[K], MARSHLIGHT_SCALAR(second), MARSHLIGHT_SCALAR(third)))

/// `rows` is the origin, moved on to the first lane.
template <std::size_t... K>
HWY_NOINLINE void compute(std::index_sequence<K...>, const Operation* operation, const Operation* end, float* scalars,
                          float* rows) {
  Floats held[] = {(static_cast<void>(K), splat(0.0f))...};
  for (; operation != end; ++operation) {
    if (operation->first > 0) {
      ((held[K] = MARSHLIGHT_ROW(first)), ...);
    } else if (operation->first < 0) {
      ((held[K] = MARSHLIGHT_SCALAR(first)), ...);
    }
    switch (operation->code) {
      MARSHLIGHT_UNARY(NegateFloats, Floats, hn::Neg);
      MARSHLIGHT_UNARY(AbsFloats, Floats, hn::Abs);
      MARSHLIGHT_UNARY(Floor, Floats, roundDown);
      MARSHLIGHT_UNARY(Sqrt, Floats, hn::Sqrt);
      MARSHLIGHT_UNARY(ToInts, Floats, toInts);
      MARSHLIGHT_UNARY(NegateInts, Ints, hn::Neg);
      MARSHLIGHT_UNARY(AbsInts, Ints, hn::Abs);
      MARSHLIGHT_UNARY(ToFloats, Ints, toFloats);
      MARSHLIGHT_UNARY(Not, Ints, hn::Not);
      MARSHLIGHT_BINARY(AddFloats, Floats, hn::Add);
      MARSHLIGHT_BINARY(SubtractFloats, Floats, hn::Sub);
      MARSHLIGHT_BINARY(SubtractFromFloats, Floats, subtractFrom);
      MARSHLIGHT_BINARY(MultiplyFloats, Floats, hn::Mul);
      MARSHLIGHT_BINARY(DivideFloats, Floats, hn::Div);
      MARSHLIGHT_BINARY(DivideIntoFloats, Floats, divideInto);
      MARSHLIGHT_BINARY(MinFloats, Floats, hn::Min);
      MARSHLIGHT_BINARY(MaxFloats, Floats, hn::Max);
      MARSHLIGHT_BINARY(LessFloats, Floats, less);
      MARSHLIGHT_BINARY(LessEqualFloats, Floats, lessEqual);
      MARSHLIGHT_BINARY(EqualFloats, Floats, equal);
      MARSHLIGHT_BINARY(AddInts, Ints, hn::Add);
      MARSHLIGHT_BINARY(SubtractInts, Ints, hn::Sub);
      MARSHLIGHT_BINARY(MultiplyInts, Ints, hn::Mul);
      MARSHLIGHT_BINARY(DivideUnsigned, Ints, divideUnsigned);
      MARSHLIGHT_BINARY(MinInts, Ints, hn::Min);
      MARSHLIGHT_BINARY(MaxInts, Ints, hn::Max);
      MARSHLIGHT_BINARY(LessInts, Ints, less);
      MARSHLIGHT_BINARY(LessEqualInts, Ints, lessEqual);
      MARSHLIGHT_BINARY(EqualInts, Ints, equal);
      MARSHLIGHT_BINARY(And, Ints, hn::And);
      MARSHLIGHT_BINARY(Or, Ints, hn::Or);
      MARSHLIGHT_BINARY(Xor, Ints, hn::Xor);
      MARSHLIGHT_BINARY(ShiftLeft, Ints, shiftLeft);
      MARSHLIGHT_BINARY(ShiftRight, Ints, shiftRight);
      MARSHLIGHT_BINARY(ShiftRightUnsigned, Ints, shiftRightUnsigned);
      MARSHLIGHT_TERNARY(Select, choose);
      MARSHLIGHT_TERNARY(AddProduct, addProduct);
      MARSHLIGHT_TERNARY(SubtractProduct, subtractProduct);
      MARSHLIGHT_TERNARY(MultiplyAdd, multiplyAdd);
      MARSHLIGHT_TERNARY(Clamp, clamp);
      default:
        break;
    }
    if (const Place result = operation->result; result > 0) {
      (store(held[K], rows + result + K * kLanes), ...);
    } else if (sizeof...(K) == kNarrow && result < 0) {
      scalars[result] = hn::GetLane(held[0]);
    }
  }
}

/// One run of a kernel.
class Run {
 public:
  Run(const Bytecode& bytecode, const KernelState& state, Batch& batch)
      : bytecode_(bytecode), state_(state), batch_(batch), origin_(batch.scratch + bytecode.origin) {
    std::ranges::copy(state.uniforms, blocks_.begin());
    blocks_[kBytecodeTable] = reinterpret_cast<const std::byte*>(bytecode.table.data());
    while (wideEnd_ + kNarrow * kLanes < count_) wideEnd_ += kWide * kLanes;
    computedEnd_ = wideEnd_ < count_ ? wideEnd_ + kNarrow * kLanes : wideEnd_;
  }

  void execute() {
    for (const ScalarLoad& scalar : bytecode_.loads) {
      std::memcpy(origin_ + scalar.place, blocks_[scalar.block] + scalar.byteOffset, sizeof(float));
    }
    LoopRepeats repeats;
    const std::span<const Step> steps = bytecode_.steps;
    for (std::size_t next = 0; next < steps.size();) {
      const Step& step = steps[next++];
      switch (step.kind) {
        case Step::Kind::ComputeRows:
          for (std::size_t lane = 0; lane < wideEnd_; lane += kWide * kLanes) computeFrom<kWide>(lane, step);
          if (wideEnd_ < count_) computeFrom<kNarrow>(wideEnd_, step);
          break;
        case Step::Kind::ComputeScalars:
          computeFrom<kNarrow>(0, step);
          break;
        case Step::Kind::Output:
          batch_.outputs[step.index] = rowOf(step, 0);
          break;
        case Step::Kind::Jump:
          next = step.index;
          break;
        case Step::Kind::JumpUnless:
          if (!isTrueInAnyLane(step.operands[0])) next = step.index;
          break;
        case Step::Kind::Repeat:
          if (isTrueInAnyLane(step.operands[0]) && repeats.take()) next = step.index;
          break;
        default:
          if (step.result < 0) {
            readScalars(step);
          } else {
            readRows(step);
            clearSpareLanes(step);
          }
      }
    }
  }

 private:
  template <std::size_t Width>
  void computeFrom(std::size_t lane, const Step& step) const {
    const Operation* const operations = bytecode_.operations.data();
    compute(std::make_index_sequence<Width>(), operations + step.index, operations + step.detail, origin_,
            origin_ + lane);
  }

  [[nodiscard]] Row rowOf(const Step& step, std::size_t operand) const {
    return step.operands[operand] == kNowhere ? kZeroRow.data() : origin_ + step.operands[operand];
  }

  [[nodiscard]] std::int32_t integerAt(Place scalar) const { return std::bit_cast<std::int32_t>(origin_[scalar]); }

  [[nodiscard]] bool isTrueInAnyLane(Place place) const {
    return place < 0 ? integerAt(place) != 0 : anyInRow(origin_ + place, count_);
  }

  void readScalars(const Step& step) const {
    float* const result = origin_ + step.result;
    if (step.kind == Step::Kind::Uniform) {
      std::memcpy(result, blocks_[step.index] + step.detail + integerAt(step.operands[0]), sizeof(float));
    } else if (step.kind == Step::Kind::Fetch) {
      std::memcpy(result, state_.dataAt(step.index).find(integerAt(step.operands[0])), 4 * sizeof(float));
    } else {
      *result = std::bit_cast<float>(sideOf(state_.textures[step.index], step.detail));
    }
  }

  void readRows(const Step& step) const {
    float* const result = origin_ + step.result;
    const std::size_t count = count_;
    const Row first = step.kind == Step::Kind::Input ? batch_.inputs[step.detail][step.index] : rowOf(step, 0);
    switch (step.kind) {
      case Step::Kind::Input:
        for (std::size_t lane = 0; lane < count; lane += kLanes) store(load(first + lane), result + lane);
        break;
      case Step::Kind::Uniform:
        for (std::size_t lane = 0; lane < count; lane += kLanes) {
          store(gatherUniform<Floats>(blocks_[step.index] + step.detail, load<Ints>(first + lane)), result + lane);
        }
        break;
      case Step::Kind::Fetch:
        fetchRows(state_.dataAt(step.index), first, result);
        break;
      case Step::Kind::Sample:
        sampleTexture(state_.textures[step.index],
                      {first, rowOf(step, 1), rowOf(step, 2), rowOf(step, 3), rowOf(step, 4), rowOf(step, 5),
                       rowOf(step, 6), rowOf(step, 7)},
                      count, result);
        break;
      case Step::Kind::SampleLevel:
        sampleLevel(state_.textures[step.index], {first, rowOf(step, 1), rowOf(step, 2)}, count, result);
        break;
      case Step::Kind::SampleTexel:
        sampleTexel(state_.textures[step.index], {first, rowOf(step, 1), rowOf(step, 2)}, count, result);
        break;
      default:
        compareDepths(state_.textures[step.index], {first, rowOf(step, 1), rowOf(step, 2)}, count, result);
    }
  }

  void fetchRows(DataBuffer data, Row indices, float* rows) const {
    const std::size_t count = count_;
    for (std::size_t lane = 0; lane < count; lane += kLanes) {
      const Floats4 element = fetchEach(data, load<Ints>(indices + lane));
      store(element.x, rows + lane);
      store(element.y, rows + kRowStride + lane);
      store(element.z, rows + 2 * kRowStride + lane);
      store(element.w, rows + 3 * kRowStride + lane);
    }
  }

  /// The accumulator reaches past the batch. Old integers there would be denormal floats, which slow some CPUs.
  void clearSpareLanes(const Step& step) const {
    for (std::size_t lane = (count_ + kLanes - 1) / kLanes * kLanes; lane < computedEnd_; lane += kLanes) {
      for (std::size_t row = 0; row < step.width; ++row)
        store(splat(0), origin_ + step.result + row * kRowStride + lane);
    }
  }

  const Bytecode& bytecode_;
  const KernelState& state_;
  Batch& batch_;
  float* origin_;
  std::array<const std::byte*, kBytecodeTable + 1> blocks_{};
  std::size_t count_ = batch_.count;
  /// The lanes that the wide accumulator covers, and those that both do.
  std::size_t wideEnd_ = 0;
  std::size_t computedEnd_ = 0;
};

void interpret(const Bytecode& bytecode, const KernelState& state, Batch& batch) {
  Run(bytecode, state, batch).execute();
}

}  // namespace
}  // namespace marsh::software::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#if HWY_ONCE
namespace marsh::software {
const PerSimdTarget<Interpreter> kInterpreters = MARSHLIGHT_FOR_EACH_SIMD_TARGET(interpret);
}
#endif
