#include "json_reports.h"

#include <nlohmann/json.hpp>

#include <array>

namespace marsh::cli {
namespace {

/// Keeps keys in order, and prints a float with no more digits than it has.
using Json =
    nlohmann::basic_json<nlohmann::ordered_map, std::vector, std::string, bool, std::int64_t, std::uint64_t, float>;

/// In ASCII, which no terminal takes for a command.
std::string dump(const Json& json) {
  return json.dump(2, ' ', true, Json::error_handler_t::replace);
}

Json toJson(const Box& box) {
  if (box.isEmpty()) return nullptr;
  return {{"min", {box.min.x, box.min.y, box.min.z}}, {"max", {box.max.x, box.max.y, box.max.z}}};
}

Json toRows(const glm::mat4& matrix) {
  Json rows = Json::array();
  for (int row = 0; row < 4; ++row) rows.push_back({matrix[0][row], matrix[1][row], matrix[2][row], matrix[3][row]});
  return rows;
}

template <class Item, class Describe>
Json listOf(const std::vector<Item>& items, const Describe& describe) {
  Json list = Json::array();
  for (const Item& item : items) list.push_back(describe(item));
  return list;
}

Json describeAnimation(const ModelAnimation& animation) {
  return {{"name", animation.name}, {"duration", animation.duration}};
}

Json describeCamera(const Ref<CameraNode>& camera) {
  return {{"name", camera->getName()}, {"projection", getProjectionName(camera->getLens())}};
}

Json describeMaterial(const Ref<Material>& material) {
  return {{"name", material->name},
          {"shading", getShadingName(*material)},
          {"alpha_mode", getAlphaModeName(*material)},
          {"double_sided", material->doubleSided}};
}

Json describeTexture(const ModelTexture& texture) {
  const Size size = texture.texture->getSize();
  return {{"name", texture.name}, {"width", size.width}, {"height", size.height}};
}

}  // namespace

std::string toJson(const CameraReport& report) {
  const glm::vec2 half = glm::vec2(report.size.width, report.size.height) / 2.0f;
  return dump({{"width", report.size.width},
               {"height", report.size.height},
               {"projection", getProjectionName(report.lens)},
               {"fx", report.projection[0][0] * half.x},
               {"fy", report.projection[1][1] * half.y},
               {"cx", half.x - 0.5f},
               {"cy", half.y - 0.5f},
               {"view_matrix", toRows(report.view)},
               {"projection_matrix", toRows(report.projection)}});
}

std::string toJson(const ModelReport& report) {
  const ModelNode& model = *report.model;
  return dump({{"file", model.getName()},
               {"triangles", report.triangles},
               {"lines", report.lines},
               {"points", report.points},
               {"bounds", toJson(report.bounds)},
               {"animations", listOf(model.getAnimations(), describeAnimation)},
               {"cameras", listOf(model.getCameras(), describeCamera)},
               {"materials", listOf(model.getMaterials(), describeMaterial)},
               {"textures", listOf(model.getTextures(), describeTexture)}});
}

std::string toJson(const BenchReport& report) {
  return dump({{"driver", toString(report.driver)},
               {"description", report.description},
               {"width", report.size.width},
               {"height", report.size.height},
               {"triangles", report.frame.triangles},
               {"draw_calls", report.frame.drawCalls},
               {"frames", report.times.size()},
               {"warm_up_ms", report.warmUp},
               {"min_ms", report.min},
               {"median_ms", report.median},
               {"mean_ms", report.mean},
               {"max_ms", report.max},
               {"frame_times_ms", report.times}});
}

const char* getProjectionName(const Lens& lens) {
  return lens.orthographic ? "orthographic" : "perspective";
}

const char* getShadingName(const Material& material) {
  return std::array{"pbr", "lambert", "unlit", "blinn-phong"}.at(static_cast<std::size_t>(material.shading));
}

const char* getAlphaModeName(const Material& material) {
  return std::array{"opaque", "mask", "blend", "additive"}.at(static_cast<std::size_t>(material.alphaMode));
}

std::string toValidUtf8(std::string_view text) {
  return Json::parse(dump(text)).get<std::string>();
}

}  // namespace marsh::cli
