#pragma once

#include <tiny_gltf.h>

#include "assets/gltf/checked_json.h"
#include "assets/load_context.h"

namespace marsh::gltf {

/// A parsed file. Every index in `model` is in range, or -1 where it is absent.
struct Document {
  /// Reads the buffers too.
  explicit Document(LoadContext& loadContext);

  LoadContext& context;
  /// Without buffers and images.
  tinygltf::Model model;
  /// The bytes of each buffer view.
  std::vector<ByteSpan> views;
  std::vector<ImageEntry> images;
  std::uint64_t totalBufferSize = 0;
};

}  // namespace marsh::gltf
