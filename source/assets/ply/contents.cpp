#include "assets/ply/contents.h"

#include <glm/common.hpp>

#include <bitset>
#include <utility>

#include "assets/load_context.h"
#include "assets/ply/value_reader.h"
#include "assets/surfaces/plain_parts.h"

namespace marsh::ply {
namespace {

/// What a property means. The last two are lists.
enum Role : std::uint8_t {
  X,
  Y,
  Z,
  NormalX,
  NormalY,
  NormalZ,
  U,
  V,
  Red,
  Green,
  Blue,
  Alpha,
  From,
  To,
  Texture,
  Unused,
  Indices,
  TexCoords
};

constexpr auto kRoleNames = std::to_array<std::pair<Role, std::string_view>>({
    {X, " x "},
    {Y, " y "},
    {Z, " z "},
    {NormalX, " nx normal_x "},
    {NormalY, " ny normal_y "},
    {NormalZ, " nz normal_z "},
    {U, " s u texture_u texture_s "},
    {V, " t v texture_v texture_t "},
    {Red, " red r diffuse_red "},
    {Green, " green g diffuse_green "},
    {Blue, " blue b diffuse_blue "},
    {Alpha, " alpha a diffuse_alpha "},
    {From, " vertex1 "},
    {To, " vertex2 "},
    {Texture, " texnumber "},
    {Indices, " vertex_indices vertex_index "},
    {TexCoords, " texcoord "},
});

Role findRole(const Property& property) {
  const std::string word = " " + property.name + " ";
  for (const auto& [role, names] : kRoleNames) {
    if (names.find(word) != std::string_view::npos && (role > Unused) == property.countType.has_value()) return role;
  }
  return Unused;
}

/// Reads an element one item at a time.
class ItemReader {
 public:
  ItemReader(const Element& element, ValueReader& values, Budget& budget) : values_(values), budget_(budget) {
    for (const Property& property : element.properties) {
      Role role = findRole(property);
      if (present_[role]) role = Unused;
      present_[role] = true;
      types_[role] = property.type;
      steps_.push_back({role, property.type, property.countType});
    }
  }

  [[nodiscard]] bool has(Role role) const { return present_[role]; }
  [[nodiscard]] bool hasColor() const { return has(Red) && has(Green) && has(Blue); }

  /// The caller ends the item.
  void readNext() {
    values_.startItem();
    for (const Step& step : steps_) {
      if (!step.countType) {
        numbers_[step.role] = values_.read(step.type);
        continue;
      }
      const std::size_t length = values_.readLength(*step.countType, &step == &steps_.back());
      std::vector<double>& list = lists_[step.role - Unused];
      if (length > list.capacity()) budget_.spend((length - list.capacity()) * sizeof(double));
      list.resize(length);
      for (double& value : list) value = values_.read(step.type);
    }
  }

  [[nodiscard]] double getNumber(Role role) const { return numbers_[role]; }
  [[nodiscard]] std::span<const double> getList(Role role) const { return lists_[role - Unused]; }

  [[nodiscard]] glm::vec3 getVector(Role first) const {
    return {narrowToFloat(numbers_[first]), narrowToFloat(numbers_[first + 1]), narrowToFloat(numbers_[first + 2])};
  }

  /// As in the file, until `finishColors`.
  [[nodiscard]] glm::vec4 getColor() const { return {getVector(Red), narrowToFloat(numbers_[Alpha])}; }

  void finishColors(std::span<glm::vec4> colors, JobPool& jobs) const {
    glm::vec4 most(0.0f);
    for (const glm::vec4& color : colors) most = glm::max(most, color);
    const glm::vec4 full(glm::vec3(findFullValue(types_[Red], std::max({most.r, most.g, most.b}))),
                         findFullValue(types_[Alpha], most.a));
    for (glm::vec4& color : colors) color /= full;
    convertVertexColors(colors, jobs);
  }

 private:
  struct Step {
    Role role;
    Type type;
    std::optional<Type> countType;
  };

  /// Exporters put bytes into floats and into wider integers too.
  static float findFullValue(Type type, float most) {
    if (type >= Type::Float && most <= 1.5f) return 1.0f;
    return most > 256.0f ? 65535.0f : 255.0f;
  }

  ValueReader& values_;
  Budget& budget_;
  std::vector<Step> steps_;
  std::bitset<TexCoords + 1> present_;
  std::array<Type, TexCoords + 1> types_{};
  std::array<double, Unused + 1> numbers_{};
  std::array<std::vector<double>, 3> lists_;
};

glm::vec2 toTexCoord(double u, double v) {
  const glm::vec2 result(narrowToFloat(u), narrowToFloat(1.0 - v));
  return std::isnan(result.x) || std::isnan(result.y) ? glm::vec2(0.0f) : result;
}

class BodyReader {
 public:
  BodyReader(std::string_view file, const Header& header, LoadContext& context)
      : header_(header), context_(context), values_(file, header) {}

  Contents read() {
    const auto vertices = std::ranges::find(header_.elements, "vertex", &Element::name);
    if (vertices == header_.elements.end() || vertices->count == 0) fail("it has no vertices");
    vertexCount_ = static_cast<double>(vertices->count);
    for (const Element& element : header_.elements) itemCount_ += static_cast<double>(element.count);

    for (const Element& element : header_.elements) {
      if (element.properties.empty() && &element != &*vertices) continue;
      ItemReader items(element, values_, context_.geometryBudget);
      if (&element == &*vertices) {
        readVertices(element, items);
      } else if (element.name == "face" && items.has(Indices) && contents_.faces.sizes.empty()) {
        readShapes(element, items, contents_.faces);
      } else if (element.name == "edge" && contents_.edges.sizes.empty() &&
                 (items.has(Indices) || (items.has(From) && items.has(To)))) {
        readShapes(element, items, contents_.edges);
      } else {
        if (element.name == "face" && element.count > 0 && !items.has(Indices)) {
          context_.warn("its faces have no list \"vertex_indices\", and are left out");
        }
        const bool areStrips = element.name == "tristrips";
        values_.startElement(element);
        forEachItem(element, items, [&] {
          if (areStrips) addStrips(items.getList(Indices));
        });
      }
    }
    if (values_.hasMore()) context_.warn("it holds more data than its header declares, which is left out");
    return std::move(contents_);
  }

 private:
  template <class Use>
  void forEachItem(const Element& element, ItemReader& items, const Use& use) {
    for (std::uint64_t item = 0; item < element.count; ++item) {
      if (itemsRead_++ % 16384 == 0) context_.reportProgress(static_cast<double>(itemsRead_) / itemCount_);
      items.readNext();
      use();
      values_.endItem();
    }
  }

  template <class Item>
  void makeRoom(std::vector<Item>& items, std::size_t more) {
    reserveWithin(context_.geometryBudget, items, more);
  }

  void readVertices(const Element& element, ItemReader& items) {
    if (!items.has(X) || !items.has(Y)) fail("its vertices have no properties x and y");
    values_.startElement(element);
    MeshData& mesh = contents_.vertices;
    const bool hasNormals = items.has(NormalX) && items.has(NormalY) && items.has(NormalZ);
    const bool hasTexCoords = items.has(U) && items.has(V);
    const bool hasColors = items.hasColor();
    makeRoom(mesh.positions, element.count);
    if (hasNormals) makeRoom(mesh.normals, element.count);
    if (hasTexCoords) makeRoom(mesh.texCoords, element.count);
    if (hasColors) makeRoom(mesh.colors, element.count);
    forEachItem(element, items, [&] {
      mesh.positions.push_back(items.getVector(X));
      if (hasNormals) mesh.normals.push_back(items.getVector(NormalX));
      if (hasTexCoords) mesh.texCoords.push_back(toTexCoord(items.getNumber(U), items.getNumber(V)));
      if (hasColors) mesh.colors.push_back(items.getColor());
    });
    items.finishColors(mesh.colors, context_.jobs);
  }

  void addShape(Shapes& shapes, std::span<const double> indices) {
    makeRoom(shapes.sizes, 1);
    makeRoom(shapes.indices, indices.size());
    shapes.sizes.push_back(static_cast<std::uint32_t>(indices.size()));
    for (const double index : indices) {
      if (!(index >= 0.0 && index < std::min(vertexCount_, 4294967295.0))) {
        values_.failHere(fmt::format("there is no vertex {} among the {}, which count from 0", index, vertexCount_));
      }
      shapes.indices.push_back(static_cast<std::uint32_t>(index));
    }
  }

  void readShapes(const Element& element, ItemReader& items, Shapes& shapes) {
    values_.startElement(element);
    const bool hasColors = items.hasColor();
    makeRoom(shapes.sizes, element.count);
    makeRoom(shapes.indices, 3 * element.count);
    if (hasColors) makeRoom(shapes.colors, element.count);
    if (items.has(Texture)) makeRoom(shapes.textures, element.count);
    forEachItem(element, items, [&] {
      const std::array ends = {items.getNumber(From), items.getNumber(To)};
      const std::span<const double> indices = items.has(Indices) ? items.getList(Indices) : ends;
      addShape(shapes, indices);
      if (hasColors) shapes.colors.push_back(items.getColor());
      if (items.has(Texture)) {
        const double texture = items.getNumber(Texture);
        shapes.textures.push_back(texture >= 0.0 && texture < 1e9 ? static_cast<std::uint32_t>(texture) : ~0u);
      }
      if (!items.has(TexCoords)) return;
      // A face with no texture has an empty list.
      const std::span<const double> list = items.getList(TexCoords);
      makeRoom(shapes.texCoords, indices.size());
      for (std::size_t i = 0; i < 2 * indices.size(); i += 2) {
        shapes.texCoords.push_back(i + 1 < list.size() ? toTexCoord(list[i], list[i + 1]) : glm::vec2(0.0f));
      }
    });
    items.finishColors(shapes.colors, context_.jobs);
  }

  /// -1 starts another strip.
  void addStrips(std::span<const double> indices) {
    std::size_t length = 0;
    for (std::size_t i = 0; i < indices.size(); ++i) {
      length = indices[i] == -1.0 || indices[i] == 4294967295.0 ? 0 : length + 1;
      if (length < 3) continue;
      std::array triangle = {indices[i - 2], indices[i - 1], indices[i]};
      if (length % 2 == 0) std::swap(triangle[0], triangle[1]);
      const bool isJoint = triangle[0] == triangle[1] || triangle[1] == triangle[2] || triangle[0] == triangle[2];
      if (!isJoint) addShape(contents_.strips, triangle);
    }
  }

  const Header& header_;
  LoadContext& context_;
  ValueReader values_;
  Contents contents_;
  double vertexCount_ = 0.0;
  double itemCount_ = 0.0;
  std::uint64_t itemsRead_ = 0;
};

}  // namespace

Contents readContents(std::string_view file, const Header& header, LoadContext& context) {
  return BodyReader(file, header, context).read();
}

}  // namespace marsh::ply
