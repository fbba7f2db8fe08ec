#include "assets/glb_writer/mesh_writer.h"

#include <algorithm>
#include <cmath>
#include <glm/common.hpp>
#include <glm/geometric.hpp>

#include "assets/finite.h"
#include "assets/gltf/schema.h"

namespace marsh::glb {
namespace {

constexpr AccessorOptions kAttribute{.use = Use::Vertices};
constexpr AccessorOptions kPositionOffsets{.use = Use::Vertices, .hasBounds = true, .maySkipZeros = true};
constexpr AccessorOptions kDirectionOffsets{.use = Use::Vertices, .maySkipZeros = true};

void checkMesh(const MeshData& mesh) {
  const std::size_t count = mesh.positions.size();
  const auto fits = [&](const auto&... lists) { return ((lists.empty() || lists.size() == count) && ...); };
  bool allFit = fits(mesh.normals, mesh.tangents, mesh.texCoords, mesh.secondTexCoords, mesh.colors, mesh.joints) &&
                mesh.joints.size() == mesh.jointWeights.size();
  bool isFinite = areFinite(mesh.positions) && areFinite(mesh.jointWeights);
  for (const MorphTarget& target : mesh.morphTargets) {
    allFit = allFit && fits(target.positions, target.normals, target.tangents);
    isFinite = isFinite && areFinite(target.positions) && areFinite(target.normals) && areFinite(target.tangents);
  }
  for (const CustomAttribute& attribute : mesh.customAttributes) allFit = allFit && fits(attribute.values);
  if (!allFit) fail("a mesh has an attribute that is not as long as its {} positions", count);
  if (!isFinite) fail("a mesh has a position, a joint weight or a morph target that is not finite");
  if (mesh.customAttributes.size() > kMaxCustomAttributes) fail("a mesh has too many custom attributes");

  std::uint32_t highest = 0;
  for (const std::uint32_t index : mesh.indices) highest = std::max(highest, index);
  if (highest >= count) fail("a mesh has the index {}, but only {} vertices", highest, count);
  const std::size_t corners = static_cast<std::size_t>(mesh.topology) + 1;
  if ((mesh.indices.empty() ? count : mesh.indices.size()) % corners != 0)
    fail("a mesh's last primitive is incomplete");
}

bool isUnit(const glm::vec3& direction) {
  return std::abs(glm::dot(direction, direction) - 1.0f) < 1e-3f;
}

/// Gives each direction a length of 1, or 0 if it has none. Returns the factors that did so.
template <class T>
std::vector<float> scaleToUnit(std::vector<T>& directions) {
  std::vector<float> factors(directions.size(), 1.0f);
  for (std::size_t vertex = 0; vertex < directions.size(); ++vertex) {
    const glm::vec3 direction(directions[vertex]);
    if (isUnit(direction)) continue;
    const double length = glm::length(glm::dvec3(direction));
    const bool hasLength = length > 1e-18 && std::isfinite(length);
    if (hasLength) factors[vertex] = static_cast<float>(1.0 / length);
    for (int axis = 0; axis < 3; ++axis)
      directions[vertex][axis] = hasLength ? direction[axis] * factors[vertex] : 0.0f;
  }
  return factors;
}

/// A vertex with no normal takes that of one of its triangles.
void fillMissingNormals(const MeshData& mesh, std::vector<glm::vec3>& normals) {
  const std::size_t cornerCount = mesh.indices.empty() ? normals.size() : mesh.indices.size();
  for (std::size_t first = 0; mesh.topology == Topology::Triangles && first < cornerCount; first += 3) {
    std::array corners = {first, first + 1, first + 2};
    for (std::size_t& corner : corners) corner = mesh.indices.empty() ? corner : mesh.indices[corner];
    for (const std::size_t vertex : corners) {
      if (normals[vertex] != glm::vec3(0.0f)) continue;
      const auto edge = [&](int to) {
        return glm::dvec3(mesh.positions[corners[to]]) - glm::dvec3(mesh.positions[corners[0]]);
      };
      const glm::dvec3 face = glm::cross(edge(1), edge(2));
      if (glm::length(face) > 0.0) normals[vertex] = glm::normalize(face);
    }
  }
  std::ranges::replace(normals, glm::vec3(0.0f), glm::vec3(0.0f, 1.0f, 0.0f));
}

/// Names each joint once, with shares that add up to exactly 1, so that normalising them again changes nothing.
void tidyInfluences(glm::u16vec4& joints, glm::vec4& weights) {
  constexpr double kSteps = 1 << 24;
  glm::dvec4 shares = glm::max(glm::dvec4(weights), 0.0);
  for (int slot = 1; slot < 4; ++slot) {
    for (int earlier = 0; earlier < slot; ++earlier) {
      if (joints[earlier] == joints[slot] && shares[earlier] > 0.0) shares[earlier] += std::exchange(shares[slot], 0.0);
    }
  }
  if (shares == glm::dvec4(0.0)) shares.x = 1.0;
  const double total = shares.x + shares.y + shares.z + shares.w;
  const glm::u16vec4 source = std::exchange(joints, glm::u16vec4(0));
  weights = glm::vec4(0.0f);
  double sum = 0.0;
  double given = 0.0;
  for (int slot = 0, kept = 0; slot < 4; ++slot) {
    sum += shares[slot];
    const double steps = std::floor(sum / total * kSteps + 0.5) - given;
    if (steps == 0.0) continue;
    given += steps;
    joints[kept] = source[slot];
    weights[kept++] = static_cast<float>(steps / kSteps);
  }
}

/// glTF wants an underscore first.
std::string toAttributeKey(std::string_view name) {
  std::string key = name.starts_with('_') ? "" : "_";
  for (const char letter : name) key += letter > ' ' && letter <= '~' && letter != '"' && letter != '\\' ? letter : '_';
  return key;
}

}  // namespace

std::size_t MeshWriter::add(std::span<const Part> parts, std::size_t targetCount, std::size_t jointCount) {
  JsonList primitives;
  std::vector<std::string> names(targetCount);
  for (const Part& part : parts) {
    primitives.add(describePrimitive(part, targetCount, jointCount));
    for (std::size_t i = 0; i < std::min(targetCount, part.mesh->morphTargets.size()); ++i) {
      if (names[i].empty()) names[i] = file_.checkName(part.mesh->morphTargets[i].name);
    }
  }
  JsonObject mesh;
  mesh.set("primitives", primitives);
  if (!std::ranges::all_of(names, &std::string::empty)) mesh.set("extras", JsonObject().set("targetNames", names));
  return meshes_.addOnce(mesh);
}

void MeshWriter::finish(JsonObject& root) const {
  GlbFile::setList(root, "meshes", meshes_, gltf::kLongList);
}

JsonObject MeshWriter::describePrimitive(const Part& part, std::size_t targetCount, std::size_t jointCount) {
  const MeshData& mesh = *part.mesh;
  if (!geometries_.contains(&mesh)) geometries_.emplace(&mesh, addGeometry(mesh));
  Geometry& geometry = geometries_.at(&mesh);

  // glTF wants every set that a map names. The engine reads the first in place of the second, and zeros for that.
  const int neededSets = part.material ? part.material->texCoordSets : 0;
  auto [first, second] = geometry.texCoords;
  if (!first && (second || neededSets > 0)) {
    first = file_.addAccessor(std::vector(mesh.positions.size(), glm::vec2(0.0f)), kAttribute);
  }
  if (!second && neededSets > 1) second = first;
  JsonObject attributes = geometry.attributes;
  attributes.set("TEXCOORD_0", first).set("TEXCOORD_1", second);
  if (jointCount > 0) {
    if (!geometry.joints) addJoints(mesh, geometry);
    if (geometry.jointsNeeded > jointCount)
      fail("a mesh needs {} joints, but its skin has {}", geometry.jointsNeeded, jointCount);
    attributes.set("JOINTS_0", geometry.joints).set("WEIGHTS_0", geometry.weights);
  }

  JsonObject primitive;
  primitive.set("attributes", attributes).set("indices", geometry.indices);
  if (part.material) primitive.set("material", part.material->index);
  if (mesh.topology != Topology::Triangles) primitive.set("mode", mesh.topology == Topology::Points ? 0 : 1);
  std::vector<JsonObject> targets = geometry.targets;
  targets.resize(targetCount);
  std::optional<std::size_t> noOffsets;
  for (JsonObject& target : targets) {
    if (!target.empty()) continue;
    if (!noOffsets)
      noOffsets = file_.addAccessor(std::vector(mesh.positions.size(), glm::vec3(0.0f)), kPositionOffsets);
    target.set("POSITION", noOffsets);
  }
  JsonObject own;
  own.set("attributes", geometry.trueAttributes).set("customAttributes", geometry.customAttributes);
  file_.setOwn(primitive.set("targets", targets), own);
  return primitive;
}

MeshWriter::Geometry MeshWriter::addGeometry(const MeshData& mesh) {
  checkMesh(mesh);
  Geometry geometry;
  geometry.attributes.set("POSITION", file_.addAccessor(mesh.positions, {.use = Use::Vertices, .hasBounds = true}));
  for (const MorphTarget& target : mesh.morphTargets) {
    JsonObject& offsets = geometry.targets.emplace_back();
    if (!target.positions.empty()) offsets.set("POSITION", file_.addAccessor(target.positions, kPositionOffsets));
  }
  addDirections(mesh, geometry);
  for (std::size_t set = 0; set < 2; ++set) {
    const std::vector<glm::vec2>& points = set == 0 ? mesh.texCoords : mesh.secondTexCoords;
    if (!points.empty())
      geometry.texCoords[set] = file_.addAccessor(makeFinite(points, "texture coordinates"), kAttribute);
  }
  addColors(mesh, geometry);
  addCustomAttributes(mesh, geometry);
  if (mesh.indices.empty()) return geometry;
  // The highest number of each type would restart a strip.
  if (mesh.positions.size() <= std::numeric_limits<std::uint16_t>::max()) {
    geometry.indices =
        file_.addAccessor(std::vector<std::uint16_t>(mesh.indices.begin(), mesh.indices.end()), {Use::Indices});
  } else {
    geometry.indices = file_.addAccessor(mesh.indices, {Use::Indices});
  }
  return geometry;
}

// Shaders normalise a direction after adding its offsets, so scaling both alike changes nothing.
void MeshWriter::addDirections(const MeshData& mesh, Geometry& geometry) {
  const auto addOffsets = [&](const char* key, auto member, const std::vector<float>& factors) {
    for (std::size_t target = 0; target < mesh.morphTargets.size(); ++target) {
      const std::vector<glm::vec3>* offsets = &(mesh.morphTargets[target].*member);
      if (offsets->empty()) continue;
      if (!factors.empty()) {
        std::vector<glm::vec3> scaled = *offsets;
        for (std::size_t vertex = 0; vertex < scaled.size(); ++vertex) scaled[vertex] *= factors[vertex];
        offsets = &makeFinite(file_.keep(std::move(scaled)), "morph targets");
      }
      geometry.targets[target].set(key, file_.addAccessor(*offsets, kDirectionOffsets));
    }
  };
  if (mesh.normals.empty()) return;
  const std::vector<glm::vec3>* normals = &mesh.normals;
  std::vector<float> factors;
  if (!std::ranges::all_of(mesh.normals, isUnit)) {
    std::vector<glm::vec3> tidy = mesh.normals;
    factors = scaleToUnit(tidy);
    if (!std::ranges::all_of(tidy, isUnit)) {
      geometry.trueAttributes.set("NORMAL", file_.addAccessor(file_.keep(tidy), kAttribute));
      fillMissingNormals(mesh, tidy);
    }
    normals = &file_.keep(std::move(tidy));
  }
  geometry.attributes.set("NORMAL", file_.addAccessor(*normals, kAttribute));
  addOffsets("NORMAL", &MorphTarget::normals, factors);

  if (mesh.tangents.empty()) return;
  std::vector<glm::vec4> tangents = mesh.tangents;
  factors = scaleToUnit(tangents);
  for (glm::vec4& tangent : tangents) tangent.w = tangent.w < 0.0f ? -1.0f : 1.0f;
  const auto isMissing = [](const glm::vec4& tangent) { return glm::vec3(tangent) == glm::vec3(0.0f); };
  if (std::ranges::any_of(tangents, isMissing)) {
    geometry.trueAttributes.set("TANGENT", file_.addAccessor(file_.keep(tangents), kAttribute));
    std::ranges::replace_if(tangents, isMissing, glm::vec4(1.0f, 0.0f, 0.0f, 1.0f));
  }
  geometry.attributes.set("TANGENT", file_.addAccessor(std::move(tangents), kAttribute));
  addOffsets("TANGENT", &MorphTarget::tangents, factors);
}

void MeshWriter::addColors(const MeshData& mesh, Geometry& geometry) {
  if (mesh.colors.empty()) return;
  const std::vector<glm::vec4>& colors = makeFinite(mesh.colors, "colours");
  std::size_t accessor = file_.addAccessor(colors, kAttribute);
  const auto clamp = [](const glm::vec4& color) { return glm::clamp(color, 0.0f, 1.0f); };
  if (!std::ranges::equal(colors, colors, {}, clamp)) {
    geometry.trueAttributes.set("COLOR_0", accessor);
    std::vector<glm::vec4> clamped(colors.size());
    std::ranges::transform(colors, clamped.begin(), clamp);
    accessor = file_.addAccessor(std::move(clamped), kAttribute);
  }
  geometry.attributes.set("COLOR_0", accessor);
}

void MeshWriter::addCustomAttributes(const MeshData& mesh, Geometry& geometry) {
  std::set<std::string> keys;
  for (const CustomAttribute& attribute : mesh.customAttributes) {
    if (attribute.values.empty()) continue;
    const std::size_t accessor = file_.addAccessor(makeFinite(attribute.values, "custom attributes"), kAttribute);
    std::string key = toAttributeKey(attribute.name);
    while (!keys.insert(key).second) key += '_';
    geometry.attributes.set(key, accessor);
    geometry.customAttributes.add(JsonObject().set("name", file_.checkName(attribute.name)).set("values", accessor));
  }
}

void MeshWriter::addJoints(const MeshData& mesh, Geometry& geometry) {
  std::vector<glm::u16vec4> joints = mesh.joints;
  std::vector<glm::vec4> weights = mesh.jointWeights;
  for (std::size_t vertex = 0; vertex < joints.size(); ++vertex) {
    glm::u16vec4& four = joints[vertex];
    tidyInfluences(four, weights[vertex]);
    geometry.jointsNeeded =
        std::max<std::size_t>(geometry.jointsNeeded, std::max({four.x, four.y, four.z, four.w}) + 1);
  }
  geometry.joints = file_.addAccessor(std::move(joints), kAttribute);
  geometry.weights = file_.addAccessor(std::move(weights), kAttribute);
}

template <class T>
const std::vector<T>& MeshWriter::makeFinite(const std::vector<T>& values, std::string_view kind) {
  // NOLINTNEXTLINE(bugprone-return-const-ref-from-parameter): the model or the file holds them.
  if (areFinite(values)) return values;
  file_.warn(fmt::format("numbers that are not finite in a mesh's {} are stored as 0", kind));
  std::vector<T> finite = values;
  for (T& value : finite) {
    for (int i = 0; i < T::length(); ++i) value[i] = std::isfinite(value[i]) ? value[i] : 0.0f;
  }
  return file_.keep(std::move(finite));
}

}  // namespace marsh::glb
