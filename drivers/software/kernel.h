#pragma once

#include <algorithm>
#include <array>
#include <bit>
#include <cstddef>
#include <cstdint>
#include <cstring>

#include "shader/limits.h"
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

struct InterpretedKernels;
struct Target;

struct BoundTexture {
  const Texture* texture = nullptr;
  /// In place of `texture`, in kDepthTextureSlot.
  const Target* depths = nullptr;
  Sampler sampler;
};

/// The width of the first level, or its height for axis 1.
std::int32_t sideOf(const BoundTexture& bound, std::uint32_t axis);

/// A read outside the buffer gives its nearest element, since masked lanes read too.
struct DataBuffer {
  DataBuffer() = default;
  explicit DataBuffer(std::span<const glm::vec4> elements) {
    if (elements.empty()) return;
    floats = &elements.front().x;
    last = static_cast<std::int32_t>(elements.size() - 1);
  }

  [[nodiscard]] const float* find(std::int32_t index) const {
    return floats + std::ptrdiff_t{4} * std::clamp(index, 0, last);
  }

  const float* floats = kZeroRow.data();
  std::int32_t last = 0;
};

/// What stays the same for a whole draw.
struct KernelState {
  std::array<const std::byte*, shader::kExtraBlock + 1> uniforms{};
  Features features = 0;
  std::array<BoundTexture, kTextureSlotCount> textures{};
  DataBuffer passData;
  DataBuffer geometryData;
  /// Null for compiled kernels.
  const InterpretedKernels* interpreted = nullptr;

  [[nodiscard]] DataBuffer dataAt(std::size_t slot) const { return slot == kPassDataSlot ? passData : geometryData; }
};

/// Once loops are cut short, a kernel may read inputs that its probe did not report.
inline constexpr auto kUnboundInputs = [] {
  std::array<std::array<Row, shader::kInputRows>, shader::kSamplePointCount> inputs{};
  for (auto& rows : inputs) rows.fill(kZeroRow.data());
  return inputs;
}();

struct Batch {
  /// Kernels work on whole vectors, so the lanes from here to the next multiple must be safe to shade too.
  std::size_t count = 0;
  std::array<std::array<Row, shader::kInputRows>, shader::kSamplePointCount> inputs = kUnboundInputs;
  /// Set by the kernel. They may point at its inputs or into `scratch`.
  std::array<Row, shader::kOutputRows> outputs{};
  /// Room for Kernel::scratchRows rows.
  float* scratch = nullptr;
};

/// Ends the loops of one run of a kernel, if they do not end by themselves.
class LoopRepeats {
 public:
  /// Whether a loop may go round again.
  bool take() {
    if (left_ == 0) return false;
    --left_;
    return true;
  }

 private:
  std::uint32_t left_ = shader::kMaxLoopRepeats;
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
