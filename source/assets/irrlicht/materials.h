#pragma once

#include <marshlight/assets/model_data.h>

#include <compare>

#include "assets/irrlicht/xml.h"

namespace marsh {
class TextureTable;
}

namespace marsh::irrlicht {

/// What a material says that only a mesh can do here.
struct MeshFit {
  explicit MeshFit(const Attributes& material);

  [[nodiscard]] bool changes(const MeshData& mesh) const;
  void apply(MeshData& mesh) const;

  auto operator<=>(const MeshFit&) const = default;

  bool dropsColors;
  bool dropsAlpha;
  bool dropsNormals;
  bool turnsInsideOut;
};

/// Ends the name of a material that shows back faces alone, whose mesh is therefore turned.
inline constexpr std::string_view kInsideOut = ", inside out";

/// What a material is put on.
struct Wearer {
  bool hasSecondTexCoords = false;
  /// Irrlicht takes the diffuse colour from the vertices, and its loaders for some formats put the material's there.
  bool showsDiffuse = false;
};

ModelData::Material convertMaterial(const Attributes& source, const Wearer& wearer, TextureTable& textures,
                                    LoadContext& context);

}  // namespace marsh::irrlicht
