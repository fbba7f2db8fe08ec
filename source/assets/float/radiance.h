#pragma once

#include <marshlight/assets/float_image.h>
#include <marshlight/assets/image.h>

#include <glm/mat3x3.hpp>

#include <optional>

#include "core/bytes.h"

// Radiance pictures (.hdr). The calls throw an `Error` that gives the cause alone.
namespace marsh {

struct RadianceHeader {
  Size size{};
  /// Each scanline is a column of the picture, where it is usually a row.
  bool storesColumns = false;
  bool startsAtRight = false;
  bool startsAtBottom = false;
  /// From stored values to linear light, unless they are that already.
  std::optional<glm::mat3> toLight{};
  bool hasCarriageReturns = false;
  /// The rest of the file.
  ByteSpan scanlines{};
};

/// Whether a file starts as a Radiance picture does.
bool isRadiance(ByteSpan bytes);
/// Refuses a size above the limits.
RadianceHeader readRadianceHeader(ByteSpan bytes);
FloatImage decodeRadiance(ByteSpan bytes);

/// Also refuses a size that the file is too short for.
Size readRadianceSize(ByteSpan bytes);
/// To sRGB, with light above 1 clipped. `image` has the size that the header states.
void decodeClippedRadiance(ByteSpan bytes, Image& image);

/// Refuses a size that `loadFloatImage` does not read.
void checkFloatImageSize(Size size);

}  // namespace marsh
