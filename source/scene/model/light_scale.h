#pragma once

#include <marshlight/scene/light_node.h>

#include <span>

namespace marsh {

/// What to multiply `lights` by, so that what is within `bounds` shows at an exposure of 1. It is 1 if that does
/// already. Files in real-world units are hundreds of times too bright: daylight is 100,000 lux, and white is pi.
float chooseLightScale(std::span<const Ref<LightNode>> lights, const Box& bounds);

}  // namespace marsh
