#include <algorithm>
#include <array>
#include <glm/gtc/quaternion.hpp>

#include "assets/animation_keys.h"
#include "assets/imported/b3d.h"
#include "assets/imported/display_color.h"
#include "assets/imported/influences.h"
#include "assets/load_context.h"

namespace marsh::imported {
namespace {

using Property = ModelData::Channel::Property;

constexpr int kMaxNodeDepth = 256;
constexpr std::uint32_t kMaxSets = 8;
constexpr std::uint32_t kMaxSetSize = 4;
constexpr std::uint32_t kHasNormals = 1;
constexpr std::uint32_t kHasColors = 2;
constexpr float kDefaultFramesPerSecond = 60.0f;
constexpr std::uint32_t kUnused = ~0U;

struct Chunk {
  explicit Chunk(ByteReader& outer)
      : tag(asText(outer.readBytes(4))), bytes(outer.readBytes(outer.read<std::uint32_t>()), "a chunk") {}

  std::string_view tag;
  ByteReader bytes;
};

/// The format is left-handed, so Z is mirrored.
glm::vec3 mirrorZ(const glm::vec3& vector) {
  return {vector.x, vector.y, -vector.z};
}

glm::vec3 readVector(ByteReader& chunk) {
  return mirrorZ(readB3dFloats<glm::vec3>(chunk));
}

/// As x, y, z and w. The file's quaternions turn the other way, which with the mirror leaves only z to negate.
glm::vec4 readRotation(ByteReader& chunk) {
  const auto wxyz = readB3dFloats<glm::vec4>(chunk);
  glm::vec4 xyzw(wxyz[1], wxyz[2], -wxyz[3], wxyz[0]);
  return normalizeQuaternion(&xyzw.x) ? xyzw : glm::vec4(0.0f, 0.0f, 0.0f, 1.0f);
}

struct Vertex {
  glm::vec3 position{0.0f};
  glm::vec3 normal{0.0f};
  glm::vec4 color{1.0f};
  std::array<glm::vec2, 2> texCoords{};
  Influences influences{};
};

struct Triangles {
  B3dBrushes::Use brush{};
  std::vector<std::uint32_t> indices{};
};

/// A MESH chunk. It waits for the bones among its node's descendants.
struct Surface {
  std::size_t node = 0;
  std::uint32_t flags = 0;
  std::uint32_t setCount = 0;
  std::vector<Vertex> vertices{};
  std::vector<Triangles> groups{};
  /// Its first joint is the node itself, which the unpainted vertices follow.
  std::vector<std::size_t> joints{};
};

void readVertices(ByteReader& chunk, Surface& surface, LoadContext& context) {
  surface.flags = chunk.read<std::uint32_t>();
  surface.setCount = chunk.read<std::uint32_t>();
  const auto setSize = chunk.read<std::uint32_t>();
  if (surface.setCount > kMaxSets || setSize > kMaxSetSize) {
    fail("its vertices have {} sets of {} texture coordinates; the limits are {} and {}", surface.setCount, setSize,
         kMaxSets, kMaxSetSize);
  }
  const std::size_t floatCount =
      3 + ((surface.flags & kHasNormals) ? 3 : 0) + ((surface.flags & kHasColors) ? 4 : 0) + surface.setCount * setSize;
  context.geometryBudget.spend(chunk.getRemaining() / (floatCount * sizeof(float)) * sizeof(Vertex));
  while (chunk.getRemaining() > 0) {
    Vertex& vertex = surface.vertices.emplace_back();
    vertex.position = readVector(chunk);
    if (surface.flags & kHasNormals) vertex.normal = mirrorZ(readB3dFloatsOr(chunk, glm::vec3(0.0f), context));
    if (surface.flags & kHasColors) vertex.color = fromDisplay(readB3dFloatsOr(chunk, glm::vec4(1.0f), context));
    for (std::uint32_t set = 0; set < surface.setCount; ++set) {
      for (std::uint32_t axis = 0; axis < setSize; ++axis) {
        const float value = readB3dFloatsOr(chunk, 0.0f, context);
        if (set < 2 && axis < 2) vertex.texCoords[set][static_cast<int>(axis)] = value;
      }
    }
  }
}

std::vector<std::uint32_t> readTriangles(ByteReader& chunk, std::size_t vertexCount) {
  if (chunk.getRemaining() % 12 != 0) fail("a TRIS chunk ends within a triangle");
  std::vector<std::uint32_t> indices = chunk.readArray<std::uint32_t>(chunk.getRemaining() / 4);
  for (const std::uint32_t index : indices) {
    if (index >= vertexCount) fail("a triangle names vertex {}, but there are only {}", index, vertexCount);
  }
  for (std::size_t first = 0; first < indices.size(); first += 3) std::swap(indices[first + 1], indices[first + 2]);
  return indices;
}

/// A vertex that has no normal takes the mean of its triangles', as in Blitz3D.
void completeNormals(Surface& surface) {
  std::vector<Vertex>& vertices = surface.vertices;
  std::vector<glm::dvec3> sums(vertices.size(), glm::dvec3(0.0));
  for (const Triangles& group : surface.groups) {
    for (std::size_t first = 0; first < group.indices.size(); first += 3) {
      const auto corner = [&](int step) { return glm::dvec3(vertices[group.indices[first + step]].position); };
      const glm::dvec3 normal = glm::cross(corner(1) - corner(0), corner(2) - corner(0));
      for (int step = 0; step < 3; ++step) sums[group.indices[first + step]] += normal;
    }
  }
  for (std::size_t index = 0; index < vertices.size(); ++index) {
    glm::vec3& normal = vertices[index].normal;
    const glm::dvec3 direction = normal == glm::vec3(0.0f) ? sums[index] : glm::dvec3(normal);
    normal = glm::length(direction) > 0.0 ? glm::normalize(direction) : glm::dvec3(0.0, 1.0, 0.0);
  }
}

/// Takes only the vertices that the group uses. `slots` is all `kUnused`, before and after.
MeshData makeMesh(const Surface& surface, const Triangles& group, std::vector<std::uint32_t>& slots, Budget& budget) {
  MeshData mesh;
  mesh.indices.reserve(group.indices.size());
  for (const std::uint32_t index : group.indices) {
    if (slots[index] == kUnused) {
      budget.spend(sizeof(Vertex));
      slots[index] = static_cast<std::uint32_t>(mesh.positions.size());
      const Vertex& vertex = surface.vertices[index];
      mesh.positions.push_back(vertex.position);
      if (!group.brush.isFlat) mesh.normals.push_back(vertex.normal);
      if ((surface.flags & kHasColors) && group.brush.showsVertexColors) mesh.colors.push_back(vertex.color);
      if (surface.setCount > 0) mesh.texCoords.push_back(vertex.texCoords[0]);
      if (surface.setCount > 1) mesh.secondTexCoords.push_back(vertex.texCoords[1]);
      if (surface.joints.size() > 1) {
        mesh.joints.push_back(vertex.influences.joints);
        mesh.jointWeights.push_back(vertex.influences.getShares());
      }
    }
    mesh.indices.push_back(slots[index]);
  }
  for (const std::uint32_t index : group.indices) slots[index] = kUnused;
  return mesh;
}

class B3dReader {
 public:
  explicit B3dReader(LoadContext& context) : context_(context), budget_(context.geometryBudget), brushes_(context) {}

  ModelData read() {
    ByteReader file(context_.getBytes(), "its main chunk");
    ByteReader body = Chunk(file).bytes;
    if (const auto version = body.read<std::uint32_t>(); version >= 100) fail("its version, {}, is unknown", version);
    while (body.getRemaining() > 0) {
      Chunk chunk(body);
      if (chunk.tag == "TEXS") brushes_.readTextures(chunk.bytes);
      if (chunk.tag == "BRUS") brushes_.readBrushes(chunk.bytes);
      if (chunk.tag == "NODE") readNode(chunk.bytes, {}, nullptr, 1);
    }
    if (model_.nodes.empty()) fail("it has no nodes");
    addAnimation();
    brushes_.finish(model_);
    return std::move(model_);
  }

 private:
  /// `skinned` is the mesh of the nearest ancestor that has one.
  void readNode(ByteReader& body, std::optional<std::size_t> parent, Surface* skinned, int depth) {
    if (depth > kMaxNodeDepth) fail("its nodes are nested deeper than the limit of {} levels", kMaxNodeDepth);
    const std::size_t node = addNode(body, parent);
    Surface own{.node = node, .joints = {node}};
    while (body.getRemaining() > 0) {
      Chunk chunk(body);
      const auto offset = reinterpret_cast<const std::uint8_t*>(chunk.tag.data()) - context_.getBytes().data();
      context_.reportProgress(static_cast<double>(offset) / static_cast<double>(context_.getBytes().size()));
      if (chunk.tag == "MESH") readMesh(chunk.bytes, own);
      if (chunk.tag == "BONE" && skinned != nullptr) readBone(chunk.bytes, node, *skinned);
      if (chunk.tag == "KEYS") readKeys(chunk.bytes, node);
      if (chunk.tag == "NODE") readNode(chunk.bytes, node, own.vertices.empty() ? skinned : &own, depth + 1);
      if (chunk.tag == "ANIM") {
        chunk.bytes.readBytes(8);  // Flags, and the number of frames.
        rates_[node] = readB3dFloats<float>(chunk.bytes);
      }
    }
    addSurface(own);
  }

  std::size_t addNode(ByteReader& body, std::optional<std::size_t> parent) {
    budget_.spend(sizeof(ModelData::Node) + sizeof(glm::dmat4));
    ModelData::Node& node = model_.nodes.emplace_back();
    node.name = readB3dText(body);
    node.parent = parent;
    node.position = readVector(body);
    node.scale = readB3dFloats<glm::vec3>(body);
    const glm::vec4 xyzw = readRotation(body);
    node.rotation = glm::quat(xyzw.w, xyzw.x, xyzw.y, xyzw.z);

    glm::dmat4 local(glm::mat4_cast(node.rotation));
    for (int axis = 0; axis < 3; ++axis) local[axis] *= node.scale[axis];
    local[3] = glm::dvec4(node.position, 1.0);
    worlds_.push_back(parent ? worlds_[*parent] * local : local);
    if (!areFinite(std::array{glm::mat4(worlds_.back())})) fail("the transform of \"{}\" is not finite", node.name);
    rates_.push_back(0.0f);
    return model_.nodes.size() - 1;
  }

  void readMesh(ByteReader& body, Surface& surface) {
    const auto meshBrush = body.read<std::int32_t>();
    while (body.getRemaining() > 0) {
      Chunk chunk(body);
      if (chunk.tag == "VRTS") readVertices(chunk.bytes, surface, context_);
      if (chunk.tag != "TRIS") continue;
      const auto brush = chunk.bytes.read<std::int32_t>();
      if (chunk.bytes.getRemaining() == 0) continue;
      budget_.spend(sizeof(MeshData) + 2 * chunk.bytes.getRemaining());
      const B3dBrushes::Use use = brushes_.use(brush == -1 ? meshBrush : brush);
      surface.groups.push_back({use, readTriangles(chunk.bytes, surface.vertices.size())});
    }
  }

  static void readBone(ByteReader& chunk, std::size_t node, Surface& surface) {
    if (chunk.getRemaining() == 0) return;
    if (surface.joints.size() == kMaxJoints) fail("a mesh has more bones than the limit of {}", kMaxJoints - 1);
    while (chunk.getRemaining() > 0) {
      const auto vertex = chunk.read<std::uint32_t>();
      if (vertex >= surface.vertices.size()) {
        fail("a bone names vertex {}, but there are only {}", vertex, surface.vertices.size());
      }
      surface.vertices[vertex].influences.add(surface.joints.size(), readB3dFloats<float>(chunk));
    }
    surface.joints.push_back(node);
  }

  void readKeys(ByteReader& chunk, std::size_t node) {
    const auto flags = chunk.read<std::uint32_t>();
    while (chunk.getRemaining() > 0) {
      const auto frame = chunk.read<std::int32_t>();
      firstFrame_ = std::min(firstFrame_, frame);
      const auto add = [&](Property property, const glm::vec4& value) {
        budget_.spend(kBytesPerKey);
        keys_[{node, property}][frame] = value;
      };
      if (flags & 1) add(Property::Position, {readVector(chunk), 0.0f});
      if (flags & 2) add(Property::Scale, {readB3dFloats<glm::vec3>(chunk), 0.0f});
      if (flags & 4) add(Property::Rotation, readRotation(chunk));
    }
  }

  void addSurface(Surface& surface) {
    if (surface.groups.empty()) return;
    completeNormals(surface);
    ModelData::Node& node = model_.nodes[surface.node];
    std::vector<std::uint32_t> slots(surface.vertices.size(), kUnused);
    for (const Triangles& group : surface.groups) {
      node.parts.push_back({model_.meshes.size(), group.brush.material});
      model_.meshes.push_back(makeMesh(surface, group, slots, budget_));
    }
    if (surface.joints.size() == 1) return;

    node.skin = model_.skins.size();
    ModelData::Skin& skin = model_.skins.emplace_back();
    skin.joints = surface.joints;
    for (const std::size_t joint : skin.joints) {
      const glm::mat4x3 bind(glm::inverse(worlds_[joint]) * worlds_[surface.node]);
      skin.inverseBindMatrices.push_back(areFinite(std::span(&bind, 1)) ? bind : glm::mat4x3(1.0f));
    }
  }

  /// Keys run at the rate of the nearest ANIM chunk above them.
  void addAnimation() {
    if (keys_.empty()) return;
    for (std::size_t node = 0; node < rates_.size(); ++node) {
      const std::optional<std::size_t> parent = model_.nodes[node].parent;
      if (rates_[node] < 1e-3f) rates_[node] = parent ? rates_[*parent] : kDefaultFramesPerSecond;
    }
    // Some exporters count frames from 0, and some from 1.
    const double start = firstFrame_ == 1 ? 1.0 : 0.0;
    ModelData::Animation& animation = model_.animations.emplace_back();
    animation.framesPerSecond = rates_[keys_.begin()->first.first];
    for (const auto& [target, keys] : keys_) {
      ModelData::Channel channel{.node = target.first, .property = target.second};
      const auto width = static_cast<int>(getWidth(channel.property, model_.nodes[channel.node]));
      for (const auto& [frame, value] : keys) {
        channel.times.push_back(static_cast<float>((frame - start) / rates_[channel.node]));
        for (int part = 0; part < width; ++part) channel.values.push_back(value[part]);
      }
      animation.channels.push_back(std::move(channel));
    }
  }

  static constexpr std::size_t kBytesPerKey = 84;

  LoadContext& context_;
  Budget& budget_;
  B3dBrushes brushes_;
  ModelData model_;
  /// For each node.
  std::vector<glm::dmat4> worlds_;
  /// For each node, the frames per second of its ANIM chunk, or 0.
  std::vector<float> rates_;
  /// By node and property, and then by frame.
  std::map<std::pair<std::size_t, Property>, std::map<std::int32_t, glm::vec4>> keys_;
  std::int32_t firstFrame_ = INT32_MAX;
};

}  // namespace

ModelData loadB3d(LoadContext& context) {
  return B3dReader(context).read();
}

}  // namespace marsh::imported
