#pragma once

#include <array>
#include <bit>
#include <cstddef>
#include <cstdint>
#include <cstring>

#include "shader/rows.h"
#include "software/simd_targets.h"
#include "video/backend.h"

// The contract between the renderer and the kernels that are generated from GLSL.
namespace marsh::software {

class Texture;

/// The lanes of the widest vector.
inline constexpr std::size_t kMaxLanes = 16;
/// The most vertices or pixels in a batch: enough to hide a call's overhead, and few enough for the first-level cache.
inline constexpr std::size_t kBatchSize = 128;
/// Floats from one row to the next. The slack allows a vector load from any lane, and spreads rows over the cache's
/// sets.
inline constexpr std::size_t kRowStride = kBatchSize + kMaxLanes;

/// One 32-bit scalar for each member of a batch, aligned for vectors.
using Row = const float*;
alignas(64) inline constexpr std::array<float, kRowStride> kZeroRow{};

struct BoundTexture {
  const Texture* texture = nullptr;
  Sampler sampler;
};

/// What stays the same for a whole draw.
struct KernelState {
  std::array<const std::byte*, shader::kInstanceBlock + 1> uniforms{};
  std::uint32_t features = 0;
  std::array<BoundTexture, kTextureSlotCount> textures{};
};

struct Batch {
  /// Kernels work on whole vectors, so the lanes from here to the next multiple must be safe to shade too.
  std::size_t count = 0;
  std::array<std::array<Row, shader::kInputRows>, shader::kSamplePointCount> inputs{};
  /// Set by the kernel. They may point at its inputs or into `scratch`.
  std::array<Row, shader::kOutputRows> outputs{};
  /// Room for Kernel::scratchRows rows.
  float* scratch = nullptr;
};

/// What a kernel needs under one KernelState.
struct KernelUse {
  /// For each SamplePoint, a bit for each input row.
  std::array<std::uint64_t, shader::kSamplePointCount> inputs{};
  bool discards = false;
};

struct Kernel {
  void (*run)(const KernelState& state, Batch& batch);
  KernelUse (*probe)(const KernelState& state);
  std::size_t scratchRows;
};

struct StageKernels {
  Kernel position;
  Kernel vertex;
  Kernel fragment;
};

struct ProgramKernels {
  PerSimdTarget<const StageKernels*> stages;
};

}  // namespace marsh::software
