#include <marshlight/scene/animated_mesh_node.h>

#include <cmath>

#include "animation/small_rig.h"
#include "scene/scene_fixture.h"
#include "support/drawn_corners.h"
#include "support/expect_error.h"

namespace marsh::test {
namespace {

class Playback : public SceneTest {
 protected:
  /// The root's x and the tip's y, after more time.
  glm::vec3 after(double seconds, int steps = 1) {
    for (int step = 0; step < steps; ++step) scene.advance(seconds / steps);
    return {root->getPosition().x, tip->getPosition().y, 0};
  }
  static glm::vec3 getTopRight(const Node& node) { return listDrawnCorners(node).at(2); }

  Ref<ModelNode> model = scene.add(ModelNode::create(makeSmallRig()));
  Ref<Node> root = model->findByName("root");
  Ref<Node> tip = model->findByName("tip");
};

TEST_F(Playback, LoopsAtAnySpeed) {
  model->playAnimation("slide");
  EXPECT_TRUE(isClose(after(0.5), {2, 0, 0}));
  EXPECT_TRUE(isClose(after(2000.25), {3, 0, 0}));
  model->setAnimationSpeed(-2);
  EXPECT_TRUE(isClose(after(0.5), {7, 0, 0}));
  model->setAnimationSpeed(0);
  EXPECT_TRUE(isClose(after(5), {7, 0, 0}));
  EXPECT_EQ(model->getAnimationTime(), 1.75);
  EXPECT_EQ(model->getPlayingAnimation(), 0U);
  model->playAnimation(0, {.startTime = 5});
  EXPECT_TRUE(isClose(after(0), {4, 0, 0}));
}

TEST_F(Playback, AClipThatPlaysOnceHoldsItsEnd) {
  for (const float speed : {1.0f, -1.0f}) {
    int ends = 0;
    model->playAnimation("slide", {.loop = false, .speed = speed, .onEnd = [&] { ++ends; }});
    EXPECT_EQ(root->getPosition().x, 4 - 4 * speed);
    // These steps add up to a little under 2 s as floats.
    EXPECT_EQ(after(2, 200).x, 4 + 4 * speed);
    EXPECT_EQ(ends, 1);
    EXPECT_EQ(after(3).x, 4 + 4 * speed);
    EXPECT_EQ(ends, 1);
    EXPECT_FALSE(model->getPlayingAnimation());
  }
}

TEST_F(Playback, CrossFadesWhileBothClipsRun) {
  model->playAnimation("slide");
  after(0.5);
  model->playAnimation("lift", {.fade = 1});
  EXPECT_TRUE(isClose(after(0), {2, 0, 0}));
  EXPECT_TRUE(isClose(after(0.25), {3 * 0.75f, 0.5f * 0.25f, 0}));
  // A fade that cuts in starts from the mix.
  model->playAnimation("grow", {.fade = 0.5f});
  EXPECT_TRUE(isClose(after(0), {3 * 0.75f, 0.5f * 0.25f, 0}));
  EXPECT_TRUE(isClose(after(0.25), {4 * 0.25f, 1 * 0.25f, 0}));
  EXPECT_TRUE(isClose(after(0.25), {0, 0, 0}));
  EXPECT_EQ(model->getAnimatedMeshes().at(0)->getMorphWeights()[0], 0.25f);
}

TEST_F(Playback, FadesFromAStillPoseAndToRest) {
  model->showAnimationAt(0, 1);
  model->playAnimation("lift", {.fade = 1});
  EXPECT_TRUE(isClose(after(0.5), {2, 0.5f, 0}));
  after(0.5);
  model->fadeOutAnimation(1);
  EXPECT_FALSE(model->getPlayingAnimation());
  EXPECT_TRUE(isClose(after(0.5), {0, 1.5f, 0}));
  EXPECT_TRUE(isClose(after(9), {0, 0, 0}));
}

TEST_F(Playback, ManyFadesAtOnceMakeNoJump) {
  for (std::size_t round = 0; round < 40; ++round) {
    const glm::vec3 before = after(0.1);
    model->playAnimation(round % 2, {.fade = 5, .startTime = 1});
    ASSERT_TRUE(isClose(after(0), before)) << round;
  }
}

TEST_F(Playback, DoesNotDependOnTheFrameRate) {
  for (const int steps : {1, 7, 60, 1000}) {
    int laps = 0;
    const auto lift = [&] { model->playAnimation("lift", {.speed = -4, .fade = 2.4f, .onEnd = [&] { ++laps; }}); };
    model->playAnimation("slide", {.loop = false, .speed = 2, .onEnd = lift});
    // The second clip gets 1.8 s, so it is 0.8 s from its start, with three quarters of the weight.
    EXPECT_TRUE(isClose(after(2.8, steps), {2, 1.2f, 0}, 1e-4f)) << steps;
    EXPECT_EQ(laps, 3) << steps;
  }
}

TEST_F(Playback, ACallbackMayRemoveTheModel) {
  int ends = 0;
  ModelNode* const doomed = std::exchange(model, nullptr).get();
  doomed->playAnimation("slide", {.onEnd = [&] {
                          doomed->removeFromParent();
                          ++ends;
                        }});
  after(100);
  EXPECT_EQ(ends, 1);
  EXPECT_EQ(root->getParent(), nullptr);
}

TEST_F(Playback, AClipOfNoLengthThatRestartsItselfDoesNotHang) {
  ModelData data = makeSmallRig();
  data.animations.push_back({.name = "empty"});
  model = scene.add(ModelNode::create(data));
  int ends = 0;
  std::function<void()> again = [&] {
    ++ends;
    model->playAnimation("empty", {.loop = false, .onEnd = again});
  };
  again();
  after(1);
  EXPECT_EQ(ends, 1002);
}

TEST_F(Playback, LeavesAloneWhatItsClipDoesNotMove) {
  model->playAnimation("lift");
  after(1);
  model->playAnimation("slide");
  EXPECT_TRUE(isClose(after(1), {4, 0, 0}));
  tip->setPosition({0, 3, 0});
  model->setMorphWeight("wide", 0.5f);
  after(0.5);
  model->stopAnimation();
  after(1);
  EXPECT_TRUE(isClose(getTopRight(*model), {7.5f, 4, 0}));
}

TEST_F(Playback, AShownMomentDependsOnItsArgumentsAlone) {
  model->playAnimation("slide", {.startTime = 1, .onEnd = [] { ADD_FAILURE(); }});
  tip->setScale(3);
  model->setMorphWeight("wide", 1);
  model->showAnimationAt(1, 0.5);
  after(10);
  EXPECT_EQ(getTopRight(*model), glm::vec3(1, 2, 0));
  model->showAnimationAt(0, 99);
  EXPECT_EQ(getTopRight(*model), glm::vec3(9, 1, 0));
  model->showRestPose();
  EXPECT_EQ(getTopRight(*model), glm::vec3(1, 1, 0));
}

TEST_F(Playback, AClonesPoseIsItsOwn) {
  model->setPosition({0, 0, 5});
  model->playAnimation("slide");
  const Ref<ModelNode> twin = scene.add(model->clone());
  twin->playAnimation("grow");
  after(1);
  EXPECT_TRUE(isClose(getTopRight(*model), {5, 1, 5}));
  EXPECT_EQ(twin->getAnimatedMeshes().at(0)->getParts().at(0).mesh, model->getAnimatedMeshes()[0]->getParts()[0].mesh);
  EXPECT_EQ(twin->getMaterials(), model->getMaterials());
  std::exchange(model, nullptr)->removeFromParent();
  EXPECT_TRUE(isClose(getTopRight(*twin), {1.5f, 1, 5}));
}

TEST_F(Playback, JointsAreOrdinaryNodes) {
  const Ref<Node> hat = Node::create();
  tip->addChild(hat);
  model->setScale(2);
  model->showAnimationAt(1, 1);
  EXPECT_TRUE(isClose(hat->getWorldPosition(), {0, 4, 0}));

  scene.add(tip);
  EXPECT_TRUE(isClose(getTopRight(*model), {1, 3, 0}));
  const Ref<Node> body = model->findByName("body");
  std::exchange(model, nullptr)->removeFromParent();
  tip->setPosition({0, 9, 0});
  EXPECT_TRUE(isClose(getTopRight(*body), {0.5f, 1.5f, 0}));
}

TEST_F(Playback, CullingAndFramingFollowThePose) {
  scene.addCamera({8, 0, 3}, {8, 0, 0});
  EXPECT_EQ(drawFrame().triangles, 0U);
  model->showAnimationAt(0, 2);
  EXPECT_EQ(drawFrame().triangles, 2U);
  EXPECT_TRUE(isClose(scene.computeTightBounds().min, {7, -1, 0}));
  model->showRestPose();
  model->setMorphWeight("wide", 7);
  EXPECT_EQ(drawFrame().triangles, 2U);
}

TEST_F(Playback, RaysMeetThePosedMesh) {
  const Ray ray{{4.5f, 0.5f, 3}, {0, 0, -1}};
  EXPECT_FALSE(scene.pick(ray));
  model->playAnimation("slide");
  after(1);
  EXPECT_EQ(scene.pick(ray).value().node, model->findByName("body"));
  root->setPosition({4, 0, 1});
  EXPECT_TRUE(isClose(scene.pick(ray).value().point, {4.5f, 0.5f, 1}));
}

TEST_F(Playback, ExplainsBadCalls) {
  EXPECT_TRUE(failsWith([&] { model->playAnimation("run"); }, {"playAnimation", R"("run")", R"("slide", "lift")"}));
  EXPECT_TRUE(failsWith([&] { model->playAnimation(3); }, {"no animation 3 among 3"}));
  EXPECT_TRUE(failsWith([&] { model->playAnimation(0, {.speed = NAN}); }, {"speed"}));
  EXPECT_TRUE(failsWith([&] { model->playAnimation(0, {.fade = -1}); }, {"fade"}));
  EXPECT_TRUE(failsWith([&] { model->showAnimationAt(0, NAN); }, {"showAnimationAt"}));
  EXPECT_TRUE(failsWith([&] { model->setMorphWeight("tall", 1); }, {"tall"}));
  EXPECT_TRUE(failsWith([&] { model->getAnimatedMeshes()[0]->setMorphWeight(1, 1); }, {"no morph target 1"}));
  EXPECT_FALSE(model->getPlayingAnimation());
}

TEST(ModelData, BadDataIsExplained) {
  const auto isRefused = [](void (*damage)(ModelData&), std::string_view cause) {
    ModelData data = makeSmallRig();
    damage(data);
    return failsWith([&] { ModelNode::create(data); }, {"ModelNode::create", cause});
  };
  EXPECT_TRUE(isRefused([](ModelData& data) { data.skins.clear(); }, "no skin 0"));
  EXPECT_TRUE(isRefused([](ModelData& data) { data.skins[0].joints = {0, 3}; }, "no joint node 3"));
  EXPECT_TRUE(isRefused([](ModelData& data) { data.skins[0].joints = {0}; }, "needs 2 joints"));
  EXPECT_TRUE(isRefused([](ModelData& data) { data.skins[0].inverseBindMatrices.emplace_back(1.0f); }, "1 inverse"));
  EXPECT_TRUE(isRefused([](ModelData& data) { data.nodes[1].parent = 1; }, "earlier node"));
  EXPECT_TRUE(isRefused([](ModelData& data) { data.animations[1].channels[0].node = 3; }, "no node 3"));
  EXPECT_TRUE(isRefused([](ModelData& data) { data.animations[2].channels[0].node = 0; }, "has none"));
  EXPECT_TRUE(isRefused([](ModelData& data) { data.animations[1].channels[0].values.pop_back(); },
                        "channel 0 of animation 1 has 5 numbers"));
  EXPECT_TRUE(isRefused(
      [](ModelData& data) {
        data.nodes.resize(3000, data.nodes[2]);
        for (std::size_t node = 0; node < 3000; ++node) data.skins[0].joints.push_back(node);
      },
      "limit"));
}

}  // namespace
}  // namespace marsh::test
