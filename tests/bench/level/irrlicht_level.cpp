#ifdef MARSHLIGHT_HAS_IRRLICHT

#include <map>

#include "bench/irrlicht_stage.h"
#include "bench/level/level.h"
#include "core/fail.h"

namespace marsh::bench {
namespace {

constexpr std::size_t kMaxBufferVertices = 65536;

void appendLightmapped(const MeshData& mesh, irr::scene::SMeshBufferLightMap& buffer) {
  const irr::u32 first = buffer.Vertices.size();
  if (const std::size_t count = first + mesh.positions.size(); count > kMaxBufferVertices) {
    fail("a buffer of the level needs {} vertices, but Irrlicht's 16-bit indices reach only {}", count,
         kMaxBufferVertices);
  }
  for (std::size_t vertex = 0; vertex < mesh.positions.size(); ++vertex) {
    const glm::vec2 onTexture = mesh.texCoords[vertex];
    const glm::vec2 onLightmap = mesh.secondTexCoords[vertex];
    buffer.Vertices.push_back({toIrrlicht(mesh.positions[vertex]), irr::video::SColor(~0u),
                               irr::core::vector2df(onTexture.x, onTexture.y),
                               irr::core::vector2df(onLightmap.x, onLightmap.y)});
  }
  for (const std::uint32_t index : mesh.indices) buffer.Indices.push_back(static_cast<irr::u16>(first + index));
  buffer.recalculateBoundingBox();
}

/// It gets our triangles and lightmap atlas, since its own loader cuts patches and scales light in other ways.
class IrrlichtLevel final : public LevelContender {
 public:
  IrrlichtLevel(const Level& level, IrrlichtNodes nodes, Size size)
      : LevelContender(nodes == IrrlichtNodes::Octree ? "Irrlicht GL octree" : "Irrlicht GL buffers", level),
        stage_(irr::video::EDT_OPENGL, size, level.lens.farPlane) {
    stage_.getScene().getActiveCamera()->setFOV(level.lens.fieldOfView);
    stage_.getScene().getActiveCamera()->setNearValue(level.lens.nearPlane);
    if (nodes == IrrlichtNodes::Octree) {
      addOctree(level.model);
    } else {
      addStaticBuffers(level.model);
    }
  }

 private:
  void draw(const glm::vec3& eye, const glm::vec3& target) override { stage_.draw(eye, target); }
  Image readPixels() override { return stage_.readPixels(); }

  /// A buffer for each material, as in Irrlicht's own example of a Quake 3 level.
  void addOctree(const ModelData& model) {
    auto* const mesh = new irr::scene::SMesh;
    std::map<std::size_t, irr::scene::SMeshBufferLightMap*> buffers;
    for (const ModelData::Part& part : model.nodes[0].parts) {
      auto*& buffer = buffers[part.material];
      if (!buffer) buffer = &addBuffer(*mesh, model, part);
      appendLightmapped(model.meshes[part.mesh], *buffer);
    }
    mesh->recalculateBoundingBox();
    stage_.getScene().addOctreeSceneNode(mesh);
    mesh->drop();
  }

  /// A node for each of our parts.
  void addStaticBuffers(const ModelData& model) {
    stage_.getScene().getVideoDriver()->setMinHardwareBufferVertexCount(0);
    for (const ModelData::Part& part : model.nodes[0].parts) {
      auto* const mesh = new irr::scene::SMesh;
      appendLightmapped(model.meshes[part.mesh], addBuffer(*mesh, model, part));
      mesh->recalculateBoundingBox();
      mesh->setHardwareMappingHint(irr::scene::EHM_STATIC);
      stage_.getScene().addMeshSceneNode(mesh)->setAutomaticCulling(irr::scene::EAC_FRUSTUM_BOX);
      mesh->drop();
    }
  }

  irr::scene::SMeshBufferLightMap& addBuffer(irr::scene::SMesh& mesh, const ModelData& model,
                                             const ModelData::Part& part) {
    auto* const buffer = new irr::scene::SMeshBufferLightMap;
    mesh.addMeshBuffer(buffer);
    buffer->drop();
    const ModelData::Material& source = model.materials[part.material];
    irr::video::SMaterial& material = buffer->Material = findMaterial(model, *source.baseColorMap);
    material.MaterialType = irr::video::EMT_LIGHTMAP_M4;
    material.Lighting = false;
    material.BackfaceCulling = !source.properties.doubleSided;
    material.setTexture(1, findMaterial(model, *source.lightMap).getTexture(0));
    return *buffer;
  }

  const irr::video::SMaterial& findMaterial(const ModelData& model, const ModelData::Map& map) {
    const auto [known, isNew] = materials_.try_emplace(map.texture);
    if (isNew) {
      stage_.getScene().getVideoDriver()->setTextureCreationFlag(irr::video::ETCF_CREATE_MIP_MAPS,
                                                                 map.sampler.mipFilter != MipFilter::None);
      known->second = stage_.makeMaterial(model.textures[map.texture].image);
    }
    return known->second;
  }

  IrrlichtStage stage_;
  /// By texture.
  std::map<std::size_t, irr::video::SMaterial> materials_;
};

}  // namespace

std::unique_ptr<Contender> createIrrlichtPeer(const Level& level, IrrlichtNodes nodes, Size size) {
  return std::make_unique<IrrlichtLevel>(level, nodes, size);
}

}  // namespace marsh::bench

#endif
