// The .irrmesh format: buffers of vertices and indices, each with one material.
#include <glm/geometric.hpp>

#include <algorithm>
#include <charconv>

#include "assets/irrlicht/scene_parts.h"
#include "assets/model_formats.h"
#include "core/fail.h"

namespace marsh::irrlicht {
namespace {

/// The words of `<vertices>` or `<indices>`.
class WordList {
 public:
  /// Throws `Error` unless the text has room for the stated number of items.
  WordList(pugi::xml_node element, const char* countName, std::size_t wordsInItem)
      : name_(element.name()), rest_(element.text().get()) {
    if (!element) return;
    count_ = toIndex(element.attribute(countName).value());
    if (count_ > (rest_.size() + 1) / 2 / wordsInItem) failShort();
  }

  [[nodiscard]] std::size_t getCount() const { return count_; }
  std::string_view take() {
    const std::string_view word = takeWord(rest_);
    if (word.empty()) failShort();
    return word;
  }
  std::uint32_t takeIndex() { return toIndex(take()); }
  glm::vec2 takePair() { return {readNumber(take()), readNumber(take())}; }
  glm::vec3 takeVector() { return mirror({readNumber(take()), readNumber(take()), readNumber(take())}); }
  /// A unit vector, or zero.
  glm::vec3 takeDirection() {
    const glm::vec3 vector = takeVector();
    const float length = glm::length(vector);
    return length > 0.0f ? vector / length : glm::vec3(0.0f);
  }

 private:
  [[noreturn]] void failShort() const { fail("it has fewer than the {} {} that it states", count_, name_); }
  [[nodiscard]] std::uint32_t toIndex(std::string_view word) const {
    std::uint32_t index = 0;
    const auto [stop, error] = std::from_chars(word.data(), word.data() + word.size(), index);
    if (error != std::errc() || stop != word.data() + word.size())
      fail("\"{}\" in its {} is not a whole number", word.substr(0, 40), name_);
    return index;
  }

  std::string_view name_;
  std::string_view rest_;
  std::size_t count_ = 0;
};

/// Leaves out an attribute that says nothing, so that the shader need not read it.
template <class Value>
void dropIfAll(std::vector<Value>& values, const Value& plain) {
  if (std::ranges::all_of(values, [&](const Value& value) { return value == plain; })) values = std::vector<Value>();
}

MeshData readVertices(pugi::xml_node element, Budget& budget) {
  const std::string_view type = element.attribute("type").value();
  const bool hasSecondTexCoords = type == "2tcoords";
  const bool hasTangents = type == "tangents";
  if (!hasSecondTexCoords && !hasTangents && type != "standard") {
    fail("the vertex type \"{}\" is not standard, 2tcoords or tangents", type.substr(0, 40));
  }
  WordList words(element, "vertexCount", 9);
  const std::size_t count = words.getCount();
  budget.spend(count * 64);
  MeshData mesh;
  mesh.positions.resize(count);
  mesh.normals.resize(count);
  mesh.colors.resize(count);
  mesh.texCoords.resize(count);
  mesh.secondTexCoords.resize(hasSecondTexCoords ? count : 0);
  mesh.tangents.resize(hasTangents ? count : 0);
  bool areTangentsUsable = true;
  std::string_view lastColor;
  for (std::size_t index = 0; index < count; ++index) {
    mesh.positions[index] = words.takeVector();
    mesh.normals[index] = words.takeDirection();
    const std::string_view color = words.take();
    mesh.colors[index] = color == lastColor ? mesh.colors[index - 1] : toLinearLight(readPackedColor(color));
    lastColor = color;
    mesh.texCoords[index] = words.takePair();
    if (hasSecondTexCoords) mesh.secondTexCoords[index] = words.takePair();
    if (!hasTangents) continue;
    const glm::vec3 tangent = words.takeDirection();
    const float side = glm::dot(glm::cross(mesh.normals[index], tangent), words.takeDirection());
    mesh.tangents[index] = {tangent, side < 0.0f ? -1.0f : 1.0f};
    areTangentsUsable = areTangentsUsable && tangent != glm::vec3(0.0f);
  }
  if (!areTangentsUsable) mesh.tangents.clear();
  dropIfAll(mesh.normals, glm::vec3(0.0f));
  dropIfAll(mesh.colors, toLinearLight(glm::vec4(1.0f)));
  return mesh;
}

void readIndices(pugi::xml_node element, Budget& budget, MeshData& mesh) {
  WordList words(element, "indexCount", 1);
  budget.spend(words.getCount() * sizeof(std::uint32_t));
  mesh.indices.resize(words.getCount() / 3 * 3);
  for (std::uint32_t& index : mesh.indices) {
    index = words.takeIndex();
    if (index >= mesh.positions.size()) {
      fail("it holds the index {}, but there are only {} vertices", index, mesh.positions.size());
    }
  }
  // Mirroring has turned the faces.
  for (std::size_t first = 0; first < mesh.indices.size(); first += 3) {
    std::swap(mesh.indices[first + 1], mesh.indices[first + 2]);
  }
}

/// Each buffer has a material of its own, even an empty one, since a scene replaces them by their numbers.
void readBuffer(pugi::xml_node buffer, SceneParts& parts) {
  Budget& budget = parts.context.geometryBudget;
  MeshData mesh = readVertices(buffer.child("vertices"), budget);
  readIndices(buffer.child("indices"), budget, mesh);
  const Attributes source(buffer.child("material"));
  const std::size_t material =
      parts.addMaterial(convertMaterial(source, {!mesh.secondTexCoords.empty()}, parts.textures, parts.context));
  if (mesh.indices.empty()) return;
  MeshFit(source).apply(mesh);
  parts.model.nodes.front().parts.push_back({parts.addMesh(std::move(mesh)), material});
}

bool isMeshFile(ByteSpan bytes) {
  const std::string start = peekAtRoot(bytes);
  // Other formats have a root of this name too.
  return start.starts_with("<mesh") &&
         (start.find("IRRMESH") != std::string::npos || start.find("<buffer>") != std::string::npos);
}

ModelData loadMeshFile(LoadContext& context) {
  pugi::xml_document document;
  const auto buffers = readRoot(document, context, "mesh").children("buffer");
  const auto count = static_cast<double>(std::distance(buffers.begin(), buffers.end()));
  SceneParts parts(context);
  parts.addNode({});
  std::size_t number = 0;
  for (const pugi::xml_node buffer : buffers) {
    try {
      if (buffer.child("vertices")) readBuffer(buffer, parts);
    } catch (const Error& error) {
      fail("buffer {}: {}", number, error.what());
    }
    context.reportProgress(static_cast<double>(++number) / count);
  }
  return parts.finish();
}

}  // namespace
}  // namespace marsh::irrlicht

const marsh::BuiltInFormat marsh::kIrrMeshFormat = {"irrmesh", irrlicht::isMeshFile, irrlicht::loadMeshFile};
