#pragma once

#include <optional>

#include "core/bytes.h"

namespace marsh::gltf {

struct Container {
  std::string_view json{};
  /// A .glb file's own buffer.
  std::optional<ByteSpan> binary{};
};

/// Finds the parts of a .glb or .gltf file, and checks that the JSON is within the limits of size and nesting.
Container openContainer(ByteSpan file);

}  // namespace marsh::gltf
