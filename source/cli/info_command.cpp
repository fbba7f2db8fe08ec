#include <fmt/core.h>
#include <marshlight/scene/scene_manager.h>

#include "commands.h"
#include "framing.h"
#include "json_reports.h"
#include "stage.h"
#include "terminal.h"

namespace marsh::cli {
namespace {

void countPrimitives(ModelReport& report) {
  visitAllMeshes(*report.model, [&](const MeshPlacement& placement) {
    const Mesh& mesh = placement.mesh;
    const Topology topology = mesh.getData().topology;
    if (topology == Topology::Triangles) report.triangles += mesh.getPrimitiveCount();
    if (topology == Topology::Lines) report.lines += mesh.getPrimitiveCount();
    if (topology == Topology::Points) report.points += mesh.getPrimitiveCount();
  });
}

template <class Value>
void printRow(std::string_view label, const Value& value) {
  fmt::print("{:<12}{}\n", label, value);
}

/// `describe` gives an item's name and its details.
template <class Item, class Describe>
void printList(std::string_view label, const std::vector<Item>& items, const Describe& describe) {
  printRow(label, items.size());
  for (std::size_t index = 0; index < items.size(); ++index) {
    const std::pair<std::string, std::string> text = describe(items[index]);
    fmt::print("  {:<4}{} ({})\n", index, text.first.empty() ? "unnamed" : toPrintable(text.first), text.second);
  }
}

std::string toText(const glm::vec3& point) {
  return fmt::format("({:.6g}, {:.6g}, {:.6g})", point.x, point.y, point.z);
}

void print(const ModelReport& report) {
  const ModelNode& model = *report.model;
  printRow("file", toPrintable(model.getName()));
  printRow("triangles", report.triangles);
  if (report.lines > 0) printRow("lines", report.lines);
  if (report.points > 0) printRow("points", report.points);
  printRow("bounds", report.bounds.isEmpty() ? "none" : toText(report.bounds.min) + " to " + toText(report.bounds.max));
  printList("animations", model.getAnimations(), [](const ModelAnimation& animation) {
    return std::pair(animation.name, fmt::format("{:.3f} s", animation.duration));
  });
  printList("cameras", model.getCameras(), [](const Ref<CameraNode>& camera) {
    return std::pair(camera->getName(), getProjectionName(camera->getLens()));
  });
  printList("materials", model.getMaterials(), [](const Ref<Material>& material) {
    return std::pair(material->name, fmt::format("{}, {}{}", getShadingName(*material), getAlphaModeName(*material),
                                                 material->doubleSided ? ", double-sided" : ""));
  });
  printList("textures", model.getTextures(), [](const ModelTexture& texture) {
    const Size size = texture.texture->getSize();
    return std::pair(texture.name, fmt::format("{}x{}", size.width, size.height));
  });
}

}  // namespace

void info(const Arguments& arguments) {
  const Stage stage(arguments, getParametersWithoutDriver(arguments), Stage::Contents::ModelAlone);
  ModelReport report{.model = stage.getModel(), .bounds = stage.getDevice().getSceneManager().computeTightBounds()};
  countPrimitives(report);
  if (arguments.json) {
    fmt::print("{}\n", toJson(report));
  } else {
    print(report);
  }
}

}  // namespace marsh::cli
