#include <fmt/core.h>
#include <marshlight/assets/image_io.h>

#include <cmath>
#include <glm/gtc/quaternion.hpp>

#include "assets/gltf_builder.h"

namespace marsh::test {
namespace {

TEST_F(Gltf, ComposesTransformsWithParentsFirst) {
  set("/nodes", R"([{"name": "child", "mesh": 0, "translation": [1, 0, 0]},
                    {"children": [0], "translation": [0, 0, 5], "rotation": [0, 0, 2, 2], "scale": [2, 3, 1]}])");
  const ModelData model = load();
  EXPECT_EQ(model.nodes.at(1).name, "child");
  EXPECT_TRUE(areNear(listCorners(model), {{0, 2, 5}, {0, 5, 5}, {-3, 2, 5}}));
}

TEST_F(Gltf, AnyMatrixMovesPointsAsItSays) {
  set("attributes/POSITION", addAccessor<float>(3, {1, 0, 0, 0, 1, 0, 0, 0, 1}));
  std::mt19937 random(1);
  // Whole numbers make zero, equal and opposite scales common.
  const auto small = [&] { return static_cast<float>(random() % 5) - 2.0f; };
  for (int round = 0; round < 600; ++round) {
    const bool mayShear = round % 2 == 0;
    glm::mat3 matrix = glm::mat3_cast(glm::normalize(glm::quat{small(), small(), small(), small()}));
    Points expected;
    std::string json = "[";
    for (int axis = 0; axis < 3; ++axis) {
      matrix[axis] = mayShear ? glm::vec3{small(), small(), small()} : matrix[axis] * small();
      json += fmt::format("{}, {}, {}, 0, ", matrix[axis].x, matrix[axis].y, matrix[axis].z);
      expected.push_back(matrix[axis] + glm::vec3(1, 2, 3));
    }
    set("/nodes/0/matrix", json + "1, 2, 3, 1]");
    const ModelData model = load();
    ASSERT_TRUE(areNear(listCorners(model), expected)) << json;
    ASSERT_TRUE(mayShear || model.nodes.size() == 1) << json;
  }
}

TEST_F(Gltf, ShowsTheDefaultSceneElseTheFirstElseEverything) {
  set("/nodes", "null");
  EXPECT_EQ(listCorners(load()), triangle);
  set("/nodes", R"([{"name": "a"}, {"name": "b"}])");
  EXPECT_EQ(load().nodes.size(), 2U);
  set("/scenes", R"([{"nodes": [0]}, {"nodes": [1]}])");
  EXPECT_EQ(load().nodes.back().name, "a");
  set("/scene", "1");
  EXPECT_EQ(load().nodes.front().name, "b");
}

TEST_F(Gltf, LoadsADeepHierarchy) {
  repeat("/nodes", 100000, R"({"children": [#]})", 1);
  set("/nodes/100000", R"({"mesh": 0})");
  EXPECT_EQ(load().nodes.back().parent, 99999U);
}

TEST_F(Gltf, ReadsCameras) {
  set("/cameras", R"([{"name": "wide", "type": "perspective", "perspective": {"yfov": 1.25, "znear": 0.5}},
      {"type": "orthographic", "orthographic": {"xmag": 9, "ymag": 3, "znear": 0, "zfar": 7}}])");
  set("/nodes/0/camera", "1");
  const ModelData model = load();
  EXPECT_EQ(model.nodes.at(0).camera, 1U);
  const auto describe = [](const ModelData::Camera& camera) {
    return fmt::format("{} {} {} {}", camera.name, camera.orthographic ? camera.height : camera.fieldOfView,
                       camera.nearPlane, camera.farPlane);
  };
  EXPECT_EQ(describe(model.cameras.at(0)), "wide 1.25 0.5 inf");
  EXPECT_EQ(describe(model.cameras.at(1)), " 6 0 7");
}

TEST_F(Gltf, ACameraThatCannotBeUsedGetsAWarningAndADefaultLens) {
  set("/cameras/1", R"({"type": "perspective", "perspective": {"yfov": 1.25, "znear": 0.5}})");
  set("/nodes/0/camera", "0");
  for (const char* camera :
       {R"({"type": "perspective", "perspective": {"yfov": 1, "znear": 0}})",
        R"({"type": "perspective", "perspective": {"yfov": 1, "znear": 2, "zfar": 1}})",
        R"({"type": "orthographic", "orthographic": {"xmag": 1, "ymag": 0, "znear": 0, "zfar": 1}})",
        R"({"type": "perspective", "perspective": {"yfov": "wide"}})", R"({"type": "orthographic"})",
        R"({"type": "fisheye"})", "7"}) {
    set("/cameras/0", camera);
    const ModelData model = load();
    EXPECT_EQ(listCorners(model), triangle);
    EXPECT_EQ(model.cameras.at(0).fieldOfView, ModelData::Camera().fieldOfView);
    EXPECT_EQ(model.cameras.at(1).fieldOfView, 1.25f);
    ASSERT_EQ(warnings.size(), 1U) << camera;
    EXPECT_TRUE(warnings[0].starts_with("model.glb: cameras[0] needs")) << warnings[0];
  }
}

TEST_F(Gltf, AnAnimationLastsUntilItsLastKey) {
  addAccessor<float>(1, {0, 2.5f});
  addAccessor<float>(1, {1, 2});
  set("/animations/0", R"({"name": "Walk", "samplers": [{"input": 1, "output": 0}, {"input": 2, "output": 0}]})");
  const ModelData::Animation animation = load().animations.at(0);
  EXPECT_EQ(animation.name, "Walk");
  EXPECT_EQ(animation.duration, 2.5f);
}

TEST_F(Gltf, TheDefaultMaterialIsRoughWhiteMetal) {
  set("/materials", "[{}]");
  for (const char* material : {"null", "0"}) {
    set("material", material);
    const MaterialProperties properties = load().materials.at(0).properties;
    EXPECT_EQ(properties.shading, Shading::Pbr);
    EXPECT_EQ(properties.baseColor, glm::vec4(1));
    EXPECT_EQ(glm::vec2(properties.metallic, properties.roughness), glm::vec2(1));
    EXPECT_EQ(properties.alphaMode, AlphaMode::Opaque);
  }
}

class TexturedGltf : public Gltf {
 protected:
  TexturedGltf() { addTexture(R"({"bufferView": )" + addView(encodePng(image)) + "}"); }

  const Image image{{3, 2}, {10, 20, 30, 40}};
};

TEST_F(TexturedGltf, ReadsEveryPartOfAMaterial) {
  set("/materials/0", R"({"name": "paint", "alphaMode": "MASK", "alphaCutoff": 0.75, "doubleSided": true,
      "emissiveFactor": [0.25, 0.5, 1], "emissiveTexture": {"index": 0}, "normalTexture": {"index": 0, "scale": -2},
      "occlusionTexture": {"index": 0, "strength": 0.5, "texCoord": 1},
      "pbrMetallicRoughness": {"baseColorFactor": [0.5, 0.25, 0, 0.75], "metallicFactor": 0, "roughnessFactor": 0.25,
                               "baseColorTexture": {"index": 0}, "metallicRoughnessTexture": {"index": 0}}})");
  const ModelData model = load();
  const ModelData::Material& material = model.materials.at(0);
  const MaterialProperties& p = material.properties;
  EXPECT_EQ(material.name, "paint");
  EXPECT_EQ(p.baseColor, glm::vec4(0.5f, 0.25f, 0, 0.75f));
  EXPECT_EQ(p.emissive, glm::vec3(0.25f, 0.5f, 1));
  EXPECT_EQ((std::vector{p.metallic, p.roughness, p.normalScale, p.occlusionStrength, p.alphaCutoff}),
            (std::vector<float>{0, 0.25f, -2, 0.5f, 0.75f}));
  EXPECT_TRUE(p.doubleSided && p.alphaMode == AlphaMode::Mask);
  EXPECT_TRUE(material.metallicRoughnessMap && material.normalMap && material.emissiveMap);
  EXPECT_FALSE(material.baseColorMap.value().usesSecondTexCoords);
  EXPECT_TRUE(material.occlusionMap.value().usesSecondTexCoords);
  ASSERT_EQ(model.textures.size(), 1U);
  EXPECT_EQ(model.textures[0].image, image);

  set("/materials/0/alphaMode", R"("BLEND")");
  set("/materials/0/extensions", R"({"KHR_materials_unlit": {}})");
  set("/extensionsRequired", R"(["KHR_materials_unlit"])");
  const MaterialProperties unlit = load().materials.at(0).properties;
  EXPECT_TRUE(unlit.shading == Shading::Unlit && unlit.alphaMode == AlphaMode::Blend);
}

TEST_F(TexturedGltf, ReadsSamplers) {
  const auto loadSampler = [&] { return load().materials.at(0).baseColorMap.value().sampler; };
  EXPECT_EQ(loadSampler(), Sampler());
  set("/textures/0/sampler", "0");
  set("/samplers/0", R"({"magFilter": 9728, "wrapS": 33071, "wrapT": 33648})");
  Sampler expected{.magFilter = Filter::Nearest, .wrapU = Wrap::Clamp, .wrapV = Wrap::Mirror};
  EXPECT_EQ(loadSampler(), expected);
  for (const auto& [code, mipFilter] :
       {std::pair{9728, MipFilter::None}, {9984, MipFilter::Nearest}, {9986, MipFilter::Linear}}) {
    for (const int linear : {0, 1}) {
      set("/samplers/0/minFilter", std::to_string(code + linear));
      expected.minFilter = linear ? Filter::Linear : Filter::Nearest;
      expected.mipFilter = mipFilter;
      EXPECT_EQ(loadSampler(), expected) << code + linear;
    }
  }
}

TEST_F(TexturedGltf, UsesAnyTwoSetsOfTextureCoordinates) {
  set("attributes/TEXCOORD_3", addAccessor(2, std::vector<float>(6, 0.5f)));
  set("/materials/0/normalTexture", R"({"index": 0, "texCoord": 3})");
  set("/materials/0/occlusionTexture", R"({"index": 0, "texCoord": 1})");
  const ModelData model = load();
  EXPECT_TRUE(model.materials.at(0).normalMap.value().usesSecondTexCoords);
  EXPECT_EQ(model.meshes.at(0).secondTexCoords.at(0), glm::vec2(0.5f));
  EXPECT_FALSE(model.materials.at(0).occlusionMap);
  EXPECT_EQ(warnings.size(), 1U);
}

TEST_F(TexturedGltf, ReadsWhatIsUsedOftenOnceAndWhatIsUnusedNever) {
  repeat("/images", 2000, R"({"bufferView": 1})");
  repeat("/textures", 2000, R"({"source": #})");
  repeat("/materials", 2000, R"({"normalTexture": {"index": #}})");
  repeat("/meshes/0/primitives", 2000, R"({"attributes": {"POSITION": 0}, "material": #})");
  set("/images/2000", R"({"bufferView": 0})");
  const ModelData model = load();
  EXPECT_EQ(model.nodes.at(0).parts.size(), 2000U);
  EXPECT_EQ(model.meshes.size(), 1U);
  EXPECT_EQ(model.textures.size(), 1U);
}

}  // namespace
}  // namespace marsh::test
