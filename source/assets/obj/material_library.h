#pragma once

#include <marshlight/assets/model_data.h>

#include <array>

#include "assets/surfaces/separate_maps.h"

namespace marsh {
class Budget;
}

namespace marsh::obj {

/// The tool that wrote a file, as far as that changes its meaning.
enum class Exporter : std::uint8_t { Other, Blender, Maya };

/// A texture statement.
struct MapStatement {
  std::string file{};
  /// All but the texture.
  ModelData::Map map{};
  float bumpScale = 1.0f;
  SeparateMaps::Channel channel = SeparateMaps::Channel::Usual;
};

enum class MapKind : std::uint8_t { Diffuse, Emissive, Opacity, Bump, Normal, Roughness, Metallic, Count };

/// What an MTL file says about one material, as it says it.
struct MaterialStatements {
  std::string name{};
  Exporter exporter = Exporter::Other;
  std::optional<glm::vec3> ambient{};
  std::optional<glm::vec3> diffuse{};
  std::optional<glm::vec3> specular{};
  std::optional<glm::vec3> emissive{};
  std::optional<glm::vec3> filter{};
  std::optional<float> exponent{};
  std::optional<float> dissolve{};
  std::optional<float> transparency{};
  std::optional<float> illumination{};
  std::optional<float> roughness{};
  std::optional<float> metallic{};
  std::optional<float> clearcoat{};
  std::optional<float> clearcoatRoughness{};
  /// By `MapKind`. One that is absent has no file.
  std::array<MapStatement, static_cast<std::size_t>(MapKind::Count)> maps{};

  [[nodiscard]] const MapStatement& getMap(MapKind kind) const { return maps[static_cast<std::size_t>(kind)]; }
};

struct MaterialLibrary {
  std::vector<MaterialStatements> materials{};
  /// About the first statement that was left out, if any.
  std::string warning{};
};

/// From the comment at the start of an OBJ or MTL file.
Exporter findExporter(std::string_view text);

/// `exporter` is that of the model, and counts if the library does not name its own.
MaterialLibrary readMaterialLibrary(std::string_view text, Exporter exporter, Budget& budget);

/// `name` without the quotes around it, if it has them.
std::string_view removeQuotes(std::string_view name);

}  // namespace marsh::obj
