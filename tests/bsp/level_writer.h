#pragma once

#include <array>
#include <cstdint>
#include <cstring>
#include <string>
#include <vector>

#include <marshlight/core/color.h>
#include <marshlight/core/geometry.h>

namespace marsh::test {

/// Writes an IBSP file field by field, from the format's description alone.
class LevelWriter {
 public:
  enum Lump {
    Entities = 0,
    Shaders = 1,
    Planes = 2,
    Models = 7,
    Brushes = 8,
    Sides = 9,
    Vertices = 10,
    Indices = 11,
    Surfaces = 13,
    Lightmaps = 14
  };

  int version = 46;
  std::array<std::string, 17> lumps;

  template <class... Values>
  void put(Lump lump, const Values&... values) {
    (lumps[lump].append(reinterpret_cast<const char*>(&values), sizeof values), ...);
  }

  int addShader(std::string name, std::uint32_t flags = 0, std::uint32_t contents = 1) {
    name.resize(64);
    lumps[Shaders] += name;
    put(Shaders, flags, contents);
    return count(Shaders, 72) - 1;
  }

  int addLightmap(Color color) {
    for (int texel = 0; texel < 128 * 128; ++texel) put(Lightmaps, color.r, color.g, color.b);
    return count(Lightmaps, 128 * 128 * 3) - 1;
  }

  /// A square of 64 units that faces up, with the whole texture and lightmap on it.
  void addFloor(int shader, int lightmap, const glm::vec3& corner = glm::vec3(0.0f), Color color = {64, 64, 64}) {
    put(Surfaces, shader, -1, 1, count(Vertices, 44), 4, count(Indices, 4), 6, lightmap, std::array<int, 18>{});
    for (const glm::vec2 place : {glm::vec2(0, 0), glm::vec2(0, 1), glm::vec2(1, 1), glm::vec2(1, 0)}) {
      put(Vertices, corner + glm::vec3(place * 64.0f, 0.0f), place, place, glm::vec3(0, 0, 1), color);
    }
    put(Indices, 0, 1, 2, 0, 2, 3);
  }

  void addPatch(int shader, int width, const std::vector<glm::vec3>& points) {
    const auto size = static_cast<int>(points.size());
    put(Surfaces, shader, -1, 2, count(Vertices, 44), size, 0, 0, -3, std::array<int, 16>{}, width, size / width);
    for (const glm::vec3& point : points) put(Vertices, point, glm::vec4(0.0f), glm::vec3(0, 0, 1), Color());
  }

  void addBrush(int shader, const Box& box) {
    put(Brushes, count(Sides, 8), 6, shader);
    for (int side = 0; side < 6; ++side) {
      glm::vec3 normal(0.0f);
      normal[side / 2] = side % 2 == 0 ? -1.0f : 1.0f;
      put(Sides, count(Planes, 16), shader);
      put(Planes, normal, side % 2 == 0 ? -box.min[side / 2] : box.max[side / 2]);
    }
  }

  /// Makes a model of the surfaces and brushes since the last one.
  void endModel(const Box& bounds = {glm::vec3(0.0f), glm::vec3(0.0f)}) {
    const glm::ivec2 end(count(Surfaces, 104), count(Brushes, 12));
    put(Models, bounds, start_.x, end.x - start_.x, start_.y, end.y - start_.y);
    start_ = end;
  }

  [[nodiscard]] std::string write() const {
    LevelWriter header;
    header.put(Entities, std::array{'I', 'B', 'S', 'P'}, version);
    std::string body;
    for (const std::string& lump : lumps) {
      header.put(Entities, static_cast<int>(144 + body.size()), static_cast<int>(lump.size()));
      body += lump;
    }
    return header.lumps[Entities] + body;
  }

 private:
  [[nodiscard]] int count(Lump lump, std::size_t size) const { return static_cast<int>(lumps[lump].size() / size); }

  glm::ivec2 start_{0};
};

}  // namespace marsh::test
