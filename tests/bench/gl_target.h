#pragma once

#include <marshlight/assets/image.h>

namespace marsh::bench {

/// Makes the current OpenGL context draw into sRGB colour and float depth, and clear to kBackground.
void bindNewGlTarget(Size size);
/// Rows are in OpenGL's order, from the bottom.
Image readGlTarget(Size size);

}  // namespace marsh::bench
