#include "software/bins.h"

#include <numeric>

namespace marsh::software {

void Bins::clear(const Screen& screen) {
  tilesAcross_ = screen.tilesAcross;
  triangleCount_ = 0;
  entryCount_ = 0;
  tileStarts_.assign(screen.tileCount + 2, 0);
}

void Bins::sortByTile() {
  const std::span<const Entry> entries(entries_.data(), entryCount_);
  // Counted two places on, so that filling leaves each tile's start in its own place.
  for (const Entry& entry : entries) ++tileStarts_[entry.tile + 2];
  std::partial_sum(tileStarts_.begin(), tileStarts_.end(), tileStarts_.begin());
  sorted_.reserve(entryCount_);
  for (const Entry& entry : entries) sorted_[tileStarts_[entry.tile + 1]++] = entry.triangle;
}

}  // namespace marsh::software
