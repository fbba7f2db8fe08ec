#include "software/interpreted_programs.h"

#include "core/fail.h"
#include "shader/spirv_lowering.h"

namespace marsh::software {
namespace {

template <Bytecode InterpretedKernels::* Stage>
Kernel makeKernel(InterpretedKernels& kernels, const shader::Program& program) {
  kernels.*Stage = compileBytecode(program);
  return {[](const KernelState& state, Batch& batch) {
            state.interpreted->interpreter(state.interpreted->*Stage, state, batch);
          },
          [](const KernelState& state) { return (state.interpreted->*Stage).use; }, (kernels.*Stage).scratchRows};
}

}  // namespace

struct InterpretedPrograms::Variants {
  explicit Variants(const ShaderProgram& program) : vertex(program.vertexSpirv), fragment(program.fragmentSpirv) {}

  [[nodiscard]] InterpretedKernels compile(Interpreter interpreter, Features features) const {
    using shader::Slice;
    InterpretedKernels kernels;
    kernels.interpreter = interpreter;
    kernels.stages = {makeKernel<&InterpretedKernels::position>(kernels, lowerSpirv(vertex, Slice::Position, features)),
                      makeKernel<&InterpretedKernels::vertex>(kernels, lowerSpirv(vertex, Slice::Whole, features)),
                      makeKernel<&InterpretedKernels::fragment>(kernels, lowerSpirv(fragment, Slice::Whole, features))};
    return kernels;
  }

  shader::SpirvModule vertex;
  shader::SpirvModule fragment;
  std::unordered_map<Features, InterpretedKernels> byFeatures;
};

InterpretedPrograms::InterpretedPrograms(SimdTarget simd) : interpreter_(kInterpreters[simd]) {}

InterpretedPrograms::~InterpretedPrograms() = default;

const InterpretedKernels& InterpretedPrograms::get(const ShaderProgram& program, Features features) {
  try {
    std::unique_ptr<Variants>& variants = programs_[&program];
    if (!variants) variants = std::make_unique<Variants>(program);
    const auto found = variants->byFeatures.find(features);
    if (found != variants->byFeatures.end()) return found->second;
    return variants->byFeatures.emplace(features, variants->compile(interpreter_, features)).first->second;
  } catch (const Error& error) {
    fail("the software driver cannot run the shader \"{}\": {}", program.name, error.what());
  }
}

void InterpretedPrograms::forget(const ShaderProgram& program) {
  programs_.erase(&program);
}

}  // namespace marsh::software
