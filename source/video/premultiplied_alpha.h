#pragma once

#include <marshlight/assets/image.h>

namespace marsh {

/// The bytes that a target stores for `color`: multiplied by alpha in linear light, then encoded as sRGB.
Color premultiply(Color color);
/// Turns the bytes of a target back into colours.
void unpremultiply(Image& image);

}  // namespace marsh
