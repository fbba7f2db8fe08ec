// Skies, billboards, point clouds and debug lines, as far as no picture is needed.
#include <marshlight/scene/billboard_node.h>
#include <marshlight/scene/debug_lines_node.h>
#include <marshlight/scene/point_cloud_node.h>
#include <marshlight/scene/sky_node.h>

#include "nodes/nodes_fixture.h"

namespace marsh::test {
namespace {

using Sky = NodesTest;
using Billboards = SceneTest;
using PointCloud = NodesTest;
using DebugLines = NodesTest;

TEST_F(Sky, LeavesFramingAlone) {
  scene.addCube();
  const float distance = scene.addOrbitCamera()->getDistance();
  scene.add(SkyNode::createDome(solidTexture(kBlue)))->setPosition({99, 0, 0});
  EXPECT_EQ(scene.addOrbitCamera()->getDistance(), distance);
  EXPECT_EQ(scene.getBounds().max, glm::vec3(0.5f));
}

TEST_F(Sky, RefusesBadPictures) {
  EXPECT_TRUE(failsWith([] { SkyNode::createBox({.right = Image({1, 1})}); }, {"createBox", "left", "0x0"}));
  EXPECT_TRUE(failsWith([] { SkyNode::createDome(nullptr); }, {"createDome", "null"}));
  EXPECT_TRUE(failsWith([] { SkyNode::createDome(solidTexture(kRed), 180.0f); }, {"extent", "180"}));
}

TEST_F(Billboards, StayInsideTheirBoundsAndFaceTheCamera) {
  Dice dice(3);
  const auto billboard = scene.add(BillboardNode::create());
  for (int round = 0; round < 60; ++round) {
    const bool upright = round % 2 == 0;
    billboard->setOptions({.size = dice.inCube(0.1f, 2),
                           .anchor = dice.inCube(-1, 2),
                           .facing = upright ? BillboardFacing::Upright : BillboardFacing::Camera,
                           .roll = round % 3 == 0 ? dice.between(-3, 3) : 0.0f});
    billboard->setScale(dice.inCube(-2, 2));
    billboard->lookAlong(dice.inCube(-1, 1));
    const glm::vec3 eye = glm::normalize(dice.inCube(-1, 1)) * 40.0f;
    scene.addCamera(eye);
    drawFrame();
    const glm::mat4x3 drawn = getDrawn().at(0);
    const glm::vec3 axis = glm::normalize(glm::vec3(billboard->getWorldTransform()[1]));
    EXPECT_TRUE(isClose(glm::normalize(glm::cross(drawn[0], drawn[1])),
                        glm::normalize(upright ? eye - axis * glm::dot(axis, eye) : eye), 1e-4f));
    Box bounds = billboard->getBounds();
    const glm::vec3 size = bounds.getSize();
    bounds.add(Box{{-0.5f, -0.5f, 0}, {0.5f, 0.5f, 0}}.transformed(drawn));
    EXPECT_TRUE(isClose(bounds.getSize(), size, 1e-4f)) << round;
  }
  EXPECT_TRUE(failsWith([&] { billboard->setOptions({.size = {-1, 1}}); }, {"BillboardNode", "size"}));
}

TEST_F(Billboards, AreDrawnTogether) {
  for (int index = 0; index < 100; ++index) {
    scene.add(BillboardNode::create({.color = glm::vec4(index * 0.01f)}))->setPosition({0, 0, -index});
  }
  scene.addCamera();
  EXPECT_EQ(drawFrame().drawCalls, 1);
  EXPECT_EQ(drawFrame().instances, 100);
}

TEST_F(PointCloud, CullsChunksInSpiteOfStraysAndKeepsEachColor) {
  Dice dice(4);
  std::vector<glm::vec3> positions = {{1e9f, 0, 0}, {NAN, 0, 0}, {0, INFINITY, 0}};
  while (positions.size() < 200'002) positions.push_back(dice.inCube(-100, 100));
  std::vector<Color> colors;
  colors.reserve(positions.size());
  for (const glm::vec3& position : positions) colors.push_back(position.x > 0 ? kRed : kBlue);
  const auto cloud = scene.add(PointCloudNode::create(positions, colors));
  EXPECT_EQ(cloud->getPointCount(), 200'000);
  std::size_t rightCount = 0;
  cloud->visitMeshes([&](const MeshPlacement& chunk) {
    const MeshData& data = chunk.mesh.getData();
    for (std::size_t point = 0; point < data.positions.size(); ++point) {
      rightCount += data.colors[point] == (data.positions[point].x > 0 ? kRed : kBlue).toLinear() ? 1 : 0;
    }
  });
  EXPECT_EQ(rightCount, 200'000);

  scene.addCamera({0, 0, 500});
  EXPECT_EQ(drawFrame().points, 200'000);
  scene.addCamera({-80, -80, -80}, {-100, -100, -100});
  EXPECT_GT(drawFrame().points, 0);
  EXPECT_LT(drawFrame().points, cloud->getPointCount() / 2);
}

TEST_F(PointCloud, IsReplacedWithoutAllocating) {
  const std::vector<glm::vec3> positions(20'000, glm::vec3(1, 0, 0));
  const auto cloud = scene.add(PointCloudNode::create());
  scene.addCamera();
  EXPECT_EQ(countSteadyAllocations([&] {
              cloud->setPoints(positions);
              drawFrame();
            }),
            0);
  EXPECT_TRUE(failsWith([&] { cloud->setPoints(positions, {&kRed, 1}); }, {"1 colours for 20000 positions"}));
  EXPECT_TRUE(failsWith([&] { cloud->setPointSize(0); }, {"setPointSize"}));
  EXPECT_EQ(drawFrame().points, 20'000);
  cloud->setPoints(std::span(positions).first(3));
  EXPECT_EQ(drawFrame().points, 3);
  cloud->setPoints({});
  EXPECT_EQ(drawFrame().points, 0);
  EXPECT_TRUE(cloud->getBounds().isEmpty());
}

TEST_F(DebugLines, LastAsLongAsTheirStyleSays) {
  const auto lines = scene.add(DebugLinesNode::create());
  lines->addBox({{0, 0, 0}, {1, 1, 1}});
  lines->addArrow({0, 0, 0}, {0, 1, 0}, {.seconds = 0.25f, .onTop = true});
  lines->addGrid({0, 0, 0}, 1, 3, {.seconds = INFINITY});
  for (const int expected : {12 + 5 + 8, 5 + 8, 5 + 8, 8}) {
    EXPECT_EQ(drawFrame().lines, expected);
    EXPECT_EQ(drawFrame().lines, expected);
    scene.advance(0.1);
  }
  EXPECT_TRUE(scene.getBounds().isEmpty());
  lines->clear();
  EXPECT_EQ(drawFrame().lines, 0);
}

TEST_F(DebugLines, ShowOnceIfAddedBeforeTheUpdateAndNeverPileUp) {
  const auto lines = scene.add(DebugLinesNode::create());
  scene.addCamera();
  const auto playFrame = [&] {
    lines->addSphere({0, 0, 0}, 1);
    scene.advance(0.0);
    drawFrame();
  };
  EXPECT_EQ(countSteadyAllocations(playFrame), 0);
  EXPECT_EQ(driver.getStatistics().lines, 96);
  lines->setVisible(false);
  for (int frame = 0; frame < 9; ++frame) playFrame();
  EXPECT_EQ(lines->getLineCount(), 96);
  EXPECT_TRUE(failsWith([&] { lines->addLine({NAN, 0, 0}, {}); }, {"DebugLinesNode", "finite"}));
  EXPECT_TRUE(failsWith([&] { lines->addAxes(glm::mat4(1.0f), 1, {.seconds = -1}); }, {"seconds"}));
  EXPECT_TRUE(failsWith([&] { lines->addGrid({}, 1, 1 << 30); }, {"addGrid", "cells"}));
}

}  // namespace
}  // namespace marsh::test
