#pragma once

#include <cstdint>
#include <span>
#include <vector>

namespace marsh::software {

struct PreparedDraw;

struct WorkPosition {
  std::size_t draw = 0;
  std::uint64_t unit = 0;

  bool operator==(const WorkPosition&) const = default;
};

/// One job of the geometry stage.
struct Chunk {
  WorkPosition begin;
  WorkPosition end;
  /// The stage stops after the unit with which it has binned this many triangles, and sets `reached`.
  std::size_t triangleLimit = 0;
  WorkPosition reached{};
};

/// Cuts a pass into chunks of about equal work. A very large pass is drawn in several waves of chunks, so that the
/// memory for its triangles has a bound.
class WorkPlan {
 public:
  void start(std::span<const PreparedDraw> draws, int threads);
  std::span<Chunk> planWave();
  /// Call after the geometry stage. Returns how many of the wave's chunks to draw: none after one that stopped early.
  std::size_t finishWave();
  [[nodiscard]] bool isDone() const { return position_.draw == draws_.size(); }

 private:
  std::span<const PreparedDraw> draws_;
  std::size_t chunksInWave_ = 0;
  std::uint64_t chunkCost_ = 0;
  WorkPosition position_;
  std::vector<Chunk> chunks_;
};

}  // namespace marsh::software
