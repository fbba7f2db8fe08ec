#include <algorithm>
#include <map>

#include "assets/finite.h"
#include "assets/load_context.h"
#include "assets/model_formats.h"
#include "assets/ply/contents.h"
#include "assets/surfaces/normals.h"
#include "assets/surfaces/plain_parts.h"
#include "assets/surfaces/text_scanner.h"
#include "assets/surfaces/triangulation.h"
#include "assets/surfaces/vertex_joiner.h"
#include "assets/texture_table.h"
#include "core/fail.h"
#include "core/finite.h"
#include "core/text.h"

namespace marsh::ply {
namespace {

/// What a face can give to its corners.
struct CornerTraits {
  glm::vec2 texCoord{0.0f};
  glm::vec4 color{1.0f};

  bool operator==(const CornerTraits&) const = default;
};

/// Where a shape is in `Shapes`.
struct ShapePlace {
  std::size_t shape = 0;
  std::size_t firstCorner = 0;
};

class ModelBuilder {
 public:
  ModelBuilder(const Header& header, Contents& contents, LoadContext& context)
      : header_(header),
        contents_(contents),
        vertices_(contents.vertices),
        context_(context),
        textures_(context),
        materials_(model_) {}

  ModelData build() {
    model_.nodes.emplace_back();
    const bool hasOnlyFaces = contents_.strips.indices.empty() && contents_.edges.indices.empty();
    const bool areAllFinite = areFinite(vertices_.positions);
    Shapes& faces = contents_.faces;
    if (hasOnlyFaces && faces.indices.empty()) {
      addCloud(areAllFinite);
    } else if (hasOnlyFaces && areAllFinite && faces.texCoords.empty() && faces.colors.empty() &&
               faces.textures.empty() && std::ranges::all_of(faces.sizes, [](auto size) { return size == 3; })) {
      // Most large files are a mesh already.
      vertices_.indices = std::move(faces.indices);
      addPart(std::move(vertices_), 0);
    } else {
      context_.geometryBudget.spend(vertices_.positions.size() * sizeof(std::uint32_t));
      VertexJoiner<CornerTraits> joiner(vertices_.positions.size());
      addShapes(faces, Topology::Triangles, joiner);
      addShapes(contents_.strips, Topology::Triangles, joiner);
      addShapes(contents_.edges, Topology::Lines, joiner);
    }
    if (model_.meshes.empty()) fail("it has nothing to draw");
    model_.textures = textures_.finish();
    return std::move(model_);
  }

 private:
  /// A depth camera writes NaN where it saw nothing.
  void addCloud(bool areAllFinite) {
    const auto removeUnseen = [&](auto& values) {
      std::size_t kept = 0;
      for (std::size_t i = 0; i < values.size(); ++i) {
        if (isFinite(vertices_.positions[i])) values[kept++] = values[i];
      }
      values.resize(kept);
    };
    if (!areAllFinite) {
      removeUnseen(vertices_.normals);
      removeUnseen(vertices_.texCoords);
      removeUnseen(vertices_.colors);
      removeUnseen(vertices_.positions);
    }
    vertices_.topology = Topology::Points;
    if (!vertices_.positions.empty()) addPart(std::move(vertices_), 0);
  }

  /// A mesh for each texture.
  void addShapes(const Shapes& shapes, Topology topology, VertexJoiner<CornerTraits>& joiner) {
    context_.geometryBudget.spend(shapes.sizes.size() * sizeof(ShapePlace));
    std::map<std::size_t, std::vector<ShapePlace>> byTexture;
    for (ShapePlace place; place.shape < shapes.sizes.size(); place.firstCorner += shapes.sizes[place.shape++]) {
      if (shapes.sizes[place.shape] < (topology == Topology::Lines ? 2u : 3u)) continue;
      const std::size_t texture = shapes.textures.empty() ? 0 : shapes.textures[place.shape];
      byTexture[std::min(texture, header_.textureFiles.size())].push_back(place);
    }
    for (const auto& [texture, places] : byTexture) {
      MeshData mesh{.topology = topology};
      reserveWithin(context_.geometryBudget, mesh.indices, 3 * places.size());
      joiner.clear();
      for (const ShapePlace& place : places) addShape(shapes, place, joiner, mesh);
      gatherVertices(shapes, joiner, mesh);
      addPart(std::move(mesh), texture);
    }
  }

  void addShape(const Shapes& shapes, ShapePlace place, VertexJoiner<CornerTraits>& joiner, MeshData& mesh) {
    constexpr std::size_t kBytesPerVertex = 80;
    Budget& budget = context_.geometryBudget;
    const std::size_t size = shapes.sizes[place.shape];
    if (size > largestShape_) budget.spend((size - largestShape_) * Triangulator::kBytesPerCorner);
    largestShape_ = std::max(largestShape_, size);
    if (place.shape % 65536 == 0) context_.reportProgress(1.0);
    const std::size_t vertexCount = joiner.getVertices().size();
    outline_.clear();
    points_.clear();
    for (std::size_t corner = place.firstCorner; corner < place.firstCorner + size; ++corner) {
      const std::uint32_t index = shapes.indices[corner];
      if (!isFinite(points_.emplace_back(vertices_.positions[index]))) fail("vertex {} is not finite", index);
      CornerTraits traits;
      if (!shapes.texCoords.empty()) traits.texCoord = shapes.texCoords[corner];
      if (!shapes.colors.empty()) traits.color = shapes.colors[place.shape];
      outline_.push_back(joiner.add(index, traits));
    }
    budget.spend((joiner.getVertices().size() - vertexCount) * kBytesPerVertex);
    reserveWithin(budget, mesh.indices, mesh.topology == Topology::Lines ? 2 * (size - 1) : 3 * (size - 2));
    if (mesh.topology == Topology::Lines) {
      for (std::size_t i = 1; i < size; ++i) mesh.indices.insert(mesh.indices.end(), {outline_[i - 1], outline_[i]});
    } else {
      for (const std::uint32_t corner : triangulator_.triangulate(points_)) mesh.indices.push_back(outline_[corner]);
    }
  }

  void gatherVertices(const Shapes& shapes, const VertexJoiner<CornerTraits>& joiner, MeshData& mesh) const {
    const auto pick = [&]<class Value>(const std::vector<Value>& values) {
      if (values.empty()) return values;
      return joiner.gather([&](const auto& vertex) { return values[vertex.position]; });
    };
    mesh.positions = pick(vertices_.positions);
    mesh.normals = pick(vertices_.normals);
    mesh.texCoords = shapes.texCoords.empty()
                         ? pick(vertices_.texCoords)
                         : joiner.gather([](const auto& vertex) { return vertex.traits.texCoord; });
    // Where a file has both kinds of colour, those of its faces are often a white that nobody set.
    const bool usesOwnColors =
        std::ranges::any_of(joiner.getVertices(), [](const auto& own) { return own.traits.color != glm::vec4(1.0f); });
    mesh.colors =
        usesOwnColors ? joiner.gather([](const auto& vertex) { return vertex.traits.color; }) : pick(vertices_.colors);
  }

  void addPart(MeshData mesh, std::size_t textureFile) {
    context_.geometryBudget.spend(2 * kBytesPerModelItem);
    repairNormals(mesh);
    std::optional<std::size_t> texture;
    if (textureFile < header_.textureFiles.size() && !mesh.texCoords.empty()) {
      const std::string& name = header_.textureFiles[textureFile];
      texture = textures_.tryAddFile(name);
      if (texture) {
        // A scan's image repeats the colours of its vertices, and their product would be too dark.
        mesh.colors = std::vector<glm::vec4>();
      } else {
        texture = textures_.addPlaceholder(name, TextureTable::kWhite);
      }
    }
    model_.nodes[0].parts.push_back({model_.meshes.size(), materials_.choose(mesh, texture)});
    model_.meshes.push_back(std::move(mesh));
  }

  const Header& header_;
  Contents& contents_;
  MeshData& vertices_;
  LoadContext& context_;
  ModelData model_;
  TextureTable textures_;
  PlainMaterials materials_;
  Triangulator triangulator_;
  std::size_t largestShape_ = 0;
  std::vector<std::uint32_t> outline_;
  std::vector<glm::vec3> points_;
};

bool recognizes(ByteSpan bytes) {
  return startsAsPly(skipByteOrderMark(asText(bytes)));
}

ModelData load(LoadContext& context) {
  std::string converted;
  const ByteSpan bytes = context.getBytes();
  // The zeros at the end of a binary file are not padding.
  const std::string_view file = recognizes(bytes) ? skipByteOrderMark(asText(bytes)) : readAsText(bytes, converted);
  const Header header = readHeader(file);
  Contents contents = readContents(file, header, context);
  return ModelBuilder(header, contents, context).build();
}

}  // namespace
}  // namespace marsh::ply

const marsh::BuiltInFormat marsh::kPlyFormat = {"ply", ply::recognizes, ply::load};
