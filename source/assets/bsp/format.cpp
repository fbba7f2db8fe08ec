#include <marshlight/assets/scene_settings.h>

#include <glm/common.hpp>
#include <glm/geometric.hpp>

#include <algorithm>

#include "assets/bsp/entities.h"
#include "assets/bsp/light.h"
#include "assets/bsp/looks.h"
#include "assets/bsp/shapes.h"
#include "assets/load_context.h"
#include "assets/model_formats.h"

namespace marsh::bsp {
namespace {

/// Surfaces of one material are split in two while they are wider than this, in units, and have enough triangles.
constexpr float kChunkWidth = 512.0f;
constexpr std::size_t kOpaqueChunkTriangles = 256;
/// Blended meshes are sorted by their middles, which takes smaller ones.
constexpr std::size_t kBlendedChunkTriangles = 32;
/// How far a decal is lifted off its wall, in units.
constexpr float kDecalLift = 0.125f;

/// A surface that is drawn.
struct Piece {
  const Shape* shape = nullptr;
  Box bounds{};
  LightmapPlace lightmap{};
};

/// Surfaces with the same shader and lightmap texture, which so share their materials.
using BatchKey = std::pair<std::uint32_t, std::optional<std::size_t>>;

void splitIntoChunks(std::span<Piece> pieces, std::size_t mostTriangles, std::vector<std::span<Piece>>& chunks) {
  Box centers;
  std::size_t triangles = 0;
  for (const Piece& piece : pieces) {
    centers.add(piece.bounds.getCenter());
    triangles += piece.shape->indices.size() / 3;
  }
  const glm::vec3 size = centers.getSize();
  int axis = size.x >= size.y ? 0 : 1;
  if (size.z > size[axis]) axis = 2;
  if (triangles <= mostTriangles || size[axis] <= kChunkWidth) {
    chunks.push_back(pieces);
    return;
  }
  const auto isLow = [&](const Piece& piece) { return piece.bounds.getCenter()[axis] < centers.getCenter()[axis]; };
  const std::size_t low = pieces.size() - std::ranges::stable_partition(pieces, isLow).size();
  splitIntoChunks(pieces.first(low), mostTriangles, chunks);
  splitIntoChunks(pieces.subspan(low), mostTriangles, chunks);
}

class LevelBuilder {
 public:
  explicit LevelBuilder(LoadContext& context)
      : context_(context),
        file_(readLevelFile(context.getBytes())),
        shapes_(makeSurfaceShapes(context, file_)),
        lightmaps_(context, file_, curve_, model_) {}

  ModelData build() {
    const std::vector<BrushEntity> entities = addEntities(context_, file_, model_);
    looks_ = readLooks(context_, file_, model_);
    addNode({.name = "world", .parts = addSurfaces(file_.models[0])});
    for (const Look& look : looks_) {
      if (look.shader.isSky) addNode({.name = "sky", .parts = addSky(context_, look, model_)});
    }
    const std::size_t collision = addNode({.name = "collision", .isVisible = false});
    addNode({.name = "worldspawn", .parent = collision, .parts = addWalls(file_.models[0])});

    for (const auto& [node, index, offset] : entities) {
      addNode({.name = "surfaces", .parent = node, .position = offset, .parts = addSurfaces(file_.models[index])});
      const std::size_t twin =
          addNode({.name = model_.nodes[node].name, .parent = collision, .position = model_.nodes[node].position});
      addNode({.name = "walls", .parent = twin, .position = offset, .parts = addWalls(file_.models[index])});
    }
    if (!model_.cameras.empty()) model_.settings = std::make_shared<SceneSettings>(SceneSettings{.activeCamera = 0});
    return std::move(model_);
  }

 private:
  std::size_t addNode(ModelData::Node node) {
    context_.reportImageProgress(1.0);
    context_.geometryBudget.spend(sizeof node + node.parts.size() * sizeof(MeshData));
    model_.nodes.push_back(std::move(node));
    return model_.nodes.size() - 1;
  }

  std::map<BatchKey, std::vector<Piece>> batchSurfaces(Range surfaces) {
    context_.geometryBudget.spend(std::uint64_t{surfaces.count} * sizeof(Piece));
    std::map<BatchKey, std::vector<Piece>> batches;
    for (std::size_t index = surfaces.first; index < std::size_t{surfaces.first} + surfaces.count; ++index) {
      if (shapes_[index].indices.empty()) continue;
      const Surface& surface = file_.surfaces[index];
      const Look& look = looks_[surface.shader];
      if (look.layers.empty() || look.shader.isSky) continue;
      std::optional<LightmapPlace> lightmap;
      if (look.layers[0].lighting == Lighting::Lightmap) {
        lightmap =
            look.lightmapName.empty() ? lightmaps_.find(surface.lightmap) : lightmaps_.findFile(look.lightmapName);
      }
      Piece piece{.shape = &shapes_[index], .lightmap = lightmap.value_or(LightmapPlace())};
      for (const Vertex& vertex : piece.shape->vertices) piece.bounds.add(vertex.position);
      context_.geometryBudget.spend(look.layers.size() * (piece.shape->vertices.size() * 2 * sizeof(Vertex) +
                                                          piece.shape->indices.size() * sizeof(std::uint32_t)));
      batches[{surface.shader, lightmap ? std::optional(lightmap->texture) : std::nullopt}].push_back(piece);
    }
    return batches;
  }

  std::vector<ModelData::Part> addSurfaces(const BrushModel& brushModel) {
    std::vector<ModelData::Part> parts;
    for (auto& [key, pieces] : batchSurfaces(brushModel.surfaces)) {
      const Look& look = looks_[key.first];
      const bool isBlended = look.layers[0].material.properties.alphaMode == AlphaMode::Blend;
      std::vector<std::span<Piece>> chunks;
      splitIntoChunks(pieces, isBlended ? kBlendedChunkTriangles : kOpaqueChunkTriangles, chunks);
      std::size_t material = findMaterials(key);
      for (const Layer& layer : look.layers) {
        for (const std::span<Piece> chunk : chunks) {
          parts.push_back({model_.meshes.size(), material});
          model_.meshes.push_back(makeMesh(chunk, layer, getLighting(layer, key), look.shader.isDecal));
        }
        ++material;
      }
    }
    return parts;
  }

  [[nodiscard]] Lighting getLighting(const Layer& layer, const BatchKey& key) const {
    if (layer.lighting != Lighting::Lightmap || key.second) return layer.lighting;
    return (file_.shaders[key.first].flags & ShaderEntry::kNoLightmap) != 0 ? Lighting::None : Lighting::Vertices;
  }

  /// The material of the first layer. Those of the others follow it.
  std::size_t findMaterials(const BatchKey& key) {
    const auto [known, isNew] = materials_.try_emplace(key, model_.materials.size());
    if (!isNew) return known->second;
    for (const Layer& layer : looks_[key.first].layers) {
      context_.geometryBudget.spend(sizeof(ModelData::Material));
      ModelData::Material& material = model_.materials.emplace_back(layer.material);
      if (getLighting(layer, key) != Lighting::Lightmap) continue;
      material.lightMap = {
          *key.second, {.mipFilter = MipFilter::None, .wrapU = Wrap::Clamp, .wrapV = Wrap::Clamp}, true};
      material.properties.lightMapStrength = kLightRange * layer.gain;
    }
    return known->second;
  }

  [[nodiscard]] MeshData makeMesh(std::span<const Piece> pieces, const Layer& layer, Lighting lighting,
                                  bool isDecal) const {
    MeshData mesh;
    for (const Piece& piece : pieces) {
      const auto first = static_cast<std::uint32_t>(mesh.positions.size());
      for (const std::uint32_t index : piece.shape->indices) mesh.indices.push_back(first + index);
      for (const Vertex& vertex : piece.shape->vertices) {
        const float length = glm::length(vertex.normal);
        const glm::vec3 normal = length > 1e-6f ? vertex.normal / length : glm::vec3(0.0f, 0.0f, 1.0f);
        mesh.positions.push_back(toMetres(isDecal ? vertex.position + normal * kDecalLift : vertex.position));
        mesh.normals.push_back(toEngineAxes(normal));
        mesh.texCoords.push_back(vertex.texCoord);
        if (lighting == Lighting::Lightmap) {
          const glm::vec2 inLightmap = glm::clamp(vertex.lightCoord, 0.0f, 1.0f);
          mesh.secondTexCoords.push_back(piece.lightmap.offset + piece.lightmap.scale * inLightmap);
        }
        const float alpha = layer.usesVertexAlpha ? static_cast<float>(vertex.color.a) / 255.0f : 1.0f;
        if (lighting == Lighting::Vertices) {
          mesh.colors.emplace_back(curve_.toFactor(vertex.color) * layer.gain, alpha);
        } else if (layer.usesVertexAlpha) {
          mesh.colors.emplace_back(1.0f, 1.0f, 1.0f, alpha);
        }
      }
    }
    return mesh;
  }

  /// What stops a player in the game: brushes and patches. A file with no brushes has only its surfaces to go by.
  std::vector<ModelData::Part> addWalls(const BrushModel& brushModel) {
    MeshData mesh;
    context_.geometryBudget.spend(brushModel.brushes.count);
    for (const Brush& brush : brushModel.brushes.of(file_.brushes)) {
      if (file_.shaders[brush.shader].blocksPlayers()) addBrushFaces(context_, file_, brush, mesh);
    }
    std::size_t index = brushModel.surfaces.first;
    for (const Surface& surface : brushModel.surfaces.of(file_.surfaces)) {
      const Shape& shape = shapes_[index++];
      if (shape.indices.empty() || !file_.shaders[surface.shader].blocksPlayers()) continue;
      if (surface.type != Surface::Type::Patch && !file_.brushes.empty()) continue;
      context_.geometryBudget.spend(shape.vertices.size() * sizeof(glm::vec3) +
                                    shape.indices.size() * sizeof(std::uint32_t));
      const auto first = static_cast<std::uint32_t>(mesh.positions.size());
      for (const std::uint32_t corner : shape.indices) mesh.indices.push_back(first + corner);
      for (const Vertex& vertex : shape.vertices) mesh.positions.push_back(toMetres(vertex.position));
    }
    if (mesh.indices.empty()) return {};
    if (!wallMaterial_) {
      wallMaterial_ = model_.materials.size();
      model_.materials.push_back(
          {"collision", {.shading = Shading::Unlit, .baseColor = glm::vec4(0.0f), .alphaMode = AlphaMode::Mask}});
    }
    model_.meshes.push_back(std::move(mesh));
    return {{model_.meshes.size() - 1, *wallMaterial_}};
  }

  LoadContext& context_;
  ModelData model_;
  LevelFile file_;
  std::vector<Shape> shapes_;
  LightCurve curve_;
  Lightmaps lightmaps_;
  std::vector<Look> looks_;
  std::map<BatchKey, std::size_t> materials_;
  std::optional<std::size_t> wallMaterial_;
};

}  // namespace
}  // namespace marsh::bsp

namespace marsh {

const BuiltInFormat kBspFormat = {"bsp", [](ByteSpan bytes) { return asText(bytes).starts_with("IBSP"); },
                                  [](LoadContext& context) { return bsp::LevelBuilder(context).build(); }};

}  // namespace marsh
