#pragma once

#include <marshlight/assets/model_data.h>

#include <cstdint>
#include <functional>
#include <string>
#include <vector>

namespace marsh {

struct GlbOptions {
  /// The threads that encode images, or 0 for one on each core.
  int threads = 0;
  /// Told of whatever had to be changed or left out.
  std::function<void(const std::string& message)> onWarning{};
};

/// The bytes of a valid .glb file that loads back as `model` would show. The same model gives the same bytes.
/// Throws `Error` if the model is not valid, or would be past 4 GiB or another limit of the loader.
std::vector<std::uint8_t> encodeGlb(const ModelData& model, const GlbOptions& options = {});

}  // namespace marsh
