#pragma once

#include <cstdint>
#include <span>
#include <vector>

#include "core/large_buffer.h"
#include "software/screen.h"

namespace marsh::software {

struct PixelPosition {
  std::uint16_t x;
  std::uint16_t y;
};

/// A triangle that is ready to be rasterised, in one cache line.
struct alignas(64) Triangle {
  /// The pixel at (dx, dy) from `first` is covered if each edge's `value + stepX * dx + stepY * dy` is at least zero.
  /// The third edge's steps are minus the sum of the others.
  std::int32_t stepX[2];
  std::int32_t stepY[2];
  std::int32_t value[3];
  /// Byte N: the eighths that were rounded off `value[N]`, which matter only between pixel centres.
  std::uint8_t eighths[3];
  /// 0 or -1.
  std::int8_t isBackFace;

  float depth;
  float depthStepX;
  float depthStepY;
  std::uint32_t primitive;

  /// The corners of the pixels that it may cover.
  PixelPosition first;
  PixelPosition last;
  std::uint32_t instance;
  std::uint32_t draw;
};

/// The triangles of one piece of a pass, listed by tile in the order in which they were added.
class Bins {
 public:
  void clear(const Screen& screen);

  /// Lists a new triangle in each tile from the pixel `first` to `last`, and returns it for the caller to fill in.
  Triangle& add(PixelPosition first, PixelPosition last) {
    const std::uint32_t index = triangleCount_++;
    std::size_t entryCount = entryCount_;
    int y = first.y >> kTileBits;
    do {
      int x = first.x >> kTileBits;
      do {
        entries_.reserve(entryCount + 1, entryCount);
        entries_[entryCount++] = {static_cast<std::uint32_t>(y * tilesAcross_ + x), index};
      } while (++x <= last.x >> kTileBits);
    } while (++y <= last.y >> kTileBits);
    entryCount_ = entryCount;
    triangles_.reserve(index + 1, index);
    return triangles_[index];
  }

  [[nodiscard]] std::size_t triangleCount() const { return triangleCount_; }

  /// Call after the last add().
  void sortByTile();

  [[nodiscard]] const Triangle* triangles() const { return triangles_.data(); }
  /// Indices into triangles().
  [[nodiscard]] std::span<const std::uint32_t> inTile(int tile) const {
    return {sorted_.data() + tileStarts_[tile], sorted_.data() + tileStarts_[tile + 1]};
  }

 private:
  struct Entry {
    std::uint32_t tile;
    std::uint32_t triangle;
  };

  alignas(64) int tilesAcross_ = 0;
  std::uint32_t triangleCount_ = 0;
  std::size_t entryCount_ = 0;
  LargeBuffer<Triangle> triangles_;
  LargeBuffer<Entry> entries_;
  LargeBuffer<std::uint32_t> sorted_;
  std::vector<std::uint32_t> tileStarts_;
};

}  // namespace marsh::software
