#pragma once

#include <memory>
#include <unordered_map>

#include "software/bytecode.h"

namespace marsh::software {

/// A program's kernels for one set of features. They find their bytecode through KernelState::interpreted.
struct InterpretedKernels {
  Interpreter interpreter = nullptr;
  Bytecode position;
  Bytecode vertex;
  Bytecode fragment;
  StageKernels stages{};
};

/// Lowers programs from their SPIR-V when a draw first needs them. Like a GPU's driver, it does so for each set of
/// features, which leaves no branches on those.
class InterpretedPrograms {
 public:
  explicit InterpretedPrograms(SimdTarget simd);
  ~InterpretedPrograms();

  /// Valid until forget(). Throws Error if the program is outside the subset of docs/glsl.md.
  const InterpretedKernels& get(const ShaderProgram& program, Features features);
  void forget(const ShaderProgram& program);

 private:
  struct Variants;

  Interpreter interpreter_;
  std::unordered_map<const ShaderProgram*, std::unique_ptr<Variants>> programs_;
};

}  // namespace marsh::software
