#include <marshlight/scene/primitives.h>

#include <glm/geometric.hpp>

#include <limits>

#include "drivers/canvas.h"

namespace marsh::test {
namespace {

using Geometry = Canvas;

TEST_P(Geometry, BackFacesAreCulledUnlessDoubleSided) {
  const auto material = unlit();
  const glm::mat4 turned = placed({}, {-1, 1, -1});
  EXPECT_EQ(renderSquare(*material), filled(kWhite));
  EXPECT_EQ(render(squareData(), *material, turned), filled(kBlack));
  material->doubleSided = true;
  EXPECT_EQ(render(squareData(), *material, turned), filled(kWhite));
}

TEST_P(Geometry, TheNearerSurfaceWinsAtEachPixelAndTheLaterOneWinsATie) {
  glm::mat4 leaning(1.0f);
  leaning[0].z = 3.0f;
  const Image crossing = render([&] {
    drawSquare(*unlit({1, 0, 0, 1}), leaning);
    drawSquare(*unlit({0, 1, 0, 1}));
    driver.setView(view);
    drawSquare(*unlit({0, 0, 1, 1}));
    drawSquare(*unlit(), placed({0, 0, -0.01f}));
  });
  EXPECT_TRUE(isNear(crossing, expect([](int x, int) { return x < 32 ? kBlue : kRed; }), 0));
}

TEST_P(Geometry, ANegativeScaleShowsTheOuterFacesRightlyLit) {
  const Light light{.direction = {1, -1, -1}};
  view.lights = {&light, 1};
  const MeshData sphere = createSphereMesh({.radius = 0.9f})->getData();
  const auto material = Material::create();
  const Image plain = render(sphere, *material);
  EXPECT_GT(plain.getPixel(20, 20).r, 200);
  for (const bool doubleSided : {false, true}) {
    material->doubleSided = doubleSided;
    for (const glm::vec3 scale : {glm::vec3(-1, 1, 1), {1, 1, -1}, {-1, -1, -1}}) {
      EXPECT_GT(psnr(render(sphere, *material, placed({}, scale)), plain), 45.0);
    }
  }
}

TEST_P(Geometry, AMirroringViewShowsTheMirrorImage) {
  const Light light{.direction = {1, -1, -1}};
  view.lights = {&light, 1};
  MeshData cube = createCubeMesh()->getData();
  cube.normals.clear();
  const glm::mat4 turn = Dice(1).rotation();
  const Image plain = render(cube, *Material::create(), turn);
  EXPECT_LT(countPixels(plain, kBlack), 3500);
  view.view[0][0] = -1.0f;
  const Image mirrored = expect([&](int x, int y) { return plain.getPixel(63 - x, y); });
  EXPECT_TRUE(isNear(render(cube, *Material::create(), turn), mirrored, 1));
}

TEST_P(Geometry, TheLastTriangleOf65538VerticesIsRight) {
  MeshData data{.positions = std::vector(65535, glm::vec3(0.0f))};
  data.positions.insert(data.positions.end(), {{-1, -1, 0}, {3, -1, 0}, {-1, 3, 0}});
  EXPECT_EQ(render(data, *unlit()), filled(kWhite));
  data.indices = {65535, 65536, 65537};
  EXPECT_EQ(render(data, *unlit()), filled(kWhite));
}

TEST_P(Geometry, EachOf20000InstancesInOneDrawIsRight) {
  driver.resize({256, 128});
  std::vector<glm::mat4x3> pixels(20000);
  for (int index = 0; index < 20000; ++index) {
    pixels[index] = onPixel(index % 256, index / 256);
  }
  const Image expected = expect([](int x, int y) { return y * 256 + x < 20000 ? kWhite : kBlack; });
  for (const AlphaMode mode : {AlphaMode::Opaque, AlphaMode::Blend}) {
    const auto material = unlit(glm::vec4(1.0f), mode);
    EXPECT_TRUE(
        isNear(render([&] { driver.drawMeshInstances(*Mesh::create(squareData()), *material, pixels); }), expected, 0));
    EXPECT_EQ(driver.getStatistics().drawCalls, 1u);
  }
}

TEST_P(Geometry, EachOfThousandsOfDistinctDrawsIsRight) {
  const Image colors = Dice(2).noise({64, 64});
  const Image picture = render([&] {
    for (int pixel = 0; pixel < 64 * 64; ++pixel) {
      drawSquare(*unlit(colors.getPixels()[pixel].toLinear()), onPixel(pixel % 64, pixel / 64));
    }
  });
  EXPECT_TRUE(isNear(picture, colors, 0));
}

TEST_P(Geometry, AttributesAreInterpolatedInPerspective) {
  view.projection = perspectiveProjection();
  // A floor 1 below the camera, which starts behind it. Red and the texture's v both grow with the distance.
  const MeshData floor{.positions = {{-20, -1, 4}, {20, -1, 4}, {20, -1, -16}, {-20, -1, -16}},
                       .texCoords = {{0, -0.25f}, {0, -0.25f}, {0, 1}, {0, 1}},
                       .colors = {{0, 1, 0, 1}, {0, 1, 1, 1}, {1, 1, 1, 1}, {1, 1, 0, 1}},
                       .indices = squareData().indices};
  const auto material = unlit();
  material->baseColorMap = {
      Texture::create(makeImage({1, 8}, [](int, int y) { return y % 2 == 0 ? kWhite : Color{255, 0, 255}; })),
      {Filter::Nearest, Filter::Nearest, MipFilter::None}};
  const Image expected = expect([&](int x, int y) {
    const double distance = -1.0 / centerOf(x, y).y;
    if (distance < 0.0 || distance > 16.0) return kBlack;
    return encode(
        {(distance + 4) / 20, 1 - static_cast<int>(distance / 2) % 2, centerOf(x, y).x * distance / 40 + 0.5});
  });
  EXPECT_TRUE(isNear(render(floor, *material), expected, 1));
}

TEST_P(Geometry, StaysPreciseFarFromTheOrigin) {
  view.projection = perspectiveProjection();
  const MeshData sphere = createSphereMesh()->getData();
  const auto renderFrom = [&](const glm::vec3& camera) {
    const Light light{.type = LightType::Point, .position = camera + glm::vec3(1, 1, 0)};
    view.lights = {&light, 1};
    view.view = placed(-camera);
    return render(sphere, *Material::create(), placed(camera - glm::vec3(0, 0, 1)));
  };
  const Image atOrigin = renderFrom({0, 0, 0});
  EXPECT_LT(countPixels(atOrigin, kBlack), 3600);
  EXPECT_EQ(renderFrom({1e6f, -2e6f, 4e6f}), atOrigin);
}

TEST_P(Geometry, DegenerateAndOverflowingInstancesLeaveTheRestRight) {
  const float nan = std::numeric_limits<float>::quiet_NaN();
  MeshData data = squareData();
  data.normals[0].x = data.texCoords[1].y = nan;
  const auto material = Material::create();
  material->baseColorMap.texture = material->normalMap.texture = solidTexture(kRed);
  view.environmentIntensity = 1.0f;
  const Image picture = render([&] {
    for (const float scale : {0.0f, 1e-30f, 1.0f, 1e20f, 3e38f, nan}) {
      driver.drawMesh(*Mesh::create(data), *material, placed({0, 0, -5}, {scale, scale, 1}));
    }
    drawSquare(*unlit({0, 1, 0, 1}));
  });
  EXPECT_EQ(picture, filled(kGreen));
}

TEST_P(Geometry, ALineHasOnePixelForEachStepAlongIt) {
  Dice dice(3);
  for (int trial = 0; trial < 60; ++trial) {
    const glm::vec2 from(dice.inCube(1, 63));
    const glm::vec2 to(dice.inCube(-40, 100));
    const Image picture =
        render({.topology = Topology::Lines, .positions = {at(from.x, from.y), at(to.x, to.y)}}, *unlit());
    const int major = std::abs(to.x - from.x) > std::abs(to.y - from.y) ? 0 : 1;
    for (int step = 0; step < 64; ++step) {
      const float along = static_cast<float>(step) + 0.5f;
      const float ideal = glm::mix(from, to, (along - from[major]) / (to[major] - from[major]))[1 - major];
      int hits = 0;
      for (int across = 0; across < 64; ++across) {
        if (picture.getPixel(major == 0 ? step : across, major == 0 ? across : step) == kBlack) continue;
        ++hits;
        ASSERT_NEAR(across + 0.5, ideal, 0.52) << "trial " << trial << ", step " << step;
      }
      // APIs differ about the pixels at the ends, and where a line leaves the screen.
      const float inside = std::min(along - std::min(from[major], to[major]), std::max(from[major], to[major]) - along);
      if (std::abs(inside) < 1.0f || std::abs(ideal - 32.0f) > 31.0f || step % 63 == 0) continue;
      ASSERT_EQ(hits, inside > 0.0f ? 1 : 0) << "trial " << trial << ", step " << step;
    }
  }
}

TEST_P(Geometry, ALineIsClippedDepthTestedAndColouredInPerspective) {
  view.projection = perspectiveProjection();
  // Along the plane of row 31's centres, from behind the camera: x is 1, and red is (distance + 1) / 9.
  const MeshData line{.topology = Topology::Lines,
                      .positions = {{1, -1 / 64.0f, 1}, {1, 8 / 64.0f, -8}},
                      .colors = {{0, 0, 0, 1}, {1, 0, 0, 1}}};
  const Image picture = render([&] {
    driver.drawMesh(*Mesh::create(line), *Material::create());
    drawSquare(*unlit({0, 0, 1, 1}), placed({0, 0, -4}, glm::vec3(5)));
  });
  for (int x = 0; x < 63; ++x) {
    const Color expected = x < 40 ? kBlue : encode({(1 / centerOf(x, 31).x + 1) / 9, 0, 0});
    EXPECT_TRUE(isNear(picture.getPixel(x, 31), expected, 1)) << x;
  }
}

TEST_P(Geometry, APointIsASquareOfItsSize) {
  const auto material = Material::create({.baseColor = {1, 0, 0, 1}, .emissive = {0, 1, 0}});
  const glm::vec2 center(30.3f, 20.8f);
  const MeshData points{.topology = Topology::Points, .positions = {at(center.x, center.y), {0, 0, 11}, {0, 0, -11}}};
  for (const float size : {1.0f, 2.0f, 5.0f, 64.0f}) {
    material->pointSize = size;
    const Image expected = expect([&](int x, int y) {
      const glm::vec2 offset = glm::abs(glm::vec2(x, y) + 0.5f - center);
      return std::max(offset.x, offset.y) < size / 2 ? Color{255, 255, 0} : kBlack;
    });
    EXPECT_TRUE(isNear(render(points, *material), expected, 0)) << size;
  }
}

MARSHLIGHT_ON_EVERY_DRIVER(Geometry);

}  // namespace
}  // namespace marsh::test
