#include "bench/scenes.h"

#include <marshlight/scene/primitives.h>

#include <glm/ext/quaternion_trigonometric.hpp>
#include <glm/geometric.hpp>

#include <algorithm>
#include <array>
#include <cmath>

namespace marsh::bench {

float swayAt(int frame) {
  return 0.05f * std::sin(0.37f * static_cast<float>(frame));
}

float aspectOf(Size size) {
  return static_cast<float>(size.width) / static_cast<float>(size.height);
}

Image makeTexture(int side, std::mt19937& random) {
  const int square = side / 8;
  std::array<std::uint32_t, 64> squares{};
  for (std::uint32_t& color : squares) color = 0x505050 + (random() & 0x7f7f7f);
  Image image({side, side});
  for (int y = 0; y < side; ++y) {
    for (int x = 0; x < side; ++x) {
      image.setPixel(x, y, Color::fromRgb(squares[y / square * 8 + x / square] + 0x010101 * (random() % 32)));
    }
  }
  return image;
}

glm::vec3 Objects::cameraAt(int frame) const {
  return glm::vec3(std::sin(swayAt(frame)), 0.0f, std::cos(swayAt(frame))) * cameraDistance;
}

Objects scatter(MeshData mesh, int count, int layers, float spacing, const Settings& settings) {
  std::mt19937 random(settings.seed);
  std::uniform_real_distribution<float> unit(-1.0f, 1.0f);
  count = std::max(1, static_cast<int>(count * settings.scale));
  const int rows = std::max(1, static_cast<int>(std::lround(std::sqrt(count / (1.9 * layers)))));
  const int columns = (count + rows * layers - 1) / (rows * layers);
  const glm::vec3 grid = glm::vec3(columns, rows, layers) * spacing;
  const float slack = (spacing - 1.0f) / 2.0f;

  Objects scene{.mesh = std::move(mesh), .texture = makeTexture(256, random)};
  for (int index = 0; index < count; ++index) {
    const glm::vec3 cell(index % columns, index / columns % rows, index / (columns * rows));
    const glm::vec3 jitter{unit(random), unit(random), unit(random)};
    const glm::quat rotation{unit(random), unit(random), unit(random), unit(random)};
    scene.objects.push_back({(cell + 0.5f) * spacing - grid / 2.0f + jitter * slack, glm::normalize(rotation)});
  }
  scene.cameraDistance = (grid.z + std::max(grid.y, grid.x / aspectOf(settings.size)) / std::tan(kFieldOfView / 2)) / 2;
  return scene;
}

Objects stackLayers(Objects::Look look, const Settings& settings) {
  constexpr int kTextureSide = 1024;
  constexpr float kDistance = 10.0f;
  constexpr float kDepth = 0.8f;
  // Halfway between two mipmap levels, so that every pixel reads both.
  constexpr float kTexelsPerPixel = 1.41f;
  const float viewHeight = 2.0f * kDistance * std::tan(kFieldOfView / 2);
  const float side = 1.25f * viewHeight * std::hypot(1.0f, aspectOf(settings.size));
  const float repeat = side / viewHeight * static_cast<float>(settings.size.height) * kTexelsPerPixel / kTextureSide;

  std::mt19937 random(settings.seed);
  Objects scene{.mesh = createPlaneMesh({.size = glm::vec2(side), .repeat = glm::vec2(repeat)})->getData(),
                .texture = makeTexture(kTextureSide, random),
                .look = look,
                .cameraDistance = kDistance};
  if (look == Objects::Look::Blended) {
    for (Color& texel : scene.texture.getPixels()) texel.a = texel.g / 2 + 32;
  }
  const int count = std::max(1, static_cast<int>(8 * settings.scale));
  const glm::quat upright = glm::angleAxis(glm::radians(90.0f), glm::vec3(1, 0, 0));
  for (int layer = 0; layer < count; ++layer) {
    const float angle = glm::radians(static_cast<float>(random() % 360));
    scene.objects.push_back({{0.0f, 0.0f, -kDepth * static_cast<float>(layer) / static_cast<float>(count)},
                             glm::angleAxis(angle, glm::vec3(0, 0, 1)) * upright});
  }
  return scene;
}

Graph makeGraph(float shareInView, bool moves, const Settings& settings) {
  constexpr int kLayers = 4;
  constexpr float kSpacing = 2.5f;
  Graph graph{scatter(createCubeMesh()->getData(), 100000, kLayers, kSpacing, settings), shareInView, moves};
  graph.cubes.cameraDistance *= std::sqrt(shareInView * (shareInView < 1.0f ? 0.92f : 1.05f));
  // Irrlicht's quickest culling uses the box around the frustum, which a close far plane keeps tight.
  graph.cubes.farPlane = graph.cubes.cameraDistance + kLayers * kSpacing / 2 + 1.0f;
  return graph;
}

}  // namespace marsh::bench
