#include <marshlight/scene/primitives.h>

#include <array>
#include <numbers>

#include "drivers/canvas.h"

namespace marsh::test {
namespace {

class Coverage : public Canvas {
 public:
  Coverage() { driver.resize({203, 131}); }

  /// Passes if every pixel is drawn, and drawn only once: a second layer of half-transparent white would show.
  testing::AssertionResult coversOnce(const MeshData& data, const glm::mat4& transform = glm::mat4(1.0f)) {
    if (auto opaque = isNear(render(data, *unlit(), transform), filled(kWhite), 0); !opaque)
      return opaque << " (opaque)";
    return isNear(render(data, *unlit({1, 1, 1, 0.5f}, AlphaMode::Blend), transform), filled({188, 188, 188}), 1);
  }
};

/// Cells that are each cut along a random diagonal. `vertexAt` takes a column and a row, which counts upwards.
MeshData makeGrid(Dice& dice, Size cells, const std::function<glm::vec3(float, float)>& vertexAt) {
  MeshData data;
  const auto pitch = static_cast<std::uint32_t>(cells.width + 1);
  for (int row = 0; row <= cells.height; ++row) {
    for (int column = 0; column <= cells.width; ++column) {
      const auto c = static_cast<std::uint32_t>(data.positions.size());
      data.positions.push_back(vertexAt(static_cast<float>(column), static_cast<float>(row)));
      if (row == 0 || column == 0) continue;
      std::array corners = {c - pitch - 1, c - pitch, c, c - 1};
      if (dice.between(0, 1) < 0.5f) std::ranges::rotate(corners, corners.begin() + 1);
      data.indices.insert(data.indices.end(), {corners[0], corners[1], corners[2], corners[0], corners[2], corners[3]});
    }
  }
  return data;
}

TEST_P(Coverage, RandomGridsHaveNoCracksOrDoubleHits) {
  Dice dice(1);
  for (const glm::vec2 cell : {glm::vec2(0.7f), {3, 3}, {17, 11}, {90, 70}, {5000, 3000}, {150, 0.4f}, {0.4f, 150}}) {
    const Size cells{static_cast<int>(203 / cell.x) + 3, static_cast<int>(131 / cell.y) + 3};
    const MeshData grid = makeGrid(dice, cells, [&](float column, float row) {
      const glm::vec2 point = (glm::vec2(column, row) - 1.0f + glm::vec2(dice.inCube(-0.15f, 0.15f))) * cell;
      return at(point.x, 131 - point.y);
    });
    EXPECT_TRUE(coversOnce(grid)) << "cells of " << cell.x << " by " << cell.y;
  }
}

TEST_P(Coverage, EdgesAndVerticesOnPixelCentresAreDrawnOnce) {
  driver.resize({128, 128});
  Dice dice(2);
  const MeshData grid = makeGrid(dice, {20, 20}, [&](float column, float row) {
    const glm::vec3 jitter = dice.inCube(-1.4f, 1.4f);
    return at(column * 8 - 7.5f + std::round(jitter.x), 136.5f - row * 8 + std::round(jitter.y));
  });
  EXPECT_TRUE(coversOnce(grid));
}

TEST_P(Coverage, FansOfThinAndHugeTrianglesHaveNoCracksOrDoubleHits) {
  Dice dice(3);
  for (const float radius : {6.0f, 50.0f, 1000.0f, 1e5f}) {
    for (const std::uint32_t blades : {5u, 40u, 700u}) {
      MeshData fan{.positions = {dice.inCube(-0.9f, 0.9f)}};
      for (std::uint32_t blade = 0; blade < blades; ++blade) {
        const float turn = (static_cast<float>(blade) + dice.between(0.0f, 0.6f)) / static_cast<float>(blades);
        const float angle = turn * 2.0f * std::numbers::pi_v<float>;
        const glm::vec3 spoke = glm::vec3(std::cos(angle), std::sin(angle), 0) * radius * dice.between(1.0f, 2.0f);
        fan.positions.push_back(fan.positions.front() + spoke);
        fan.indices.insert(fan.indices.end(), {0, blade + 1, (blade + 1) % blades + 1});
      }
      EXPECT_TRUE(coversOnce(fan)) << blades << " blades of length " << radius;
    }
  }
}

TEST_P(Coverage, AClosedMeshAroundTheCameraHasNoCracksOrDoubleHits) {
  view.projection = perspectiveProjection(0.01f);
  Dice dice(4);
  for (const auto& mesh : {createCubeMesh(), createSphereMesh({.segments = 5, .rings = 4}), createSphereMesh()}) {
    MeshData inside{.positions = mesh->getData().positions, .indices = mesh->getData().indices};
    std::ranges::reverse(inside.indices);
    for (int trial = 0; trial < 12; ++trial) {
      const glm::mat4 turn = dice.rotation();
      const glm::vec3 stretch = dice.inCube(1.0f, 30.0f);
      EXPECT_TRUE(coversOnce(inside, turn * placed(dice.inCube(-0.15f, 0.15f) * stretch, stretch))) << trial;
    }
  }
}

TEST_P(Coverage, TheNearAndFarPlanesCutAFloorCleanly) {
  driver.resize({128, 128});
  view.projection = perspectiveProjection(2.0f, 8.0f);
  // The floor lies 1 below the camera, so depths of 8 and 2 are at 1/8 and 1/2 of the way down from the middle.
  const Image expected = expect([](int, int y) { return y >= 72 && y < 96 ? Color{188, 188, 188} : kBlack; });
  Dice dice(5);
  for (const int cells : {1, 7, 60}) {
    const MeshData floor = makeGrid(dice, {cells, cells}, [&](float column, float row) {
      const glm::vec2 point =
          (glm::vec2(column, row) + glm::vec2(dice.inCube(-0.15f, 0.15f))) / static_cast<float>(cells);
      return glm::vec3(point.x * 40 - 20, -1, 20 - point.y * 40);
    });
    EXPECT_TRUE(isNear(render(floor, *unlit({1, 1, 1, 0.5f}, AlphaMode::Blend)), expected, 1)) << cells;
  }
}

// A pixel centre on an edge belongs to the triangle if that is a left edge, or a level edge at the top.
TEST_P(Coverage, FollowsTheTopLeftRule) {
  driver.resize({32, 32});
  Dice dice(6);
  const auto material = unlit();
  material->doubleSided = true;
  for (int trial = 0; trial < 300; ++trial) {
    // In 256ths of a pixel. Coarse steps put many edges through centres.
    const int step = std::array{1024, 128, 1}[trial % 3];
    std::array<glm::ivec2, 3> corners{};
    MeshData triangle;
    for (glm::ivec2& corner : corners) {
      corner = glm::ivec2(dice.inCube(0, 7936)) / step * step + 128;
      triangle.positions.push_back(at(static_cast<float>(corner.x) / 256, static_cast<float>(corner.y) / 256));
    }
    const auto cross = [](glm::ivec2 a, glm::ivec2 b) { return a.x * b.y - a.y * b.x; };
    if (cross(corners[1] - corners[0], corners[2] - corners[0]) < 0) std::swap(corners[1], corners[2]);
    const Image expected = expect([&](int x, int y) {
      for (std::size_t edge = 0; edge < 3; ++edge) {
        const glm::ivec2 along = corners[(edge + 1) % 3] - corners[edge];
        const int side = cross(along, glm::ivec2(x, y) * 256 + 128 - corners[edge]);
        const bool isTopLeft = along.y < 0 || (along.y == 0 && along.x > 0);
        if (side < 0 || (side == 0 && !isTopLeft)) return kBlack;
      }
      return kWhite;
    });
    ASSERT_TRUE(isNear(render(triangle, *material), expected, 0)) << "trial " << trial;
  }
}

MARSHLIGHT_ON_EVERY_DRIVER(Coverage);

}  // namespace
}  // namespace marsh::test
