#pragma once

#include <optional>
#include <span>

#include "software/bins.h"
#include "software/geometry.h"
#include "software/kernel.h"
#include "software/target.h"
#include "software/work_plan.h"

// A pass has two parallel stages. The geometry stage turns chunks of the draws into triangles, binned by tile. The tile
// stage finds the triangle that each pixel shows, and only then reads its vertices' attributes and shades it.
namespace marsh::software {

struct PreparedDraw {
  PipelineState pipeline;
  const Geometry* geometry = nullptr;
  const StageKernels* kernels = nullptr;
  Viewport viewport;
  bool clearsDepth = false;
  KernelState state;
  std::uint64_t vertexInputs = 0;
  KernelUse fragmentUse;
  std::uint32_t firstInstance = 0;
  std::uint32_t instanceCount = 0;

  /// Whether its pixels hide what is behind them, whatever the shader gives.
  [[nodiscard]] bool isOpaque() const { return pipeline.blend == BlendMode::Replace && !fragmentUse.discards; }
  /// Each cluster of each instance is a unit of work.
  [[nodiscard]] std::uint64_t unitCount() const { return std::uint64_t{instanceCount} * geometry->clusters.size(); }
};

struct PreparedPass {
  Target* target = nullptr;
  std::optional<std::uint32_t> clear;
  bool keepDepth = false;
  std::span<const glm::mat4x3> instances;
  std::span<const InstanceExtra> extras;
  std::span<const PreparedDraw> draws;
  /// One for each chunk, in the order of the draws.
  std::span<const Bins> bins;
  /// The most that any kernel of the pass needs.
  std::size_t scratchRows = 0;
};

/// A thread's working memory, which each stage lays out in its own way.
using Scratch = LargeBuffer<std::byte>;
/// Bytes before the rows for kernels.
inline constexpr std::size_t kStageScratchBytes = std::size_t{720} << 10;
/// The tile stage runs the vertex kernel for three corners, and the fragment kernel.
inline constexpr std::size_t kKernelsAtOnce = 4;

inline std::size_t scratchBytes(const PreparedPass& pass) {
  return kStageScratchBytes + kKernelsAtOnce * pass.scratchRows * kRowStride * sizeof(float);
}

inline float* kernelScratch(const Scratch& scratch, const PreparedPass& pass, std::size_t kernel) {
  return reinterpret_cast<float*>(scratch.data() + kStageScratchBytes) + kernel * pass.scratchRows * kRowStride;
}

using GeometryStage = void (*)(const PreparedPass& pass, Chunk& chunk, Bins& bins, const Scratch& scratch);
using TileStage = void (*)(const PreparedPass& pass, int tile, const Scratch& scratch);

extern const PerSimdTarget<GeometryStage> kGeometryStages;
extern const PerSimdTarget<TileStage> kTileStages;

}  // namespace marsh::software
