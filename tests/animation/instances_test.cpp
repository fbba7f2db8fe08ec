#include <marshlight/scene/instanced_mesh_node.h>

#include <cmath>

#include "drivers/canvas.h"
#include "scene/scene_fixture.h"
#include "support/drawn_corners.h"
#include "support/expect_error.h"

namespace marsh::test {
namespace {

class Instances : public SceneTest {
 protected:
  Ref<InstancedMeshNode> node = scene.add(InstancedMeshNode::create(createCubeMesh()));
};

TEST_F(Instances, AreCulledAsMeshNodesWouldBeThroughAnyEdits) {
  Dice dice(1);
  const auto anywhere = [&] { return makeTransform(dice.inCube(-50, 50), {1, 0, 0, 0}, dice.inCube(0.5f, 2)); };
  const auto anyIndex = [&] { return static_cast<std::size_t>(dice.between(0, 1) * node->getInstanceCount()); };
  scene.addCamera({0, 0, 20});
  for (int round = 0; round < 12; ++round) {
    for (int edit = 0; edit < 150; ++edit) node->addInstance(anywhere(), glm::vec4(round < 6 ? 1.0f : 0.5f));
    const std::uint64_t before = drawFrame().instances;
    for (int edit = 0; edit < 61; ++edit) node->removeInstance(anyIndex());
    EXPECT_LE(drawFrame().instances, before);
    for (int edit = 0; edit < 3; ++edit) node->setInstanceTransform(anyIndex(), anywhere());
    node->setPosition(dice.inCube(-5, 5));
    node->setScale(dice.inCube(0.5f, 1.5f));
    const std::uint64_t drawn = drawFrame().instances;
    const Box bounds = scene.getBounds();

    const Ref<Node> twins = scene.add(Node::create());
    twins->setPosition(node->getPosition());
    twins->setScale(node->getScale());
    for (const glm::mat4x3& transform : node->getInstanceTransforms()) {
      const Ref<MeshNode> twin = MeshNode::create(node->getMesh());
      twin->setPosition(transform[3]);
      twin->setScale({transform[0].x, transform[1].y, transform[2].z});
      twins->addChild(twin);
    }
    node->setVisible(false);
    ASSERT_EQ(drawFrame().instances, drawn) << round;
    ASSERT_LT(drawn, node->getInstanceCount() / 2);
    ASSERT_TRUE(isClose(bounds.min, scene.getBounds().min, 1e-4f));
    ASSERT_TRUE(isClose(bounds.max, scene.getBounds().max, 1e-4f));
    twins->removeFromParent();
    node->setVisible(true);
  }
}

TEST_F(Instances, FollowTheirMeshAndMayBeEmptied) {
  node->setInstances(std::vector(600, makeTransform({5, 0, 0})));
  EXPECT_EQ(drawFrame().instances, 600U);
  node->setMesh(createCubeMesh({.size = {4, 4, 4}}));
  EXPECT_EQ(node->getBounds().max, glm::vec3(7, 2, 2));
  node->setInstances(node->getInstanceTransforms().subspan(1, 2));
  EXPECT_EQ(listDrawnCorners(*node).size(), 72U);
  node->setInstances({});
  EXPECT_TRUE(node->getBounds().isEmpty());
  EXPECT_EQ(drawFrame().instances, 0U);
}

TEST_F(Instances, ARayNamesTheOneThatItMeets) {
  for (const float x : {0.0f, 2.0f, 4.0f}) node->addInstance(makeTransform({x, 0, 0}));
  const Ray ray{{2, 0.1f, 5}, {0, 0, -1}};
  EXPECT_EQ(scene.pick(ray).value().instance, 1U);
  node->setInstanceTransform(2, makeTransform({2, 0, 3}));
  EXPECT_EQ(scene.pick(ray).value().instance, 2U);
}

TEST_F(Instances, KeepTheirColoursInStep) {
  for (const float x : {0.0f, 1.0f, 2.0f}) node->addInstance(makeTransform({x, 0, 0}));
  EXPECT_TRUE(node->getInstanceColors().empty());
  node->setInstanceColor(2, {1, 0, 0, 1});
  node->removeInstance(0);
  EXPECT_EQ(node->getInstanceTransforms()[0][3].x, 2.0f);
  EXPECT_EQ(std::vector(node->getInstanceColors().begin(), node->getInstanceColors().end()),
            (std::vector<glm::vec4>{{1, 0, 0, 1}, {1, 1, 1, 1}}));
}

TEST_F(Instances, ExplainBadCallsAndChangeNothing) {
  const std::vector transforms = {makeTransform({1, 2, 3}), makeTransform({NAN, 0, 0})};
  node->addInstance(transforms[0]);
  EXPECT_TRUE(failsWith([&] { node->setInstances(transforms); }, {"setInstances", "not finite"}));
  EXPECT_TRUE(failsWith([&] { node->setInstances(transforms, std::vector(1, glm::vec4(1))); }, {"1 colours for 2"}));
  EXPECT_TRUE(failsWith([&] { node->addInstance(transforms[0], glm::vec4(INFINITY)); }, {"colour"}));
  EXPECT_TRUE(failsWith([&] { node->removeInstance(1); }, {"no instance 1 among 1"}));
  EXPECT_TRUE(failsWith([] { InstancedMeshNode::create(nullptr); }, {"null"}));
  EXPECT_EQ(node->getInstanceCount(), 1U);
}

}  // namespace
}  // namespace marsh::test
