#include "bench/workloads.h"

#if defined(MARSHLIGHT_HAS_IRRLICHT) && defined(MARSHLIGHT_HAS_TINYOBJLOADER)

#include <fmt/core.h>
#include <marshlight/factory/create_device.h>
#include <marshlight/scene/primitives.h>
#include <marshlight/scene/scene_manager.h>
#include <tiny_obj_loader.h>

#include <random>

#include "assets/surfaces/vertex_joiner.h"
#include "bench/irrlicht_stage.h"
#include "core/fail.h"
#include "support/scratch_folder.h"

namespace marsh::bench {
namespace {

/// Rough spheres of 20,000 triangles, each a group of its own, since Irrlicht's indices have 16 bits.
class ObjFile {
 public:
  explicit ObjFile(const Settings& settings) {
    const Ref<Mesh> sphere = createSphereMesh({.segments = 100, .rings = 101});
    const MeshData& mesh = sphere->getData();
    std::mt19937 random(settings.seed);
    std::uniform_real_distribution<float> spread(-1.0f, 1.0f);
    std::string text;
    const auto out = std::back_inserter(text);
    const auto groupCount = static_cast<std::size_t>(std::max(1.0, 50.0 * settings.scale));
    for (std::size_t group = 0; group < groupCount; ++group) {
      const glm::vec3 centre = 20.0f * glm::vec3{spread(random), spread(random), spread(random)};
      for (const glm::vec3& position : mesh.positions) {
        const glm::vec3 point = centre + position * (2.0f + 0.01f * spread(random));
        fmt::format_to(out, "v {:.6f} {:.6f} {:.6f}\n", point.x, point.y, point.z);
      }
      for (const glm::vec2& uv : mesh.texCoords) fmt::format_to(out, "vt {:.6f} {:.6f}\n", uv.x, uv.y);
      for (const glm::vec3& n : mesh.normals) fmt::format_to(out, "vn {:.6f} {:.6f} {:.6f}\n", n.x, n.y, n.z);
      fmt::format_to(out, "g sphere{}\n", group);
      for (std::size_t i = 0; i < mesh.indices.size(); i += 3) {
        const auto at = [&](std::size_t corner) {
          return group * mesh.positions.size() + mesh.indices[i + corner] + 1;
        };
        fmt::format_to(out, "f {0}/{0}/{0} {1}/{1}/{1} {2}/{2}/{2}\n", at(0), at(1), at(2));
      }
    }
    folder_.write("spheres.obj", text);
  }

  [[nodiscard]] std::string getPath() const { return folder_ / "spheres.obj"; }

 private:
  test::ScratchFolder folder_;
};

void appendCorners(const MeshData& mesh, TriangleCorners& corners) {
  for (const std::uint32_t i : mesh.indices) corners.push_back({mesh.positions[i], mesh.normals[i], mesh.texCoords[i]});
}

/// Each run frees the last result, and goes from the file to indexed vertices.
class ObjContender : public Contender {
 public:
  ObjContender(std::string name, std::shared_ptr<const ObjFile> file)
      : Contender(std::move(name)), file_(std::move(file)) {}

  [[nodiscard]] bool isSlow() const override { return true; }

 protected:
  [[nodiscard]] std::string getPath() const { return file_->getPath(); }

 private:
  std::shared_ptr<const ObjFile> file_;
};

class EngineObj final : public ObjContender {
 public:
  EngineObj(std::shared_ptr<const ObjFile> file, const Settings& settings)
      : ObjContender("Marshlight", std::move(file)),
        device_(createDevice({.driver = DriverType::Null, .headless = true, .threads = settings.threads})) {}

  void run(int /*frame*/) override {
    SceneManager& scene = device_->getSceneManager();
    scene.clear();
    scene.getAssets().clear();
    scene.addModel(getPath());
  }

  Outcome readOutcome() override {
    TriangleCorners corners;
    collect(*device_->getSceneManager().getRootNode(), corners);
    return corners;
  }

 private:
  static void collect(const Node& node, TriangleCorners& corners) {
    if (const auto* shown = dynamic_cast<const MeshNode*>(&node)) appendCorners(shown->getMesh()->getData(), corners);
    for (const Ref<Node>& child : node.getChildren()) collect(*child, corners);
  }

  Ref<Device> device_;
};

class IrrlichtObj final : public ObjContender {
 public:
  explicit IrrlichtObj(std::shared_ptr<const ObjFile> file) : ObjContender("Irrlicht", std::move(file)) {}

  void run(int /*frame*/) override {
    stage_.getScene().getMeshCache()->clear();
    mesh_ = stage_.getScene().getMesh(getPath().c_str());
    if (mesh_ == nullptr) fail("Irrlicht cannot load {}", getPath());
  }

  /// Irrlicht mirrors X and reverses each face.
  Outcome readOutcome() override {
    const auto unmirror = [](const irr::core::vector3df& vector) { return glm::vec3(-vector.X, vector.Y, vector.Z); };
    TriangleCorners corners;
    for (irr::u32 part = 0; part < mesh_->getMeshBufferCount(); ++part) {
      const irr::scene::IMeshBuffer& buffer = *mesh_->getMeshBuffer(part);
      for (irr::u32 i = 0; i < buffer.getIndexCount(); ++i) {
        const irr::u32 index = buffer.getIndices()[i / 3 * 3 + 2 - i % 3];
        const irr::core::vector2df& uv = buffer.getTCoords(index);
        corners.push_back({unmirror(buffer.getPosition(index)), unmirror(buffer.getNormal(index)), {uv.X, uv.Y}});
      }
    }
    return corners;
  }

 private:
  IrrlichtStage stage_{irr::video::EDT_NULL, {16, 16}, 1.0f};
  irr::scene::IMesh* mesh_ = nullptr;
};

/// tinyobjloader only parses, so its corners are joined in the same way as ours.
class TinyObj final : public ObjContender {
 public:
  explicit TinyObj(std::shared_ptr<const ObjFile> file) : ObjContender("tinyobjloader", std::move(file)) {}

  void run(int /*frame*/) override {
    meshes_.clear();
    tinyobj::ObjReaderConfig config;
    config.vertex_color = false;
    tinyobj::ObjReader reader;
    if (!reader.ParseFromFile(getPath(), config)) fail("tinyobjloader: {}", reader.Error());
    const tinyobj::attrib_t& numbers = reader.GetAttrib();
    const auto vectorAt = [](const std::vector<float>& values, std::size_t i) {
      return glm::vec3(values[3 * i], values[3 * i + 1], values[3 * i + 2]);
    };
    VertexJoiner<std::pair<int, int>> joiner(numbers.vertices.size() / 3);
    for (const tinyobj::shape_t& shape : reader.GetShapes()) {
      MeshData& mesh = meshes_.emplace_back();
      mesh.indices.reserve(shape.mesh.indices.size());
      joiner.clear();
      for (const tinyobj::index_t& corner : shape.mesh.indices) {
        mesh.indices.push_back(joiner.add(corner.vertex_index, {corner.normal_index, corner.texcoord_index}));
      }
      mesh.positions = joiner.gather([&](const auto& vertex) { return vectorAt(numbers.vertices, vertex.position); });
      mesh.normals = joiner.gather([&](const auto& vertex) { return vectorAt(numbers.normals, vertex.traits.first); });
      mesh.texCoords = joiner.gather([&](const auto& vertex) {
        const float* const uv = &numbers.texcoords[2 * vertex.traits.second];
        return glm::vec2(uv[0], 1.0f - uv[1]);
      });
    }
  }

  Outcome readOutcome() override {
    TriangleCorners corners;
    for (const MeshData& mesh : meshes_) appendCorners(mesh, corners);
    return corners;
  }

 private:
  std::vector<MeshData> meshes_;
};

}  // namespace

Contenders prepareObjLoading(const Settings& settings) {
  const auto file = std::make_shared<const ObjFile>(settings);
  Contenders contenders;
  contenders.push_back(std::make_unique<EngineObj>(file, settings));
  contenders.push_back(std::make_unique<IrrlichtObj>(file));
  contenders.push_back(std::make_unique<TinyObj>(file));
  return contenders;
}

}  // namespace marsh::bench

#else

marsh::bench::Contenders marsh::bench::prepareObjLoading(const Settings& /*settings*/) {
  throw Skipped("built without Irrlicht or tinyobjloader");
}

#endif
