#include <marshlight/scene/terrain_node.h>

#include <glm/mat2x2.hpp>
#include <glm/matrix.hpp>

#include "scene/checks.h"
#include "scene/nodes/patch_meshes.h"

namespace marsh {

struct TerrainNode::State {
  HeightField field;
  PatchTree tree{field};
  PatchMeshes meshes{};
  /// Null until a query wants them.
  std::vector<Ref<Mesh>> tiles = std::vector<Ref<Mesh>>(tree.getTileCount());
};

Ref<TerrainNode> TerrainNode::create(HeightMap map, const TerrainOptions& options, Ref<Material> material) {
  return new TerrainNode(std::move(map), options, std::move(material));
}

TerrainNode::TerrainNode(HeightMap map, const TerrainOptions& options, Ref<Material> material)
    : state_(new State{HeightField(std::move(map), options)}) {
  setMaterial(std::move(material));
}

TerrainNode::~TerrainNode() = default;

void TerrainNode::setMaterial(Ref<Material> material) {
  material_ = material ? std::move(material) : Material::create({.shading = Shading::Lambert});
}

void TerrainNode::setMaxPixelError(float pixels) {
  checkNotNegative("TerrainNode::setMaxPixelError: the error", pixels);
  maxPixelError_ = pixels;
}

HeightMap TerrainNode::getHeightMap() const {
  return state_->field.toHeightMap();
}

glm::vec2 TerrainNode::getSpacing() const {
  return state_->field.getSpacing();
}

std::optional<glm::dvec2> TerrainNode::findInMap(const char* call, float x, float z) const {
  const glm::dmat4 world(getWorldTransform());
  if (std::abs(world[1].x) + std::abs(world[1].z) > 1e-4 * std::abs(world[1].y)) {
    fail("TerrainNode::{}: the terrain is tilted, so it has no one height at a place", call);
  }
  const glm::dmat2 level(world[0].x, world[0].z, world[2].x, world[2].z);
  const glm::dvec2 place = state_->field.toMap(glm::inverse(level) * glm::dvec2(x - world[3].x, z - world[3].z));
  const glm::dvec2 inside = glm::clamp(place, glm::dvec2(0.0), glm::dvec2(state_->field.getLastSample()));
  // The very edge counts as inside, however it is rounded.
  if (!(glm::distance(place, inside) <= 1e-3)) return std::nullopt;
  return inside;
}

std::optional<float> TerrainNode::getHeight(float x, float z) const {
  const std::optional<glm::dvec2> place = findInMap("getHeight", x, z);
  if (!place) return std::nullopt;
  const HeightField& field = state_->field;
  const glm::vec3 position = field.interpolate(*place, [&](glm::ivec2 sample) { return field.getPosition(sample); });
  return (getWorldTransform() * glm::vec4(position, 1.0f)).y;
}

std::optional<glm::vec3> TerrainNode::getNormal(float x, float z) const {
  const std::optional<glm::dvec2> place = findInMap("getNormal", x, z);
  if (!place) return std::nullopt;
  const HeightField& field = state_->field;
  const glm::vec3 normal = field.interpolate(*place, [&](glm::ivec2 sample) { return field.getNormal(sample); });
  // Cofactors turn a normal as the inverse transpose does, and exist for a terrain that is scaled flat too.
  const glm::dmat3 axes(glm::mat3{getWorldTransform()});
  const glm::dmat3 cofactors(glm::cross(axes[1], axes[2]), glm::cross(axes[2], axes[0]), glm::cross(axes[0], axes[1]));
  const glm::dvec3 turned = glm::normalize(cofactors * glm::dvec3(normal));
  return glm::vec3((turned.y < 0.0) == (axes[1].y < 0.0) ? turned : -turned);
}

Box TerrainNode::getLocalBounds() const {
  return state_->tree.getBounds();
}

void TerrainNode::visitMeshes(const MeshVisitor& visit) const {
  visitWantedMeshes([](const Box& /*box*/) { return std::optional(0.0); }, visit);
}

void TerrainNode::visitWantedMeshes(const BoxRanker& rank, const MeshVisitor& visit) const {
  const glm::mat4x3 world(getWorldTransform());
  const auto rankInWorld = [&](const Box& box) { return rank(box.transformed(world)); };
  const auto visitTile = [&](std::size_t number, const SampleGrid& grid) {
    Ref<Mesh>& tile = state_->tiles[number];
    if (!tile) tile = Mesh::create(triangulate(state_->field, grid));
    visit({*tile, material_.get(), world, {}, number});
  };
  state_->tree.visitTiles(std::ref(rankInWorld), std::ref(visitTile));
}

void TerrainNode::draw(DrawContext& context) {
  const glm::mat4x3 world(getWorldTransform());
  state_->meshes.startView();
  for (const ChosenPatch& patch : state_->tree.choose(context, world, maxPixelError_, material_->castsShadows)) {
    context.draw(state_->meshes.get(state_->field, patch), *material_, {.shadowOnly = patch.shadowOnly});
  }
}

}  // namespace marsh
