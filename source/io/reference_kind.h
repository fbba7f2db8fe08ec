#pragma once

#include <cstdint>

namespace marsh {

/// What a model wants a file for. Images are looked for more widely.
enum class ReferenceKind : std::uint8_t { Data, Image };

}  // namespace marsh
