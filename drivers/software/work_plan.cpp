#include <algorithm>

#include "software/stages.h"

namespace marsh::software {
namespace {

/// In triangles: a unit has a fixed cost too.
std::uint64_t unitCost(const PreparedDraw& draw) {
  return draw.geometry->primitiveCount / draw.geometry->clusters.size() + 32;
}

}  // namespace

void planChunks(std::span<const PreparedDraw> draws, int threads, std::vector<WorkPosition>& bounds) {
  // Many chunks balance the load, but every tile looks into each of them.
  constexpr std::uint64_t kSmallestChunk = 1024;
  const std::uint64_t wanted = std::min(16 * threads, 4 * threads + 64);
  std::uint64_t total = 0;
  for (const PreparedDraw& draw : draws) total += draw.unitCount() * unitCost(draw);
  const std::uint64_t chunkCost = std::max(total / wanted, kSmallestChunk);

  bounds.clear();
  std::uint64_t room = 0;
  for (std::size_t draw = 0; draw < draws.size(); ++draw) {
    const std::uint64_t cost = unitCost(draws[draw]);
    for (std::uint64_t unit = 0; unit < draws[draw].unitCount();) {
      if (room == 0) {
        bounds.push_back({draw, unit});
        room = chunkCost;
      }
      const std::uint64_t taken = std::min((room + cost - 1) / cost, draws[draw].unitCount() - unit);
      unit += taken;
      room -= std::min(room, taken * cost);
    }
  }
  bounds.push_back({draws.size(), 0});
}

}  // namespace marsh::software
