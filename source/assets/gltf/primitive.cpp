#include "assets/gltf/primitive.h"

#include <algorithm>
#include <numeric>

#include "assets/finite.h"
#include "assets/gltf/document.h"
#include "assets/gltf/stored_values.h"
#include "core/fail.h"
#include "core/finite.h"

namespace marsh::gltf {
namespace {

using Indices = std::vector<std::uint32_t>;

Topology topologyOf(int mode) {
  if (mode == TINYGLTF_MODE_POINTS) return Topology::Points;
  return mode < TINYGLTF_MODE_TRIANGLES ? Topology::Lines : Topology::Triangles;
}

std::size_t countCorners(int mode) {
  constexpr std::array<std::size_t, 3> kCorners = {1, 2, 3};
  return kCorners[static_cast<std::size_t>(topologyOf(mode))];
}

bool isList(int mode) {
  return mode == TINYGLTF_MODE_POINTS || mode == TINYGLTF_MODE_LINE || mode == TINYGLTF_MODE_TRIANGLES;
}

/// Turns a strip, loop or fan into separate lines or triangles.
Indices toList(int mode, const Indices& run) {
  const std::size_t corners = countCorners(mode);
  Indices list;
  list.reserve(run.size() * corners);
  for (std::size_t i = 0; i + corners <= run.size(); ++i) {
    if (mode == TINYGLTF_MODE_TRIANGLE_STRIP) {
      list.insert(list.end(), {run[i], run[i + 1 + i % 2], run[i + 2 - i % 2]});
    } else if (mode == TINYGLTF_MODE_TRIANGLE_FAN) {
      list.insert(list.end(), {run[i + 1], run[i + 2], run[0]});
    } else {
      list.insert(list.end(), {run[i], run[i + 1]});
    }
  }
  if (mode == TINYGLTF_MODE_LINE_LOOP) list.insert(list.end(), {run.back(), run.front()});
  return list;
}

/// Finds the vertices that `indices`, which lie from `low` to `high`, use, and renumbers the indices to match.
Selection selectUsed(Indices& indices, std::uint32_t low, std::uint32_t high) {
  const std::size_t range = std::size_t{high} - low + 1;
  Indices used;
  // A table over the range is the fast way, unless a few indices lie far apart.
  if (range / 4 > indices.size()) {
    used = indices;
    std::ranges::sort(used);
    used.erase(std::ranges::unique(used).begin(), used.end());
    for (std::uint32_t& index : indices) {
      index = static_cast<std::uint32_t>(std::ranges::lower_bound(used, index) - used.begin());
    }
    return {used.size(), std::move(used)};
  }

  std::vector<std::uint8_t> isUsed(range);
  for (const std::uint32_t index : indices) isUsed[index - low] = 1;
  if (low == 0 && std::ranges::find(isUsed, 0) == isUsed.end()) return {.count = range};
  Indices slots(range);
  for (std::uint32_t offset = 0; offset < range; ++offset) {
    slots[offset] = static_cast<std::uint32_t>(used.size());
    if (isUsed[offset]) used.push_back(low + offset);
  }
  for (std::uint32_t& index : indices) index = slots[index - low];
  return {used.size(), std::move(used)};
}

}  // namespace

bool drawsAnything(const Document& document, const tinygltf::Primitive& primitive) {
  const auto positions = primitive.attributes.find("POSITION");
  if (positions == primitive.attributes.end()) return false;
  const std::size_t count =
      document.model.accessors[primitive.indices < 0 ? positions->second : primitive.indices].count;
  // A list with a part of a triangle is damaged, which reading it reports.
  return count >= (isList(primitive.mode) ? 1 : countCorners(primitive.mode));
}

PrimitiveReader::PrimitiveReader(const Document& document, const tinygltf::Primitive& primitive,
                                 const TexCoordSets& sets)
    : document_(document),
      primitive_(primitive),
      positions_(document, primitive.attributes.at("POSITION"), "POSITION"),
      vertices_(positions_.selectAll()),
      mesh_{.topology = topologyOf(primitive.mode)} {
  if (primitive.indices >= 0) readIndices();
  const std::size_t count = primitive.indices >= 0 ? mesh_.indices.size() : vertices_.count;
  const std::size_t corners = countCorners(primitive.mode);
  if (isList(primitive.mode) && count % corners != 0) {
    fail("its {} vertices do not make whole {}", count, corners == 2 ? "lines" : "triangles");
  }
  readAttributes(sets);
  if (isList(primitive.mode)) return;

  getBudget().spend(std::uint64_t{count} * corners * sizeof(std::uint32_t));
  if (primitive.indices < 0) {
    mesh_.indices.resize(count);
    std::iota(mesh_.indices.begin(), mesh_.indices.end(), 0U);
  }
  mesh_.indices = toList(primitive.mode, mesh_.indices);
}

Budget& PrimitiveReader::getBudget() const {
  return document_.context.geometryBudget;
}

std::optional<Accessor> PrimitiveReader::findAttribute(const std::map<std::string, int>& attributes,
                                                       const std::string& name) const {
  const auto found = attributes.find(name);
  if (found == attributes.end()) return {};
  Accessor accessor(document_, found->second, name);
  if (accessor.getCount() != positions_.getCount()) {
    accessor.refuse(fmt::format("has {} elements, but POSITION has {}", accessor.getCount(), positions_.getCount()));
  }
  return accessor;
}

void PrimitiveReader::readIndices() {
  const Accessor accessor(document_, primitive_.indices, "indices");
  mesh_.indices = accessor.read<std::uint32_t>(accessor.selectAll());
  std::uint32_t low = mesh_.indices.front();
  std::uint32_t high = low;
  for (const std::uint32_t index : mesh_.indices) {
    low = std::min(low, index);
    high = std::max(high, index);
  }
  if (high >= positions_.getCount()) {
    accessor.refuse(fmt::format("holds the index {}, but there are only {} vertices", high, positions_.getCount()));
  }
  vertices_ = selectUsed(mesh_.indices, low, high);
}

void PrimitiveReader::readAttributes(const TexCoordSets& sets) {
  mesh_.positions = positions_.read<glm::vec3>(vertices_);
  mesh_.normals = readDirections<glm::vec3>(primitive_.attributes, "NORMAL");
  if (!mesh_.normals.empty()) mesh_.tangents = readDirections<glm::vec4>(primitive_.attributes, "TANGENT");
  for (glm::vec4& tangent : mesh_.tangents) tangent.w = tangent.w < 0.0f ? -1.0f : 1.0f;
  mesh_.texCoords = readTexCoords(sets[0]);
  mesh_.secondTexCoords = readTexCoords(sets[1]);
  if (auto colors = findAttribute(primitive_.attributes, "COLOR_0")) mesh_.colors = colors->readColors(vertices_);
  readCustomAttributes();
}

/// Exporters write NaN as the direction of a triangle with no area, and the shaders can work directions out themselves.
template <class T>
std::vector<T> PrimitiveReader::readDirections(const std::map<std::string, int>& attributes,
                                               const std::string& name) const {
  const auto accessor = findAttribute(attributes, name);
  if (!accessor) return {};
  std::vector<T> directions = accessor->readUnchecked<T>(vertices_);
  if (areFinite(directions)) return directions;
  document_.context.warn(fmt::format("{} data that is not finite was left out", name));
  return {};
}

template std::vector<glm::vec3> PrimitiveReader::readDirections(const std::map<std::string, int>&,
                                                                const std::string&) const;

/// Unwrapping a triangle with no area leaves NaN too.
std::vector<glm::vec2> PrimitiveReader::readTexCoords(int set) const {
  const auto accessor = findAttribute(primitive_.attributes, fmt::format("TEXCOORD_{}", set));
  if (!accessor) return {};
  std::vector<glm::vec2> coordinates = accessor->readUnchecked<glm::vec2>(vertices_);
  if (!areFinite(coordinates)) {
    std::ranges::replace_if(coordinates, [](const glm::vec2& point) { return !isFinite(point); }, glm::vec2(0.0f));
    document_.context.warn(fmt::format("TEXCOORD_{} data that is not finite was set to 0", set));
  }
  return coordinates;
}

void PrimitiveReader::readCustomAttributes() {
  if (const Value& stored = getMember(getStored(primitive_), "customAttributes"); stored.IsArray()) {
    for (const Value& entry : stored.Get<Value::Array>()) {
      const auto& name = getMember(entry, "name").Get<std::string>();
      const auto values = findAttribute({{name, getInteger(entry, "values", 0)}}, name);
      mesh_.customAttributes.push_back({name, values->readPadded(vertices_, 0.0f)});
    }
    return;
  }
  // The picture needs none of them, so one that cannot be read does not refuse the file.
  for (const auto& [name, accessor] : primitive_.attributes) {
    if (!name.starts_with('_')) continue;
    try {
      if (mesh_.customAttributes.size() == kMaxCustomAttributes) fail("a mesh has at most {}", kMaxCustomAttributes);
      mesh_.customAttributes.push_back({name, findAttribute(primitive_.attributes, name)->readPadded(vertices_, 0.0f)});
    } catch (const Error& error) {
      document_.context.warn(fmt::format("the custom attribute {} was left out: {}", name, error.what()));
    }
  }
}

}  // namespace marsh::gltf
