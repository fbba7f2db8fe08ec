#include <fmt/core.h>

#include <glm/geometric.hpp>

#include <algorithm>
#include <cmath>
#include <numbers>

#include "assets/bsp/looks.h"
#include "assets/bsp/shapes.h"
#include "assets/load_context.h"
#include "assets/sky_box.h"

namespace marsh::bsp {
namespace {

std::vector<ModelData::Part> addFarBox(LoadContext& context, const std::string& name, ModelData& model) {
  const auto read = [&](std::string_view side) {
    const std::string face = fmt::format("{}_{}", name, side);
    Image image = context.readImage(findImageFile(context, face).value_or(face + ".tga"));
    context.imageBudget.spend(image.getSize().getArea() * sizeof(Color));
    return image;
  };
  // The game's top and bottom join the face at its +X, so the box is built around that one and then turned.
  std::vector<ModelData::Part> parts =
      addSkyBox(model, {read("ft"), read("bk"), read("up"), read("dn"), read("rt"), read("lf")});
  for (const ModelData::Part& part : parts) {
    for (glm::vec3& corner : model.meshes[part.mesh].positions) corner = {-corner.z, corner.y, corner.x};
  }
  return parts;
}

/// The game lays clouds on a sphere at `height` over a small planet, and takes angles on it for texture coordinates.
MeshData makeCloudDome(float height) {
  constexpr float kPlanetRadius = 4096.0f;
  constexpr float kPi = std::numbers::pi_v<float>;
  constexpr std::uint32_t kColumns = 33;
  constexpr std::uint32_t kRows = 25;
  MeshData dome;
  for (std::uint32_t row = 0; row < kRows; ++row) {
    const float tilt = kPi * static_cast<float>(row) / (kRows - 1);
    for (std::uint32_t column = 0; column < kColumns; ++column) {
      const float turn = 2.0f * kPi * static_cast<float>(column % (kColumns - 1)) / (kColumns - 1);
      const glm::vec3 way(std::sin(tilt) * std::cos(turn), std::sin(tilt) * std::sin(turn), std::cos(tilt));
      const float along = kPlanetRadius * way.z;
      const float distance = std::sqrt(along * along + height * (2.0f * kPlanetRadius + height)) - along;
      const glm::vec3 onSphere = glm::normalize(way * distance + glm::vec3(0.0f, 0.0f, kPlanetRadius));
      dome.positions.push_back(toEngineAxes(way));
      dome.texCoords.emplace_back(std::acos(std::clamp(onSphere.x, -1.0f, 1.0f)),
                                  std::acos(std::clamp(onSphere.y, -1.0f, 1.0f)));
    }
  }
  dome.indices = triangulateGrid(kColumns, kRows);
  return dome;
}

}  // namespace

std::vector<ModelData::Part> addSky(LoadContext& context, const Look& look, ModelData& model) {
  std::vector<ModelData::Part> parts;
  if (!look.shader.skyBox.empty()) parts = addFarBox(context, look.shader.skyBox, model);
  if (look.layers.empty()) return parts;
  parts.push_back({model.meshes.size(), model.materials.size()});
  model.meshes.push_back(makeCloudDome(look.shader.cloudHeight));
  MaterialProperties& clouds = model.materials.emplace_back(look.layers[0].material).properties;
  clouds.depthMode = DepthMode::Sky;
  clouds.castsShadows = false;
  return parts;
}

}  // namespace marsh::bsp
