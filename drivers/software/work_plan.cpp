#include "software/work_plan.h"

#include <algorithm>

#include "software/stages.h"

namespace marsh::software {
namespace {

/// About 160 MB of bins.
constexpr std::size_t kTrianglesInWave = std::size_t{1} << 21;
constexpr std::uint64_t kSmallestChunk = 1024;

/// In triangles: a unit has a fixed cost too.
std::uint64_t unitCost(const PreparedDraw& draw) {
  return draw.geometry->primitiveCount / draw.geometry->clusters.size() + 32;
}

}  // namespace

void WorkPlan::start(std::span<const PreparedDraw> draws, int threads) {
  draws_ = draws;
  position_ = {};
  // Many chunks balance the load, but every tile looks into each of them.
  chunksInWave_ = std::min(16 * threads, 4 * threads + 64);
  std::uint64_t total = 0;
  for (const PreparedDraw& draw : draws) total += draw.unitCount() * unitCost(draw);
  chunkCost_ = std::clamp<std::uint64_t>(total / chunksInWave_ + 1, kSmallestChunk, kTrianglesInWave / chunksInWave_);
}

std::span<Chunk> WorkPlan::planWave() {
  chunks_.clear();
  while (!isDone() && chunks_.size() < chunksInWave_) {
    const WorkPosition begin = position_;
    for (std::uint64_t room = chunkCost_; room > 0 && !isDone();) {
      const PreparedDraw& draw = draws_[position_.draw];
      const std::uint64_t cost = unitCost(draw);
      const std::uint64_t taken = std::min((room + cost - 1) / cost, draw.unitCount() - position_.unit);
      room -= std::min(room, taken * cost);
      position_.unit += taken;
      if (position_.unit == draw.unitCount()) position_ = {position_.draw + 1, 0};
    }
    chunks_.push_back({begin, position_, kTrianglesInWave / chunksInWave_});
  }
  return chunks_;
}

std::size_t WorkPlan::finishWave() {
  const auto stopped = std::ranges::find_if(chunks_, [](const Chunk& chunk) { return chunk.reached != chunk.end; });
  if (stopped == chunks_.end()) return chunks_.size();
  // Large triangles count once in each tile, so smaller chunks are more likely to fit.
  position_ = stopped->reached;
  chunkCost_ = (chunkCost_ + 3) / 4;
  return stopped - chunks_.begin() + 1;
}

}  // namespace marsh::software
