#include "assets/irrlicht/scenery.h"

#include <marshlight/assets/special_node.h>

#include <glm/gtc/quaternion.hpp>

#include <algorithm>
#include <array>
#include <numbers>

#include "assets/irrlicht/animators.h"
#include "assets/sky_box.h"
#include "core/fail.h"

namespace marsh::irrlicht {
namespace {

constexpr float kHalfTurn = std::numbers::pi_v<float>;
constexpr float kSmallestShape = 0.0001f;

MeshData makeCube(float size) {
  // The way that each face looks, and that its texture's columns run.
  const std::array<std::array<glm::vec3, 2>, 6> faces = {{{{{0, 0, 1}, {1, 0, 0}}},
                                                          {{{1, 0, 0}, {0, 0, -1}}},
                                                          {{{0, 0, -1}, {-1, 0, 0}}},
                                                          {{{-1, 0, 0}, {0, 0, 1}}},
                                                          {{{0, 1, 0}, {0, 0, 1}}},
                                                          {{{0, -1, 0}, {0, 0, -1}}}}};
  MeshData cube;
  for (const auto& [outward, across] : faces) {
    const auto first = static_cast<std::uint32_t>(cube.positions.size());
    cube.indices.insert(cube.indices.end(), {first, first + 1, first + 2, first, first + 2, first + 3});
    for (const glm::vec2 place : {glm::vec2(0, 0), glm::vec2(0, 1), glm::vec2(1, 1), glm::vec2(1, 0)}) {
      const glm::vec3 corner =
          outward * 0.5f + across * (place.x - 0.5f) + glm::cross(across, outward) * (place.y - 0.5f);
      cube.positions.push_back(corner * size);
      // Irrlicht shades its cube as if it were round.
      cube.normals.push_back(glm::normalize(corner));
      cube.texCoords.push_back(place);
    }
  }
  return cube;
}

/// A unit sphere from its top down to `extent` radians, as seen from outside, with u = 0 towards +X.
MeshData makeGlobe(std::uint32_t columns, std::uint32_t rows, float extent, Budget& budget) {
  budget.spend(std::uint64_t{columns + 1} * (rows + 1) * 56);
  MeshData globe;
  for (std::uint32_t row = 0; row <= rows; ++row) {
    for (std::uint32_t column = 0; column <= columns; ++column) {
      const glm::vec2 place = glm::vec2(column, row) / glm::vec2(columns, rows);
      const float around = static_cast<float>(column % columns) / static_cast<float>(columns) * 2.0f * kHalfTurn;
      const float down = place.y * extent;
      const auto corner = static_cast<std::uint32_t>(globe.positions.size());
      const std::uint32_t below = corner + columns + 1;
      globe.positions.emplace_back(std::cos(around) * std::sin(down), std::cos(down),
                                   -std::sin(around) * std::sin(down));
      globe.texCoords.push_back(place);
      if (row == rows || column == columns) continue;
      if (row > 0) globe.indices.insert(globe.indices.end(), {corner, below + 1, corner + 1});
      if (row + 1 < rows || extent < kHalfTurn) globe.indices.insert(globe.indices.end(), {corner, below, below + 1});
    }
  }
  return globe;
}

Image turnQuarter(const Image& image, bool isClockwise) {
  const auto [width, height] = image.getSize();
  Image turned({height, width});
  for (int y = 0; y < width; ++y) {
    for (int x = 0; x < height; ++x) {
      turned.setPixel(x, y, isClockwise ? image.getPixel(y, height - 1 - x) : image.getPixel(width - 1 - y, x));
    }
  }
  return turned;
}

/// Irrlicht reads the picture from right to left and from +Z to -Z, and takes the lightness of each pixel.
HeightMap readHeights(const Image& image) {
  HeightMap map{image.getSize(), std::vector<float>(image.getPixels().size())};
  std::ranges::transform(image.getPixels(), map.heights.rbegin(), [](Color color) {
    const auto [least, most] = std::minmax({color.r, color.g, color.b});
    return static_cast<float>(least + most) / 2.0f;
  });
  return map;
}

std::size_t addTerrainMaterial(SceneParts& parts, const SceneNode& node) {
  ModelData::Material material = convertMaterial(node.getMaterial(), {true}, parts.textures, parts.context);
  for (auto* map :
       {&material.baseColorMap, &material.emissiveMap, &material.normalMap, &material.lightMap, &material.detailMap}) {
    if (!*map) continue;
    const bool isSecond = std::exchange((*map)->usesSecondTexCoords, false);
    float repeats = node.attributes.getNumber(isSecond ? "TextureScale2" : "TextureScale1", 1.0f);
    if (repeats == 0.0f) repeats = 1.0f;
    (*map)->transform = {.offset = {1.0f, repeats}, .scale = glm::vec2(-repeats)};
  }
  return parts.addMaterial(std::move(material));
}

}  // namespace

void Shapes::addCube(const SceneNode& node) {
  const auto [known, isNew] = cubes_.try_emplace(std::max(node.attributes.getNumber("Size", 10.0f), kSmallestShape));
  if (isNew) {
    parts_.context.geometryBudget.spend(2048);
    known->second = parts_.addMesh(makeCube(known->first));
  }
  parts_.model.nodes[node.holder].parts = {parts_.dress(known->second, node.getMaterial())};
}

void Shapes::addSphere(const SceneNode& node) {
  constexpr int kMostCells = 32767;
  const Attributes& attributes = node.attributes;
  const float radius = std::max(attributes.getNumber("Radius", 5.0f), kSmallestShape);
  const int both = attributes.getInt("PolyCount", 16, 2, kMostCells);
  int columns = attributes.getInt("PolyCountX", both, 2, kMostCells);
  int rows = attributes.getInt("PolyCountY", both, 2, kMostCells);
  while (columns * rows > kMostCells) {
    columns = std::max(columns / 2, 2);
    rows = std::max(rows / 2, 2);
  }
  const auto [known, isNew] = spheres_.try_emplace({radius, columns, rows});
  if (isNew) {
    MeshData sphere = makeGlobe(columns, rows, kHalfTurn, parts_.context.geometryBudget);
    sphere.normals = sphere.positions;
    for (glm::vec3& position : sphere.positions) position *= radius;
    known->second = parts_.addMesh(std::move(sphere));
  }
  parts_.model.nodes[node.holder].parts = {parts_.dress(known->second, node.getMaterial())};
}

void addSkyBox(SceneParts& parts, const SceneNode& node) {
  bool hasPicture = false;
  const auto read = [&](std::size_t face) {
    const std::string_view reference =
        shortenToFind(parts.context, node.getMaterial(face).getText("Texture1"), ReferenceKind::Image);
    if (reference.empty()) return Image({1, 1}, TextureTable::kWhite);
    hasPicture = hasPicture || parts.context.hasReference(reference, ReferenceKind::Image);
    return parts.context.readImage(reference);
  };
  const SkyBoxImages images{.right = read(1),
                            .left = read(3),
                            .top = turnQuarter(read(4), false),
                            .bottom = turnQuarter(read(5), true),
                            .front = read(2),
                            .back = read(0)};
  // A sky of nothing but placeholders would hide the white meshes that stand in front of it.
  if (!hasPicture) return;
  for (SkyFace& face : makeSkyBox(images)) {
    const std::string name = "sky " + face.name;
    const ModelData::Map map{parts.textures.addImage(name, std::move(face.image)),
                             {.wrapU = Wrap::Clamp, .wrapV = Wrap::Clamp}};
    parts.model.nodes[node.holder].parts.push_back(
        {parts.addMesh(std::move(face.square)),
         parts.addMaterial({.name = name, .properties = kSkyProperties, .baseColorMap = map})});
  }
}

void addSkyDome(SceneParts& parts, const SceneNode& node) {
  const Attributes& attributes = node.attributes;
  const float share = std::min(std::abs(attributes.getNumber("SpherePercentage", 2.0f)) / 2.0f, 1.0f);
  MeshData dome =
      makeGlobe(attributes.getInt("HorizontalResolution", 16, 3, 256),
                attributes.getInt("VerticalResolution", 8, 2, 256), share * kHalfTurn, parts.context.geometryBudget);
  // This mirroring turns it inside out, and brings u = 0 to -Z.
  for (glm::vec3& position : dome.positions) position = {-position.z, position.y, -position.x};
  const float shownRows = attributes.getNumber("TexturePercentage", 0.9f);
  for (glm::vec2& texCoord : dome.texCoords) texCoord.y *= shownRows;
  const ModelData::Material own = convertMaterial(node.getMaterial(), {}, parts.textures, parts.context);
  parts.model.nodes[node.holder].parts = {
      {parts.addMesh(std::move(dome)),
       parts.addMaterial({.name = "sky", .properties = kSkyProperties, .baseColorMap = own.baseColorMap})}};
}

void addTerrain(SceneParts& parts, const SceneNode& node, ModelData::Node placed) {
  const Attributes& attributes = node.attributes;
  const std::string_view reference =
      shortenToFind(parts.context, attributes.getText("Heightmap"), ReferenceKind::Image);
  if (!parts.context.hasReference(reference, ReferenceKind::Image)) {
    parts.context.warn(fmt::format("the height map \"{}\" was not found, and its terrain is left out", reference));
    parts.addNode(std::move(placed));
    return;
  }
  const Image image = parts.context.readImage(reference);
  const auto [width, depth] = image.getSize();
  if (std::min(width, depth) < 2) fail("the height map \"{}\" is not an image of at least 2x2 pixels", reference);
  const int smoothing = attributes.getInt("SmoothFactor", 0, 0, 100);
  parts.context.geometryBudget.spend(image.getSize().getArea() * (2 * sizeof(float) + smoothing));
  SpecialNode::Terrain terrain{
      .map = readHeights(image), .options = {.smoothing = smoothing}, .material = addTerrainMaterial(parts, node)};

  // It has a corner at its position, and is turned backwards about where its middle was before it was scaled.
  const auto [lowest, highest] = std::ranges::minmax(terrain.map.heights);
  const glm::vec3 middle = mirror(glm::vec3(width - 1, 0, depth - 1) / 2.0f);
  const glm::vec3 pivot = middle + glm::vec3(0.0f, (lowest + highest) / 2.0f, 0.0f);
  placed.scale = attributes.getTriple("Scale", glm::vec3(1.0f));
  placed.rotation = glm::inverse(toRotation(attributes.getTriple("Rotation")));
  placed.position += pivot + placed.rotation * (middle * placed.scale - pivot);
  if (parts.getWorld(placed.parent) != glm::dmat4(1.0)) placed.parent.reset();
  placed.special = std::make_shared<SpecialNode>(SpecialNode{std::move(terrain)});
  parts.addNode(std::move(placed));
}

}  // namespace marsh::irrlicht
