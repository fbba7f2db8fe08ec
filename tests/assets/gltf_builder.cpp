#include "assets/gltf_builder.h"

#include <fmt/core.h>
#include <marshlight/core/logger.h>
#include <marshlight/scene/model_node.h>

#include <glm/gtc/quaternion.hpp>
#include <nlohmann/json.hpp>

#include "assets/finite.h"
#include "assets/model_loader.h"
#include "core/job_pool.h"
#include "support/drawn_corners.h"
#include "support/expect_error.h"

namespace marsh::test {
namespace {

using Json = nlohmann::json;

void appendNumber(Bytes& bytes, std::size_t value) {
  for (const int shift : {0, 8, 16, 24}) bytes.push_back(static_cast<std::uint8_t>(value >> shift));
}

void appendChunk(Bytes& file, std::uint32_t type, std::string_view data, char padding) {
  const std::size_t size = (data.size() + 3) / 4 * 4;
  appendNumber(file, size);
  appendNumber(file, type);
  file.insert(file.end(), data.begin(), data.end());
  file.insert(file.end(), size - data.size(), static_cast<std::uint8_t>(padding));
}

void expectSound(const MeshData& mesh) {
  const std::size_t count = mesh.positions.size();
  EXPECT_GT(count, 0U);
  EXPECT_TRUE(areFinite(mesh.positions) && areFinite(mesh.normals) && areFinite(mesh.tangents));
  for (const std::size_t size : {mesh.normals.size(), mesh.tangents.size(), mesh.texCoords.size(),
                                 mesh.secondTexCoords.size(), mesh.colors.size()}) {
    EXPECT_TRUE(size == 0 || size == count);
  }
  EXPECT_TRUE(std::ranges::all_of(mesh.indices, [&](std::uint32_t index) { return index < count; }));
  EXPECT_EQ((mesh.indices.empty() ? count : mesh.indices.size()) % (static_cast<std::size_t>(mesh.topology) + 1), 0U);
}

/// What ModelData and Mesh::create promise, which every load in these tests is held to.
void expectSound(const ModelData& model) {
  for (const MeshData& mesh : model.meshes) expectSound(mesh);
  for (const auto& texture : model.textures) EXPECT_FALSE(texture.image.getSize().isEmpty());
  for (const auto& each : model.materials) {
    for (const auto& map :
         {each.baseColorMap, each.metallicRoughnessMap, each.normalMap, each.occlusionMap, each.emissiveMap}) {
      EXPECT_TRUE(!map || map->texture < model.textures.size());
    }
  }
  for (std::size_t i = 0; i < model.nodes.size(); ++i) {
    const ModelData::Node& node = model.nodes[i];
    EXPECT_TRUE((!node.parent || *node.parent < i) && (!node.camera || *node.camera < model.cameras.size()));
    EXPECT_NEAR(glm::length(node.rotation), 1.0f, 1e-5f);
    for (const auto& part : node.parts)
      EXPECT_TRUE(part.mesh < model.meshes.size() && part.material < model.materials.size());
  }
}

void listValues(Json& value, std::vector<Json*>& values) {
  values.push_back(&value);
  if (!value.is_structured()) return;
  for (Json& inner : value) listValues(inner, values);
}

}  // namespace

Gltf::Gltf()
    : root_(std::make_unique<Json>(Json::parse(R"({
    "asset": {"version": "2.0"}, "nodes": [{"mesh": 0}],
    "meshes": [{"primitives": [{"attributes": {"POSITION": 0}}]}]})"))) {
  addAccessorOf(addView(triangle), 5126, 3, 9);
}

Gltf::~Gltf() = default;

void Gltf::set(const std::string& pointer, const std::string& json) {
  (*root_)[Json::json_pointer(pointer.starts_with('/') ? pointer : "/meshes/0/primitives/0/" + pointer)] =
      Json::parse(json);
}

void Gltf::repeat(const std::string& pointer, int count, const std::string& json, int first) {
  std::string list;
  for (int i = 0; i < count; ++i) {
    if (i > 0) list += ',';
    for (const char letter : json) list += letter == '#' ? std::to_string(first + i) : std::string(1, letter);
  }
  set(pointer, fmt::format("[{}]", list));
}

std::string Gltf::addBytes(const void* bytes, std::size_t size) {
  const std::size_t offset = (buffer.size() + 3) / 4 * 4;
  buffer.resize(offset + size);
  std::memcpy(&buffer[offset], bytes, size);
  (*root_)["buffers"][0]["byteLength"] = buffer.size();
  Json& views = (*root_)["bufferViews"];
  views.push_back(Json::parse(fmt::format(R"({{"buffer": 0, "byteOffset": {}, "byteLength": {}}})", offset, size)));
  return std::to_string(views.size() - 1);
}

std::string Gltf::addAccessorOf(const std::string& view, int componentType, int components, std::size_t values) {
  std::string type = components == 16 ? "MAT4" : fmt::format("VEC{}", components);
  if (components == 1) type = "SCALAR";
  Json& accessors = (*root_)["accessors"];
  accessors.push_back(
      Json::parse(fmt::format(R"({{"bufferView": {}, "componentType": {}, "type": "{}", "count": {}}})", view,
                              componentType, type, values / static_cast<std::size_t>(components))));
  return std::to_string(accessors.size() - 1);
}

void Gltf::addTexture(const std::string& json) {
  set("/images/0", json);
  set("/textures/0/source", "0");
  set("/materials/0/pbrMetallicRoughness/baseColorTexture/index", "0");
  set("material", "0");
}

std::string Gltf::toJson(const std::string& bufferUri) const {
  Json root = *root_;
  root["buffers"][0]["uri"] = bufferUri;
  return root.dump(1, '\t');
}

Bytes Gltf::toGlb() const {
  Bytes chunks;
  appendChunk(chunks, 0x4e4f534a, root_->dump(), ' ');
  appendChunk(chunks, 0x004e4942, asText(buffer), 0);
  Bytes file;
  for (const std::size_t field : {std::size_t{0x46546c67}, std::size_t{2}, chunks.size() + 12})
    appendNumber(file, field);
  file.insert(file.end(), chunks.begin(), chunks.end());
  return file;
}

ModelData Gltf::load(const std::string& path) {
  warnings.clear();
  Logger logger(LogLevel::Warning, [this](LogLevel, std::string_view message) { warnings.emplace_back(message); });
  JobPool jobs(2);
  ModelData model = loadModelData(files, path, jobs, logger);
  expectSound(model);
  return model;
}

ModelData Gltf::loadBytes(Bytes bytes) {
  files.addMemoryFile("model.glb", std::move(bytes));
  return load("model.glb");
}

testing::AssertionResult Gltf::isRefused(Bytes bytes, std::string_view cause) {
  return failsWith([&] { loadBytes(std::move(bytes)); }, {"model.glb: ", cause});
}

testing::AssertionResult Gltf::isRefusedWith(const std::string& pointer, const std::string& json,
                                             std::string_view cause) {
  const Json original = *root_;
  set(pointer, json);
  const testing::AssertionResult result = isRefused(cause);
  *root_ = original;
  return result;
}

Bytes Gltf::mutateValues(std::mt19937& random) {
  const Json strange = Json::parse(R"([null, -1, 0, 0, 1, 1, 2, 3, 4, 5, 6, 0.5, 255, 65536, 2147483647, 4294967295,
      18446744073709551615, 3e38, -3e38, 1e300, 1e-300, true, "", "VEC2", "MAT3", "SCALAR", 5120, 5125, [], {}, [0]])");
  const Json original = *root_;
  for (std::size_t changes = 1 + random() % 3; changes > 0; --changes) {
    std::vector<Json*> values;
    listValues(*root_, values);
    *values[random() % values.size()] = strange[random() % strange.size()];
  }
  Bytes file = toGlb();
  *root_ = original;
  return file;
}

Points listCorners(const ModelData& model) {
  return listDrawnCorners(*ModelNode::create(model));
}

testing::AssertionResult areNear(const Points& actual, const Points& expected, float tolerance) {
  if (actual.size() != expected.size()) return testing::AssertionFailure() << actual.size() << " points";
  for (std::size_t i = 0; i < actual.size(); ++i) {
    if (!(glm::distance(actual[i], expected[i]) <= tolerance)) {
      return testing::AssertionFailure() << fmt::format("point {} is ({}, {}, {})", i, actual[i].x, actual[i].y,
                                                        actual[i].z);
    }
  }
  return testing::AssertionSuccess();
}

}  // namespace marsh::test
