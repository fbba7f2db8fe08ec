#include "assets/surfaces/plain_parts.h"

#include <algorithm>
#include <array>
#include <cmath>

#include "core/job_pool.h"

namespace marsh {

void convertVertexColors(std::span<glm::vec4> colors, JobPool& jobs) {
  if (colors.empty()) return;
  // Nearly all colours began as bytes, so a table saves a power for each.
  std::array<float, 256> ofBytes{};
  for (std::size_t i = 0; i < ofBytes.size(); ++i) ofBytes[i] = srgbToLinear(static_cast<float>(i) / 255.0f);
  const auto toUnit = [](float value) { return value < 1.0f ? std::max(value, 0.0f) : 1.0f; };
  const auto toLinear = [&](float value) {
    const float scaled = toUnit(value) * 255.0f;
    const auto nearest = std::lrint(scaled);
    return std::abs(scaled - static_cast<float>(nearest)) < 0.02f ? ofBytes[nearest] : srgbToLinear(toUnit(value));
  };

  constexpr std::size_t kBatch = 1 << 16;
  const bool hasAlpha = std::ranges::any_of(colors, [](const glm::vec4& color) { return color.a != 0.0f; });
  jobs.forEach((colors.size() + kBatch - 1) / kBatch, [&](std::size_t batch, int /*thread*/) {
    for (glm::vec4& color : colors.subspan(batch * kBatch, std::min(kBatch, colors.size() - batch * kBatch))) {
      color = {toLinear(color.r), toLinear(color.g), toLinear(color.b), hasAlpha ? toUnit(color.a) : 1.0f};
    }
  });
}

MaterialProperties getPlainProperties() {
  // These formats do not say which side is the front, and their tools show both.
  return {.baseColor = {0.6f, 0.6f, 0.6f, 1.0f}, .roughness = 0.6f, .doubleSided = true, .pointSize = 3.0f};
}

std::size_t PlainMaterials::choose(const MeshData& mesh, std::optional<std::size_t> texture) {
  const bool isColored = texture || !mesh.colors.empty();
  const bool isBlended = std::ranges::any_of(mesh.colors, [](const glm::vec4& color) { return color.a < 0.98f; });
  // The colours of a scanned cloud hold their light already.
  const bool isUnlit = isColored && mesh.topology != Topology::Triangles;
  const auto [known, isNew] = known_.try_emplace({texture, isColored, isBlended, isUnlit}, model_.materials.size());
  if (isNew) {
    ModelData::Material& material = model_.materials.emplace_back();
    material.properties = getPlainProperties();
    if (texture) material.baseColorMap = {.texture = *texture};
    if (isColored) material.properties.baseColor = glm::vec4(1.0f);
    if (isBlended) material.properties.alphaMode = AlphaMode::Blend;
    if (isUnlit) material.properties.shading = Shading::Unlit;
  }
  return known->second;
}

}  // namespace marsh
