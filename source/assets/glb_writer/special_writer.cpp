#include "assets/glb_writer/special_writer.h"

#include <cmath>
#include <glm/common.hpp>
#include <glm/geometric.hpp>

namespace marsh::glb {
namespace {

/// The most cells along a side of a terrain's stand-in.
constexpr int kMaxStandInCells = 128;

/// A grid of `cells`, with `place(sample)` at each corner. It faces where rows cross columns, as +Z crosses +X.
template <class Place>
MeshData makeGrid(glm::ivec2 cells, const Place& place) {
  MeshData mesh;
  for (int row = 0; row <= cells.y; ++row) {
    for (int column = 0; column <= cells.x; ++column) {
      const glm::ivec2 sample(column, row);
      const auto getSlope = [&](glm::ivec2 step) {
        return place(glm::min(sample + step, cells)) - place(glm::max(sample - step, 0));
      };
      const auto corner = static_cast<std::uint32_t>(mesh.positions.size());
      const std::uint32_t below = corner + cells.x + 1;
      mesh.positions.push_back(place(sample));
      mesh.normals.push_back(glm::cross(getSlope({0, 1}), getSlope({1, 0})));
      mesh.texCoords.push_back(glm::vec2(sample) / glm::vec2(cells));
      if (row == cells.y || column == cells.x) continue;
      mesh.indices.insert(mesh.indices.end(), {corner, below, below + 1, corner, below + 1, corner + 1});
    }
  }
  return mesh;
}

MeshData makeStandIn(const BillboardOptions& options) {
  MeshData mesh = makeGrid({1, 1}, [&](glm::ivec2 corner) {
    const glm::vec2 point = (glm::vec2(corner) - options.anchor) * options.size * glm::vec2(1.0f, -1.0f);
    const float cosine = std::cos(options.roll);
    const float sine = std::sin(options.roll);
    return glm::vec3(point.x * cosine - point.y * sine, point.x * sine + point.y * cosine, 0.0f);
  });
  if (options.color != glm::vec4(1.0f)) mesh.colors.assign(4, glm::clamp(options.color, 0.0f, 1.0f));
  return mesh;
}

MeshData makeStandIn(const SpecialNode::Terrain& terrain) {
  const glm::ivec2 last(terrain.map.size.width - 1, terrain.map.size.height - 1);
  const glm::ivec2 cells = glm::clamp(last, 1, kMaxStandInCells);
  return makeGrid(cells, [&](glm::ivec2 corner) {
    const glm::ivec2 sample(glm::dvec2(corner) * glm::dvec2(last) / glm::dvec2(cells));
    const float height = terrain.map.heights[static_cast<std::size_t>(sample.y) * (last.x + 1) + sample.x];
    const glm::vec2 place = (glm::vec2(sample) - glm::vec2(last) * 0.5f) * terrain.options.spacing;
    return glm::vec3(place.x, height * terrain.options.heightScale, place.y);
  });
}

MeshData makeStandIn(const WaterOptions& options) {
  return makeGrid({1, 1}, [&](glm::ivec2 corner) {
    const glm::vec2 place = (glm::vec2(corner) - 0.5f) * options.size;
    return glm::vec3(place.x, 0.0f, place.y);
  });
}

}  // namespace

void SpecialWriter::describe(const SpecialNode& special, JsonObject& own) {
  if (const auto* billboard = std::get_if<SpecialNode::Billboard>(&special.data)) {
    own.set("billboard", nameMaterial(billboard->material).setFields(billboard->options));
  } else if (const auto* terrain = std::get_if<SpecialNode::Terrain>(&special.data)) {
    const JsonObject heights = describeGrid(file_, terrain->map.size, terrain->map.heights, "a terrain");
    own.set("terrain", nameMaterial(terrain->material).setFields(*terrain).set("heights", heights));
  } else if (const auto* water = std::get_if<SpecialNode::Water>(&special.data)) {
    own.set("water", water->options);
  } else {
    own.set("particles", describeParticles(std::get<SpecialNode::ParticleSystem>(special.data)));
  }
}

JsonObject SpecialWriter::describeParticles(SpecialNode::ParticleSystem system) {
  if (system.emitter.shape && !system.shape) file_.warn("an emitter's shape is code, which is left out");
  JsonObject result = nameMaterial(system.material);
  if (system.shape && system.shape->kind == SpecialNode::Shape::Kind::Mesh) {
    const MeshWriter::Part part{&pick(model_.meshes, system.shape->mesh, "mesh"), addMaterial(system.material)};
    if (part.mesh->positions.empty()) {
      system.shape.reset();
    } else {
      result.set("shapeMesh", meshes_.add({&part, 1}));
    }
  }
  // JSON's numbers do not hold 64 bits.
  return result.setFields(system).set("seed", std::to_string(system.seed));
}

std::optional<std::size_t> SpecialWriter::addStandIn(const SpecialNode& special) {
  MeshWriter::Part part;
  if (const auto* billboard = std::get_if<SpecialNode::Billboard>(&special.data)) {
    part = {&standIns_.emplace_back(makeStandIn(billboard->options)), addMaterial(billboard->material)};
  } else if (const auto* terrain = std::get_if<SpecialNode::Terrain>(&special.data)) {
    part = {&standIns_.emplace_back(makeStandIn(*terrain)), addMaterial(terrain->material)};
  } else if (const auto* water = std::get_if<SpecialNode::Water>(&special.data)) {
    const glm::vec4 color = water->options.color;
    const MaterialProperties look{
        .baseColor = color, .roughness = 0.1f, .alphaMode = color.a < 1.0f ? AlphaMode::Blend : AlphaMode::Opaque};
    part = {&standIns_.emplace_back(makeStandIn(water->options)), materials_.add(ModelData::Material{"water", look})};
  } else {
    return {};
  }
  return meshes_.add({&part, 1});
}

std::optional<MaterialWriter::Entry> SpecialWriter::addMaterial(std::optional<std::size_t> material) {
  if (!material) return {};
  return materials_.add(*material);
}

JsonObject SpecialWriter::nameMaterial(std::optional<std::size_t> material) {
  if (!material) return {};
  return JsonObject().set("material", materials_.add(*material).index);
}

}  // namespace marsh::glb
