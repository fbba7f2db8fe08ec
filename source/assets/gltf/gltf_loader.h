#pragma once

#include <marshlight/assets/model_data.h>

namespace marsh {
class LoadContext;
}

namespace marsh::gltf {

/// Loads as `kGltfFormat` does, within the same limits, but reads only the headers of images and leaves each one pixel.
ModelData loadWithBlankImages(LoadContext& context);

}  // namespace marsh::gltf
