#include "assets/gltf/stored_scene.h"

#include <charconv>

#include "assets/gltf/document.h"
#include "assets/gltf/stored_values.h"
#include "core/fail.h"

namespace marsh::gltf {
namespace {

/// Roughly what a scene spends on a node of each kind, in the order of `SpecialNode::data`.
constexpr std::array<std::uint64_t, 4> kSpecialCosts = {1024, 16'384, 262'144, 4096};

template <class T>
std::vector<T> readGrid(const Document& document, const Value& grid, const char* role, Size& size) {
  readStored(grid, size);
  const Accessor accessor(document, getInteger(grid, "values", 0), role);
  if (size.isEmpty() || accessor.getCount() != size.getArea()) {
    accessor.refuse(fmt::format("has {} elements for a size of {}x{}", accessor.getCount(), size.width, size.height));
  }
  return accessor.read<T>(accessor.selectAll());
}

class SpecialReader {
 public:
  SpecialReader(const Document& document, MaterialReader& materials, MeshReader& meshes)
      : document_(document), materials_(materials), meshes_(meshes) {}

  std::optional<SpecialNode> read(const Value& stored) {
    std::vector<SpecialNode> found;
    if (stored.Has("billboard")) found.push_back({readBillboard(stored.Get("billboard"))});
    if (stored.Has("terrain")) found.push_back({readTerrain(stored.Get("terrain"))});
    if (stored.Has("particles")) found.push_back({readParticles(stored.Get("particles"))});
    if (stored.Has("water")) {
      SpecialNode::Water water;
      readStored(stored.Get("water"), water.options);
      found.push_back({water});
    }
    if (found.empty()) return {};
    if (found.size() > 1) fail("it is more than one of billboard, terrain, water and particles");
    document_.context.geometryBudget.spend(kSpecialCosts.at(found.front().data.index()));
    return std::move(found.front());
  }

 private:
  std::optional<std::size_t> readMaterial(const Value& value) {
    if (!value.Has("material")) return {};
    return materials_.add(getInteger(value, "material", 0)).index;
  }

  SpecialNode::Billboard readBillboard(const Value& value) {
    SpecialNode::Billboard billboard{.material = readMaterial(value)};
    readStored(value, billboard.options);
    return billboard;
  }

  SpecialNode::Terrain readTerrain(const Value& value) {
    SpecialNode::Terrain terrain{.material = readMaterial(value)};
    readStored(value, terrain);
    terrain.map.heights = readGrid<float>(document_, value.Get("heights"), "heights", terrain.map.size);
    // The node copies the heights, and goes over them once more for each smoothing.
    const auto passes = static_cast<std::uint64_t>(terrain.options.smoothing);
    document_.context.geometryBudget.spend(terrain.map.heights.size() * (sizeof(float) + passes));
    return terrain;
  }

  SpecialNode::ParticleSystem readParticles(const Value& value) {
    SpecialNode::ParticleSystem system{.material = readMaterial(value)};
    readStored(value, system);
    const auto& seed = value.Get("seed").Get<std::string>();
    const auto [end, error] = std::from_chars(seed.data(), seed.data() + seed.size(), system.seed);
    if (error != std::errc() || end != seed.data() + seed.size()) fail("its seed must be a whole number of 64 bits");
    if (!system.shape || system.shape->kind != SpecialNode::Shape::Kind::Mesh) return system;

    if (!value.Has("shapeMesh")) fail("its particles are born on a mesh, but it has no shapeMesh");
    const std::vector<ModelData::Part>& parts = meshes_.add(getInteger(value, "shapeMesh", 0), 0).parts;
    if (parts.size() != 1) fail("its shapeMesh must have one primitive, not {}", parts.size());
    system.shape->mesh = parts.front().mesh;
    return system;
  }

  const Document& document_;
  MaterialReader& materials_;
  MeshReader& meshes_;
};

}  // namespace

void preferStoredData(tinygltf::Model& model) {
  for (tinygltf::Node& node : model.nodes) {
    bool isStandIn = false;
    readStored(getMember(getStored(node), "meshIsStandIn"), isStandIn);
    node.mesh = getInteger(getStored(node), "mesh", isStandIn ? -1 : node.mesh);
  }
  for (tinygltf::Mesh& mesh : model.meshes) {
    for (tinygltf::Primitive& primitive : mesh.primitives) {
      const Value& attributes = getMember(getStored(primitive), "attributes");
      for (const std::string& name : attributes.Keys()) primitive.attributes[name] = getInteger(attributes, name, 0);
    }
  }
  for (tinygltf::Animation& animation : model.animations) {
    for (tinygltf::AnimationSampler& sampler : animation.samplers) {
      // That is where `checkJson` has put it.
      sampler.extensions[kOwnExtension] = sampler.extras;
      sampler.input = getInteger(getStored(sampler), "input", sampler.input);
      sampler.output = getInteger(getStored(sampler), "output", sampler.output);
    }
  }
}

std::shared_ptr<const SceneSettings> readSettings(const Document& document) {
  const Value& stored = getMember(getStored(document.model), "settings");
  if (!stored.IsObject()) return nullptr;
  auto settings = std::make_shared<SceneSettings>();
  readStored(stored, *settings);
  readStored(getMember(stored, "activeCamera"), settings->activeCamera);
  if (stored.Has("environment")) {
    FloatImage& panorama = settings->environment;
    panorama.pixels = readGrid<glm::vec3>(document, stored.Get("environment"), "environment", panorama.size);
  }
  return settings;
}

std::shared_ptr<const SpecialNode> readSpecialNode(const Document& document, int node, MaterialReader& materials,
                                                   MeshReader& meshes) try {
  const Value& stored = getStored(document.model.nodes[node]);
  if (!stored.IsObject()) return nullptr;
  std::optional<SpecialNode> special = SpecialReader(document, materials, meshes).read(stored);
  return special ? std::make_shared<const SpecialNode>(std::move(*special)) : nullptr;
} catch (const Error& error) {
  fail("nodes[{}]: {}", node, error.what());
}

}  // namespace marsh::gltf
