#pragma once

#include <cstdint>

// A kernel reads and writes rows: one scalar for each vertex or pixel of a batch. The component of a shader input or
// output at some location is row `4 * location + component`.
namespace marsh::shader {

inline constexpr std::uint32_t kVaryingLocations = 10;
inline constexpr std::uint32_t kVaryingRows = 4 * kVaryingLocations;

/// Vertex inputs from this location on are the same for a whole instance.
inline constexpr std::uint32_t kFirstInstanceLocation = 11;
inline constexpr std::uint32_t kFirstExtraLocation = 14;
inline constexpr std::uint32_t kInputLocations = 16;
inline constexpr std::uint32_t kInputRows = 4 * kInputLocations;
/// The uniform blocks through which the position kernel reads its instance.
inline constexpr std::uint32_t kInstanceBlock = 3;
inline constexpr std::uint32_t kExtraBlock = 4;

inline constexpr std::uint32_t kFrontFacingRow = kVaryingRows;
inline constexpr std::uint32_t kPositionRow = kVaryingRows;
inline constexpr std::uint32_t kPointSizeRow = kPositionRow + 4;
inline constexpr std::uint32_t kDiscardRow = kPointSizeRow + 1;
inline constexpr std::uint32_t kOutputRows = kDiscardRow + 1;

/// Where a fragment input is interpolated. Derivatives are differences between these.
enum SamplePoint : std::uint8_t { kAtPixel, kAtRightNeighbor, kAtLowerNeighbor, kSamplePointCount };

}  // namespace marsh::shader
