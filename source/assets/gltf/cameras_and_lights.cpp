#include "assets/gltf/cameras_and_lights.h"

#include <algorithm>
#include <cmath>
#include <glm/gtc/type_ptr.hpp>
#include <numbers>

#include "assets/gltf/document.h"
#include "assets/gltf/stored_values.h"
#include "core/fail.h"

namespace marsh::gltf {
namespace {

/// The specification only advises against half a turn or more, which no picture can show.
constexpr double kWidestFieldOfView = std::numbers::pi * 179.0 / 180.0;

ModelData::Camera readCamera(const tinygltf::Camera& source) {
  ModelData::Camera camera{.name = source.name, .orthographic = source.type == "orthographic"};
  if (camera.orthographic) {
    camera.height = 2.0f * static_cast<float>(std::abs(source.orthographic.ymag));
    camera.nearPlane = static_cast<float>(source.orthographic.znear);
    camera.farPlane = static_cast<float>(source.orthographic.zfar);
    if (camera.height == 0.0f || std::isinf(camera.height)) fail("a finite ymag other than 0");
    if (std::isinf(camera.farPlane - camera.nearPlane)) fail("a finite depth");
  } else {
    camera.fieldOfView = static_cast<float>(std::min(source.perspective.yfov, kWidestFieldOfView));
    camera.nearPlane = static_cast<float>(source.perspective.znear);
    const auto farPlane = static_cast<float>(source.perspective.zfar);
    camera.farPlane = farPlane == 0.0f ? std::numeric_limits<float>::infinity() : farPlane;
    if (camera.fieldOfView <= 0.0f || camera.nearPlane <= 0.0f) fail("a whole lens, with any yfov and znear above 0");
  }
  if (camera.farPlane <= camera.nearPlane) fail("a zfar above its znear");
  return camera;
}

ModelData::Light readLight(const tinygltf::Light& source) {
  ModelData::Light light{.name = source.name,
                         .intensity = std::max(static_cast<float>(source.intensity), 0.0f),
                         .range = std::max(static_cast<float>(source.range), 0.0f)};
  if (!source.color.empty()) light.color = glm::max(glm::make_vec3(source.color.data()), 0.0);
  if (source.type == "point") light.type = ModelData::Light::Type::Point;
  if (source.type != "spot") return light;
  light.type = ModelData::Light::Type::Spot;
  light.outerConeAngle =
      std::clamp(static_cast<float>(source.spot.outerConeAngle), 0.0f, std::numbers::pi_v<float> / 2);
  light.innerConeAngle = std::clamp(static_cast<float>(source.spot.innerConeAngle), 0.0f, light.outerConeAngle);
  return light;
}

}  // namespace

std::vector<ModelData::Camera> readCameras(const Document& document) {
  std::vector<ModelData::Camera> cameras;
  for (const tinygltf::Camera& source : document.model.cameras) {
    try {
      readStored(getStored(source), cameras.emplace_back(readCamera(source)));
    } catch (const Error& need) {
      document.context.warn(
          fmt::format("cameras[{}] needs {}, so it has the default lens", cameras.size(), need.what()));
      cameras.push_back({.name = source.name});
    }
  }
  return cameras;
}

std::vector<ModelData::Light> readLights(const Document& document) {
  std::vector<ModelData::Light> lights;
  lights.reserve(document.model.lights.size());
  for (const tinygltf::Light& source : document.model.lights) {
    readStored(getStored(source), lights.emplace_back(readLight(source)));
  }
  return lights;
}

}  // namespace marsh::gltf
