#pragma once

#include <marshlight/video/video_driver.h>

#include <cstdint>
#include <span>
#include <vector>

#include "video/append_buffer.h"
#include "video/depth_sorter.h"
#include "video/draw_setup.h"
#include "video/interner.h"

namespace marsh {

class PassBuilder;

/// The draws of one view, from their submission until they are sorted and joined into a pass.
class DrawQueue {
 public:
  /// Skips the transforms that are not finite.
  void add(const DrawSetup& setup, const Mesh& mesh, std::span<const glm::mat4x3> transforms, const ViewSetup& view);
  /// Moves the draws into `pass` in their final order, and counts them.
  void flush(const ViewSetup& view, PassBuilder& pass, FrameStatistics& statistics);
  void clear();

 private:
  struct MaterialBlock {
    [[nodiscard]] std::uint64_t hash() const;
    bool operator==(const MaterialBlock& other) const;

    shaders::MaterialUniforms uniforms;
  };

  /// Instances that one draw can hold. `draw` and `material` tell batches apart.
  struct Batch {
    [[nodiscard]] std::uint64_t hash() const;
    bool operator==(const Batch& other) const;

    Draw draw;
    std::uint32_t material;
    Topology topology;
    /// Whether back faces need a draw of their own, before the front faces.
    bool backFacesFirst;
    std::size_t primitiveCount;
  };

  /// The instances of a batch. Kept apart from it, since this is all that the loops over instances touch.
  struct Tally {
    std::uint32_t count = 0;
    std::uint32_t next = kNone;
  };

  struct Instances {
    AppendBuffer<glm::mat4x3> transforms;
    AppendBuffer<float> depths;
    AppendBuffer<std::uint32_t> batches;
  };

  static constexpr std::uint32_t kNone = ~0u;

  std::uint32_t findBatch(const DrawSetup& setup, const Mesh& mesh, bool mirrored);
  void bindUniforms(const ViewSetup& view, PassBuilder& pass);
  void emitOpaque(PassBuilder& pass);
  void emitBlended(PassBuilder& pass);
  void count(FrameStatistics& statistics);

  Interner<MaterialBlock> materials_;
  Interner<Batch> batches_;
  std::vector<Tally> tallies_;
  Instances opaque_;
  Instances blended_;
  DepthSorter sorter_;
  std::vector<UniformRange> materialRanges_;
  std::vector<std::uint32_t> nearestFirst_;
};

}  // namespace marsh
