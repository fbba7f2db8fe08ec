#pragma once

#include <marshlight/assets/model_data.h>

namespace marsh::gltf {

struct Document;

/// One for each of the file's, so that their indices hold. One that cannot be used gets a warning and a default lens.
std::vector<ModelData::Camera> readCameras(const Document& document);
/// One for each of the file's, with values outside their ranges clamped.
std::vector<ModelData::Light> readLights(const Document& document);

}  // namespace marsh::gltf
