#pragma once

#include <marshlight/video/surface_images.h>

#include <array>

#include "video/backend.h"

namespace marsh {

/// One of the SurfaceImages, which a pass draws as four bytes for each pixel.
struct SurfaceChannel {
  bool SurfaceChannels::* isWanted;
  /// The shaders' feature that writes it.
  int bit;
  /// The bytes that stand for nothing.
  Color blank;
  void (*decode)(const Image& bytes, SurfaceImages& images);
};

extern const std::array<SurfaceChannel, 3> kSurfaceChannels;

}  // namespace marsh
