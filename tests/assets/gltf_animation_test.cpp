// The expected values are worked out by hand from the glTF 2.0 specification.
#include <marshlight/scene/animated_mesh_node.h>
#include <marshlight/scene/model_node.h>

#include <cmath>
#include <filesystem>

#include "assets/gltf_builder.h"
#include "support/drawn_corners.h"

namespace marsh::test {
namespace {

Points listCornersAt(ModelNode& model, double seconds, std::size_t clip = 0) {
  model.showAnimationAt(clip, seconds);
  return listDrawnCorners(model);
}

/// The triangle's corners follow joint 0, joint 1, and both equally.
class SkinnedGltf : public Gltf {
 protected:
  SkinnedGltf() {
    set("attributes/JOINTS_0", addAccessor<std::uint8_t>(4, {0, 9, 0, 0, 1, 0, 0, 0, 0, 0, 0, 1}));
    set("attributes/WEIGHTS_0", addAccessor<float>(4, {1, 0, 0, 0, 1, 0, 0, 0, 0.25f, 0, 0, 0.25f}));
    set("/nodes", R"([{"mesh": 0, "skin": 0}, {"children": [2]}, {}])");
    set("/skins/0/joints", "[1, 2]");
  }
};

TEST_F(SkinnedGltf, FollowsItsJointsAndNotItsNode) {
  set("/nodes/0/translation", "[100, 0, 0]");
  set("/nodes/1/translation", "[0, 0, 1]");
  set("/nodes/2/translation", "[0, 0, 4]");
  for (const char* scale : {"[2, -4, 8]", "[0, 0, 0]"}) {
    set("/nodes/0/scale", scale);
    const Ref<ModelNode> model = ModelNode::create(load());
    EXPECT_TRUE(areNear(listDrawnCorners(*model), {{0, 0, 1}, {1.5f, 0, 5}, {0, 1, 3}}));
    EXPECT_TRUE(areNear({model->getBounds().min, model->getBounds().max}, {{0, 0, 1}, {1.5f, 1, 5}}));
  }

  set("/skins/0/inverseBindMatrices", addAccessor<float>(16, {1, 0, 0, 0, 0, 1, 0, 0, 0, 0, 1, 0, 0, 0, -1, 1,  //
                                                              1, 0, 0, 0, 0, 1, 0, 0, 0, 0, 1, 0, 0, 0, -5, 1}));
  EXPECT_TRUE(areNear(listCorners(load()), triangle));
}

TEST_F(SkinnedGltf, UsesJointsThatTheSceneLeavesOut) {
  set("/scenes/0/nodes", "[0]");
  set("/nodes/1/mesh", "0");
  set("/nodes/1/translation", "[0, 0, 1]");
  EXPECT_TRUE(areNear(listCorners(load()), {{0, 0, 1}, {1.5f, 0, 1}, {0, 1, 1}}));
}

TEST_F(SkinnedGltf, AddsEverySetOfWeights) {
  set("/nodes/2/translation", "[0, 0, 4]");
  set("attributes/JOINTS_1", addAccessor(4, std::vector<std::uint16_t>(12, 1)));
  set("attributes/WEIGHTS_1", addAccessor<float>(4, {3, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0}));
  EXPECT_TRUE(areNear(listCorners(load()), {{0, 0, 3}, {1.5f, 0, 4}, {0, 1, 2}}));
}

TEST_F(SkinnedGltf, KeepsTheStrongestFourJoints) {
  repeat("/nodes", 8, "{}");
  set("/nodes/0", R"({"mesh": 0, "skin": 0})");
  repeat("/skins/0/joints", 7, "#", 1);
  set("attributes/JOINTS_0", addAccessor<std::uint8_t>(4, {0, 1, 2, 3, 0, 0, 0, 0, 0, 0, 0, 0}));
  set("attributes/JOINTS_1", addAccessor<std::uint8_t>(4, {4, 5, 6, 1, 0, 0, 0, 0, 0, 0, 0, 0}));
  set("attributes/WEIGHTS_0", addAccessor<std::uint8_t>(4, {10, 15, 80, 20, 0, 0, 0, 0, 0, 0, 0, 0}));
  set("attributes/WEIGHTS_1", addAccessor<std::uint8_t>(4, {50, 25, 40, 15, 0, 0, 0, 0, 0, 0, 0, 0}));
  const MeshData mesh = loadMesh();
  EXPECT_EQ(mesh.joints.at(0), glm::u16vec4(2, 4, 6, 1));
  EXPECT_LT(glm::distance(mesh.jointWeights.at(0), glm::vec4(0.4f, 0.25f, 0.2f, 0.15f)), 1e-6f);
  EXPECT_EQ(mesh.jointWeights.at(1), glm::vec4(1, 0, 0, 0));
}

TEST_F(SkinnedGltf, KeepsItsFrontOutwardsInAMirror) {
  set("/nodes/1/scale", "[-0.6, 0.8, 1]");
  const Ref<ModelNode> model = ModelNode::create(load());
  EXPECT_TRUE(areNear(listDrawnCorners(*model), {{0, 0, 0}, {-0.9f, 0, 0}, {0, 0.8f, 0}}));
  // Drivers turn the faces of a draw whose transform mirrors.
  model->getAnimatedMeshes().at(0)->visitMeshes(
      [](const MeshPlacement& placement) { EXPECT_LT(glm::determinant(glm::mat3(placement.transform)), 0.0f); });
}

TEST_F(SkinnedGltf, RefusesADamagedSkin) {
  EXPECT_TRUE(isRefusedWith("/skins/0/joints", "[1]", "names joint 1, but the skin has only 1"));
  EXPECT_TRUE(isRefusedWith("/skins/0/joints", "[]", "skins[0].joints"));
  EXPECT_TRUE(isRefusedWith("/skins/0/inverseBindMatrices", "0", "wrong type"));
  EXPECT_TRUE(isRefusedWith("/skins/0/inverseBindMatrices", addAccessor(16, std::vector<float>(16)), "fewer elements"));
  EXPECT_TRUE(isRefusedWith("attributes", R"({"POSITION": 0, "JOINTS_0": 1})", "no WEIGHTS_0"));
}

TEST_F(SkinnedGltf, DrawsNothingInAPoseThatOverflows) {
  set("/nodes/2/scale", "[3e38, 1, 1]");
  EXPECT_TRUE(listCorners(load()).empty());
}

TEST_F(SkinnedGltf, RefusesASmallFileWithEndlessPoses) {
  repeat("/nodes", 5000, R"({"mesh": 0, "skin": 0})");
  repeat("/skins/0/joints", 5000, "#");
  EXPECT_TRUE(isRefused("unpack to more than"));
}

class AnimatedGltf : public Gltf {
 protected:
  /// Gives the first node keys at 1 s and 3 s.
  void animate(const std::string& path, const std::string& interpolation, const std::string& values) {
    set("/animations/0/channels/0", R"({"sampler": 0, "target": {"node": 0, "path": ")" + path + R"("}})");
    set("/animations/0/samplers/0/interpolation", '"' + interpolation + '"');
    set("/animations/0/samplers/0/input", addAccessor<float>(1, {1, 3}));
    set("/animations/0/samplers/0/output", values);
  }

  /// Where the corner at (0, 1, 0) is at each time.
  Points trace(const std::vector<double>& times) {
    const Ref<ModelNode> model = ModelNode::create(load());
    Points points;
    for (const double time : times) points.push_back(listCornersAt(*model, time).at(2));
    return points;
  }

  void addMorphTargets() {
    const std::string alongZ = addAccessor<float>(3, {0, 0, 1, 0, 0, 1, 0, 0, 1});
    // A sparse target with no buffer view: it moves the third corner by (1.5, 0, 0).
    const std::string alongX = addAccessor<float>(3, {0, 0, 0, 0, 0, 0, 0, 0, 0});
    set("/accessors/" + alongX + "/bufferView", "null");
    set("/accessors/" + alongX + "/sparse",
        R"({"count": 1, "values": {"bufferView": 0, "byteOffset": 12}, "indices": {"componentType": 5121, "bufferView": )" +
            addView<std::uint8_t>({2}) + "}}");
    set("attributes/NORMAL", alongZ);
    set("targets", R"([{"POSITION": )" + alongZ + R"(}, {"POSITION": )" + alongX + R"(, "NORMAL": )" + alongX + "}]");
  }
};

TEST_F(AnimatedGltf, StepsAndLinesHoldTheirEnds) {
  const std::string values = addAccessor<float>(3, {2, 0, 0, 6, 0, -8});
  animate("translation", "STEP", values);
  EXPECT_TRUE(areNear(trace({-1, 0.5, 2.999, 3, 9}), {{2, 1, 0}, {2, 1, 0}, {2, 1, 0}, {6, 1, -8}, {6, 1, -8}}));
  animate("translation", "LINEAR", values);
  EXPECT_TRUE(areNear(trace({0, 1.5, 3, INFINITY}), {{2, 1, 0}, {3, 1, -2}, {6, 1, -8}, {6, 1, -8}}));
  animate("scale", "LINEAR", addAccessor<float>(3, {1, 1, 1, 1, -3, 1}));
  EXPECT_TRUE(areNear(trace({2}), {{0, -1, 0}}));
}

TEST_F(AnimatedGltf, RotationsTurnEvenlyTheShortWayRound) {
  for (const float angle : {0.0f, 1e-4f, 0.3f, 0.89f, 0.91f, 3.0f}) {
    for (const float sign : {1.0f, -1.0f}) {
      animate("rotation", "LINEAR",
              addAccessor<float>(4, {0, 0, 0, 1, 0, 0, sign * std::sin(angle / 2), sign * std::cos(angle / 2)}));
      EXPECT_TRUE(areNear(trace({1.5}), {{-std::sin(angle / 4), std::cos(angle / 4), 0}}, 1e-6f)) << angle;
    }
  }
  animate("rotation", "LINEAR", addAccessor<std::int16_t>(4, {0, 0, 0, 32767, 0, 0, -23170, 23170}));
  EXPECT_TRUE(areNear(trace({2}), {{std::sqrt(0.5f), std::sqrt(0.5f), 0}}));
}

TEST_F(AnimatedGltf, SplinesScaleTheirTangentsByTheGapBetweenKeys) {
  // A quarter of the way, the four weights are 27/32, 2 * 9/64, 5/32 and 2 * -3/64.
  animate("translation", "CUBICSPLINE",
          addAccessor<float>(3, {9, 9, 9, 32, 0, 0, 0, 32, 0, 0, 0, 32, 64, 0, 0, 9, 9, 9}));
  EXPECT_TRUE(areNear(trace({0, 1.5, 3}), {{32, 1, 0}, {37, 10, -3}, {64, 1, 0}}));

  // Halfway it is (0, 0, 1/2, 1) before it is normalised.
  animate("rotation", "CUBICSPLINE",
          addAccessor<float>(4, {0, 0, 0, 0, 0, 0, 0, 1, 0, 0, 2, 0, 0, 0, 0, 0, 0, 0, 0, 1, 0, 0, 0, 0}));
  EXPECT_TRUE(areNear(trace({2}), {{-0.8f, 0.6f, 0}}));
  // This one passes through zero.
  animate("rotation", "CUBICSPLINE",
          addAccessor<float>(4, {0, 0, 0, 0, 0, 0, 0, 1, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, -1, 0, 0, 0, 0}));
  EXPECT_TRUE(areNear(trace({2}), {{0, 1, 0}}));
}

TEST_F(AnimatedGltf, ANodesMorphWeightsComeBeforeItsMeshs) {
  addMorphTargets();
  set("/meshes/0/weights", "[0.25, 0.5]");
  set("/meshes/0/extras/targetNames", R"(["up", "lean"])");
  set("/nodes/1", R"({"mesh": 0, "weights": [0, 0]})");
  const ModelData model = load();
  EXPECT_TRUE(areNear(listCorners(model),
                      {{0, 0, 0.25f}, {1.5f, 0, 0.25f}, {0.75f, 1, 0.25f}, triangle[0], triangle[1], triangle[2]}));
  ASSERT_EQ(model.meshes.size(), 1U);
  EXPECT_EQ(model.meshes[0].morphTargets.at(1).name, "lean");
  EXPECT_EQ(model.meshes[0].morphTargets.at(1).normals.at(2), glm::vec3(1.5f, 0, 0));
  for (const char* extras : {"5", R"({"targetNames": [1, 2]})"}) {
    set("/meshes/0/extras", extras);
    EXPECT_EQ(loadMesh().morphTargets.at(1).name, "");
  }
}

TEST_F(AnimatedGltf, MorphWeightsComeInGroupsForEachKey) {
  addMorphTargets();
  animate("weights", "LINEAR", addAccessor<std::uint8_t>(1, {0, 255, 255, 51}));
  EXPECT_TRUE(areNear(trace({1, 2}), {{1.5f, 1, 0}, {0.9f, 1, 0.5f}}));
  animate("weights", "CUBICSPLINE", addAccessor<float>(1, {9, 9, 0, 1, 4, 0, 0, 2, 1, 1, 9, 9}));
  EXPECT_TRUE(areNear(trace({2}), {{0.75f, 1, 1.5f}}));
}

TEST_F(AnimatedGltf, LeavesOutChannelsThatMoveNothing) {
  animate("weights", "LINEAR", "0");
  set("/animations/0/channels/1", R"({"sampler": 0, "target": {"path": "pointer"}})");
  set("/animations/0/channels/2", R"({"sampler": 0, "target": {"node": 1, "path": "scale"}})");
  set("/nodes/1", "{}");
  set("/scenes/0/nodes", "[0]");
  const ModelData::Animation animation = load().animations.at(0);
  EXPECT_TRUE(animation.channels.empty());
  EXPECT_EQ(animation.duration, 3.0f);
}

TEST_F(AnimatedGltf, PlaysWithoutAChannelWhoseKeysAreDamaged) {
  const std::string turn = addAccessor<float>(4, {0, 0, 0, 1, 0, 0, 1, 0});
  const std::string times = addAccessor<float>(1, {1, 3});
  const std::string slide = addAccessor<float>(3, {0, 0, 0, 0, 0, 4});
  const auto expectLeftOut = [&](const char* key, const std::string& value, const char* cause) {
    SCOPED_TRACE(cause);
    animate("rotation", "LINEAR", turn);
    set("/animations/0/channels/1", R"({"sampler": 1, "target": {"node": 0, "path": "translation"}})");
    set("/animations/0/samplers/1/input", times);
    set("/animations/0/samplers/1/output", slide);
    set(std::string("/animations/0/samplers/0/") + key, value);
    EXPECT_TRUE(areNear(trace({2}), {{0, 1, 2}}));
    ASSERT_EQ(warnings.size(), 1U);
    EXPECT_NE(warnings[0].find("animations[0] plays without its damaged channels: samplers[0]"), std::string::npos);
    EXPECT_NE(warnings[0].find(cause), std::string::npos) << warnings[0];
  };
  expectLeftOut("input", addAccessor<float>(1, {2, 1}), "has keys out of order");
  expectLeftOut("input", addAccessor<float>(1, {0, NAN}), "not finite");
  expectLeftOut("input", addAccessor<float>(1, {0, INFINITY}), "not finite");
  expectLeftOut("input", addAccessor<float>(1, {0, 1, 2}), "has 8 numbers, but its 3 keys need 12");
  expectLeftOut("output", addAccessor(4, std::vector<float>(8, NAN)), "not finite");
  expectLeftOut("output", addAccessor(4, std::vector<float>(8)), "rotation of zero length at key 0");
  expectLeftOut("interpolation", R"("CUBICSPLINE")", "need 24");
  const std::string none = addAccessor<float>(1, {0});
  set("/accessors/" + none + "/count", "0");
  expectLeftOut("input", none, "has no keys");

  animate("scale", "CUBICSPLINE", addAccessor(3, std::vector<float>(18, 3e38f)));
  EXPECT_TRUE(areNear(trace({2}), {{0, 1, 2}}));
  EXPECT_NE(warnings.at(0).find("would overflow"), std::string::npos);
}

TEST_F(AnimatedGltf, NamesWhatIsDamaged) {
  animate("rotation", "LINEAR", addAccessor<float>(4, {0, 0, 0, 1, 0, 1, 0, 0}));
  EXPECT_TRUE(isRefusedWith("/animations/0/samplers/0/output", "0", "(animation values) has the wrong type"));
  EXPECT_TRUE(isRefusedWith("/animations/0/samplers/0/interpolation", R"("SMOOTH")", "must be one of LINEAR"));
  EXPECT_TRUE(isRefusedWith("/animations/0/channels/0/sampler", "1", "names samplers[1]"));
  EXPECT_TRUE(isRefusedWith("/animations/0/channels/0/target/node", "1", "channels[0].target.node must be"));
}

TEST_F(AnimatedGltf, RefusesASmallFileWithEndlessKeys) {
  set("/accessors/1", R"({"componentType": 5126, "type": "SCALAR", "count": 999999})");
  set("/accessors/2", R"({"componentType": 5126, "type": "VEC3", "count": 999999})");
  set("/animations/0/samplers/0", R"({"input": 1, "output": 2})");
  repeat("/animations/0/channels", 5000, R"({"sampler": 0, "target": {"node": 0, "path": "scale"}})");
  EXPECT_TRUE(isRefused("unpack to more than"));
}

// tests/outside/reference_pose.py prints these from the specification's formulas, and shares no code with the engine.
TEST_F(Gltf, TheSamplesMoveAsTheSpecificationSays) {
  if (!std::filesystem::exists(MARSHLIGHT_SAMPLES)) GTEST_SKIP() << "needs " MARSHLIGHT_SAMPLES;
  struct Case {
    const char* file;
    const char* clip;
    double seconds;
    /// The least, the greatest and the mean of the corners.
    Points expected;
  };
  const std::vector<Case> cases = {
      {"Fox.glb",
       "Run",
       0.31,
       {{-13.29375f, 0.21082f, -90.55494f}, {13.69090f, 72.66244f, 75.16955f}, {-0.19299f, 36.71523f, 5.14526f}}},
      {"Fox.glb",
       "Survey",
       1.7,
       {{-11.59651f, -0.13070f, -84.91232f}, {18.53742f, 77.72589f, 67.44333f}, {1.35052f, 32.74289f, -1.78693f}}},
      {"robot.glb",
       "Robot_Dance",
       1.23,
       {{-1.75659f, -0.02030f, -0.88702f}, {1.65092f, 4.61130f, 1.72889f}, {-0.07286f, 2.00008f, 0.19575f}}},
      {"robot.glb",
       "Robot_Death",
       0.6,
       {{-3.32862f, -0.15031f, -6.52670f}, {2.77390f, 2.32723f, 1.26207f}, {-0.02415f, 0.58794f, -2.08213f}}},
      {"MorphStressTest.gltf",
       "TheWave",
       0.77,
       {{-2.00000f, -0.10000f, -0.50000f}, {2.00000f, 1.48252f, 0.50000f}, {-0.00000f, 0.47089f, 0.00000f}}},
  };
  for (const Case& each : cases) {
    const Ref<ModelNode> model = ModelNode::create(load(std::string(MARSHLIGHT_SAMPLES "/models/") + each.file));
    const Points corners = listCornersAt(*model, each.seconds, model->findAnimation(each.clip).value());
    Box box;
    glm::dvec3 sum(0.0);
    for (const glm::vec3& corner : corners) {
      box.add(corner);
      sum += glm::dvec3(corner);
    }
    const float tolerance = 1e-5f * glm::length(box.getSize());
    EXPECT_TRUE(areNear({box.min, box.max, sum / static_cast<double>(corners.size())}, each.expected, tolerance))
        << each.clip;
    Box held = model->getBounds();
    held.add(box);
    EXPECT_TRUE(areNear({held.min, held.max}, {model->getBounds().min, model->getBounds().max}, tolerance));
  }
}

}  // namespace
}  // namespace marsh::test
