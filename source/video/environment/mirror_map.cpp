#include "video/environment/mirror_map.h"

#include <glm/common.hpp>

#include <algorithm>
#include <cmath>

#include "core/job_pool.h"
#include "shaders/interface.h"

namespace marsh {
namespace {

constexpr int kSide = shaders::kEnvironmentSide;
constexpr int kLast = kSide - 1;

/// Light and solid angle, as in a LightGrid.
using Texels = std::vector<glm::vec4>;

/// Cells go to texels, rather than texels reading cells, so that none is missed however narrow it is.
Texels scatterRows(const LightGrid& grid, int firstRow, int endRow) {
  Texels texels(kSide * kSide, glm::vec4(0.0f));
  const std::vector<glm::vec2> longitudes = tabulateLongitudes(grid.size.width);
  const glm::vec4* cell = &grid.cells[firstRow * grid.size.width];
  for (int row = firstRow; row < endRow; ++row) {
    const glm::vec2 latitude = getLatitude(row, grid.size.height);
    for (const glm::vec2& longitude : longitudes) {
      const glm::vec2 level = glm::abs(longitude) * latitude.y;
      const glm::vec2 folded = (level + std::max(-latitude.x, 0.0f)) / (level.x + level.y + std::abs(latitude.x));
      const glm::vec2 square(std::copysign(folded.x, longitude.x), std::copysign(folded.y, longitude.y));
      const glm::vec2 place = (square + 1.0f) * (kLast / 2.0f);
      const glm::ivec2 corner = glm::min(glm::ivec2(place), kLast - 1);
      // A cell near the border of two texels goes to both.
      const glm::vec2 share = glm::clamp((place - glm::vec2(corner)) * 2.0f - 0.5f, 0.0f, 1.0f);
      const glm::vec4 upper = *cell * (1.0f - share.y);
      const glm::vec4 lower = *cell++ * share.y;
      glm::vec4* const texel = &texels[corner.y * kSide + corner.x];
      texel[0] += upper * (1.0f - share.x);
      texel[1] += upper * share.x;
      texel[kSide] += lower * (1.0f - share.x);
      texel[kSide + 1] += lower * share.x;
    }
  }
  return texels;
}

/// A texel on an edge is half of one whose other half is its mirror image along that edge.
void joinEdges(Texels& texels) {
  const auto join = [&](int first, int second) {
    texels[first] = texels[second] = (texels[first] + texels[second]) / 2.0f;
  };
  for (int along = 0; along < kSide / 2; ++along) {
    for (const int edge : {0, kLast}) join(edge * kSide + along, edge * kSide + kLast - along);
    for (const int edge : {0, kLast}) join(along * kSide + edge, (kLast - along) * kSide + edge);
  }
}

/// Shares `light` among the texels around one, as an even radiance.
void spill(const glm::vec3& light, int x, int y, Texels& texels) {
  const auto forEachNeighbour = [&](const auto& visit) {
    for (int row = std::max(y - 1, 0); row <= std::min(y + 1, kLast); ++row) {
      for (int column = std::max(x - 1, 0); column <= std::min(x + 1, kLast); ++column) {
        if (row != y || column != x) visit(texels[row * kSide + column]);
      }
    }
  };
  float solidAngle = 0.0f;
  forEachNeighbour([&](const glm::vec4& texel) { solidAngle += texel.w; });
  forEachNeighbour([&](glm::vec4& texel) { texel += glm::vec4(light * (texel.w / solidAngle), 0.0f); });
}

/// One step of widening. Returns false if no texel was too bright.
bool widenLights(Texels& texels, float ceiling) {
  // Going somewhat below the ceiling ends the widening in a few steps.
  constexpr float kLeft = 0.75f;
  std::vector<std::pair<int, glm::vec3>> excesses;
  for (int index = 0; index < kSide * kSide; ++index) {
    const glm::vec4 texel = texels[index];
    const float peak = std::max({texel.r, texel.g, texel.b}) / texel.w;
    if (peak > ceiling) excesses.emplace_back(index, glm::vec3(texel) * (1.0f - kLeft * ceiling / peak));
  }
  for (const auto& [index, excess] : excesses) {
    texels[index] -= glm::vec4(excess, 0.0f);
    spill(excess, index % kSide, index / kSide, texels);
  }
  joinEdges(texels);
  return !excesses.empty();
}

}  // namespace

std::vector<glm::vec3> makeMirrorMap(const LightGrid& grid, float ceiling, JobPool& jobs) {
  // A fixed number, so that the order of the sums does not depend on the threads.
  constexpr int kBands = 4;
  constexpr int kMaxSteps = 64;
  std::vector<Texels> bands(kBands);
  jobs.forEach(kBands, [&](std::size_t index, int) {
    const int band = static_cast<int>(index);
    bands[index] = scatterRows(grid, grid.size.height * band / kBands, grid.size.height * (band + 1) / kBands);
  });
  Texels& texels = bands.front();
  for (int band = 1; band < kBands; ++band) std::ranges::transform(texels, bands[band], texels.begin(), std::plus());
  joinEdges(texels);
  for (int step = 0; step < kMaxSteps; ++step) {
    if (!widenLights(texels, ceiling)) break;
  }

  std::vector<glm::vec3> radiance(texels.size());
  std::ranges::transform(texels, radiance.begin(), [](const glm::vec4& texel) { return glm::vec3(texel) / texel.w; });
  return radiance;
}

}  // namespace marsh
