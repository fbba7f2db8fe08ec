#pragma once

#include <marshlight/video/video_driver.h>

#include <array>
#include <bit>
#include <cstdint>
#include <vector>

#include "video/depth_sorter.h"
#include "video/draw_setup.h"
#include "video/instance_list.h"
#include "video/interner.h"

namespace marsh {

class PassBuilder;

/// The draws of one view, from their submission until they are sorted and joined into a pass.
class DrawQueue {
 public:
  /// What all the draws of a flush have in common.
  struct Destination {
    PassBuilder& pass;
    const shaders::ViewUniforms& view;
    Rect viewport;
    /// Whether the view shows the world as a mirror does.
    bool mirrored = false;
    /// Without one, no draw receives shadows.
    TextureHandle shadowAtlas{};
  };

  /// Instances are sorted by their distance from `origin` along `axis`. Those that are not finite are skipped.
  void add(const DrawSetup& setup, const Instances& instances, const glm::vec3& origin, const glm::vec3& axis);
  [[nodiscard]] bool isEmpty() const { return tallies_.empty(); }
  /// Moves the draws into a pass in their final order, and counts them.
  void flush(const Destination& destination, FrameStatistics& statistics);
  void clear();

 private:
  /// A block of uniforms that is told from others by its bytes.
  template <class Uniforms>
  struct Block {
    using Words = std::array<std::uint64_t, sizeof(Uniforms) / sizeof(std::uint64_t)>;

    [[nodiscard]] std::uint64_t hash() const {
      std::uint64_t hash = 0;
      for (const std::uint64_t word : std::bit_cast<Words>(uniforms)) hash = mixHash(hash, word);
      return hash;
    }
    bool operator==(const Block& other) const {
      return std::bit_cast<Words>(uniforms) == std::bit_cast<Words>(other.uniforms);
    }

    Uniforms uniforms;
  };

  /// The third block of uniforms.
  struct Extension {
    [[nodiscard]] std::uint64_t hash() const;
    bool operator==(const Extension& other) const;

    Block<shaders::ExtendedUniforms> engine;
    std::span<const std::uint32_t> parameters;
  };

  /// Instances that one draw can hold, or two if some of them mirror. The first three members tell batches apart.
  struct Batch {
    [[nodiscard]] std::uint64_t hash() const;
    bool operator==(const Batch& other) const;

    Draw draw;
    std::uint32_t material;
    std::uint32_t extended;
    Topology topology;
    /// Whether back faces need a draw of their own, before the front faces.
    bool backFacesFirst;
    std::size_t primitiveCount;
  };

  /// The instances of a group: a batch's plain ones, or its mirrored ones. This is all that loops over instances touch.
  struct Tally {
    std::uint32_t count = 0;
    std::uint32_t next = kNone;
  };

  static constexpr std::uint32_t kNone = ~0u;

  void bind(const Destination& destination);
  Draw& emit(const Destination& destination, std::uint32_t group, std::uint32_t firstInstance, std::uint32_t count);
  void emitBackThenFront(const Destination& destination, std::uint32_t group, std::uint32_t instance);
  void emitOpaque(const Destination& destination, const InstanceList& instances);
  void emitInOrder(const Destination& destination, const InstanceList& instances);
  void count(FrameStatistics& statistics);

  Interner<Block<shaders::MaterialUniforms>> materials_;
  Interner<Extension> extensions_;
  Interner<Batch> batches_;
  std::vector<Tally> tallies_;
  std::array<InstanceList, kLayerCount> layers_;
  DepthSorter sorter_;
  std::vector<UniformRange> ranges_;
  std::vector<std::uint32_t> nearestFirst_;
};

}  // namespace marsh
