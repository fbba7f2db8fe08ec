#include "assets/gltf/instances.h"

#include <glm/gtc/quaternion.hpp>

#include "assets/decompose.h"
#include "assets/finite.h"
#include "assets/gltf/accessor.h"
#include "assets/gltf/document.h"
#include "assets/gltf/stored_values.h"
#include "core/fail.h"

namespace marsh::gltf {
namespace {

/// Roughly what a scene spends on each instance of each part: a transform, a colour and a box.
constexpr std::uint64_t kInstanceCost = 88;

void fillInstances(const Document& document, const Value& attributes, ModelData::Node& node) {
  const std::string firstName = attributes.Keys().front();
  const Selection all = Accessor(document, getInteger(attributes, firstName, 0), firstName).selectAll();
  document.context.geometryBudget.spend(all.count * (kInstanceCost * node.parts.size() + sizeof(glm::mat4x3)));
  const auto find = [&](const char* name) -> std::optional<Accessor> {
    if (!attributes.Has(name)) return {};
    Accessor accessor(document, getInteger(attributes, name, 0), name);
    if (accessor.getCount() != all.count) {
      accessor.refuse(fmt::format("has {} elements, but {} has {}", accessor.getCount(), firstName, all.count));
    }
    return accessor;
  };

  std::vector<glm::vec3> positions;
  std::vector<glm::vec4> rotations;
  std::vector<glm::vec3> scales;
  if (const auto accessor = find("TRANSLATION")) positions = accessor->read<glm::vec3>(all);
  if (auto accessor = find("ROTATION")) rotations = accessor->normalize().read<glm::vec4>(all);
  if (const auto accessor = find("SCALE")) scales = accessor->read<glm::vec3>(all);
  // The extension leaves colours to applications, and this is the name that they use.
  if (auto accessor = find("_COLOR_0")) node.instanceColors = accessor->readColors(all);

  node.instances.reserve(all.count);
  for (std::size_t i = 0; i < all.count; ++i) {
    Decomposition linear;
    if (!rotations.empty()) {
      linear.rotation = glm::normalize(glm::dquat(rotations[i].w, rotations[i].x, rotations[i].y, rotations[i].z));
    }
    if (!scales.empty()) linear.scale = scales[i];
    glm::mat4x3& instance = node.instances.emplace_back(linear.toMatrix());
    if (!positions.empty()) instance[3] = positions[i];
  }
  if (!areFinite(node.instances)) fail("the transform of an instance is not finite");
  if (all.count == 0) node.parts.clear();
}

/// The extension's own attributes cannot shear.
void readTrueTransforms(const Accessor& accessor, ModelData::Node& node) {
  if (accessor.getCount() != node.instances.size()) {
    accessor.refuse(fmt::format("has {} elements for {} instances", accessor.getCount(), node.instances.size()));
  }
  node.instances.clear();
  for (const glm::mat4& matrix : accessor.read<glm::mat4>(accessor.selectAll())) node.instances.emplace_back(matrix);
}

}  // namespace

void readInstances(const Document& document, int source, ModelData::Node& node) {
  const Value& attributes =
      getMember(getExtension(document.model.nodes[source].extensions, "EXT_mesh_gpu_instancing"), "attributes");
  if (!attributes.IsObject()) return;
  try {
    fillInstances(document, attributes, node);
    const int matrices = getInteger(getStored(document.model.nodes[source]), "instances", -1);
    if (matrices >= 0) readTrueTransforms(Accessor(document, matrices, "instances"), node);
  } catch (const Error& error) {
    fail("the instances of nodes[{}]: {}", source, error.what());
  }
}

}  // namespace marsh::gltf
