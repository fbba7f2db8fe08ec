#include <marshlight/assets/image_io.h>
#include <marshlight/scene/instanced_mesh_node.h>
#include <marshlight/scene/model_node.h>

#include "assets/gltf_builder.h"

namespace marsh::test {
namespace {

TEST_F(Gltf, AFileMayRequireTheSupportedExtensions) {
  const char* names = R"(["EXT_mesh_gpu_instancing", "KHR_lights_punctual", "KHR_materials_clearcoat",
      "KHR_materials_emissive_strength", "KHR_mesh_quantization", "KHR_texture_transform"])";
  set("/extensionsUsed", names);
  set("/extensionsRequired", names);
  EXPECT_EQ(listCorners(load()), triangle);
  EXPECT_TRUE(warnings.empty());
}

TEST_F(Gltf, ReadsQuantisedPositionsAndMorphTargets) {
  set("attributes/POSITION", addAccessor<std::uint16_t>(4, {0, 0, 0, 9, 300, 0, 0, 9, 0, 200, 0, 9}));
  set("/accessors/1/type", R"("VEC3")");
  set("/bufferViews/1/byteStride", "8");
  set("attributes/TEXCOORD_0", addAccessor<std::int16_t>(2, {-7, 9, 0, 0, 0, 0}));
  set("targets/0/POSITION", addAccessor<std::int8_t>(3, {0, 0, -100, 0, 0, 0, 0, 0, 0}));
  set("/nodes/0", R"({"mesh": 0, "scale": [0.005, 0.005, 0.005], "weights": [1]})");
  EXPECT_TRUE(areNear(listCorners(load()), {{0, 0, -0.5f}, triangle[1], triangle[2]}));
  EXPECT_EQ(loadMesh().texCoords.at(0), glm::vec2(-7, 9));
}

TEST_F(Gltf, ReadsTheExtensionsOfAMaterial) {
  addTexture(R"({"bufferView": )" + addView(encodePng(Image({2, 2}))) + "}");
  set("/materials/0/pbrMetallicRoughness/baseColorTexture/extensions",
      R"({"KHR_texture_transform": {"offset": [0.5, 1], "rotation": 2, "scale": [3, 4], "texCoord": 1}})");
  set("/materials/0/emissiveFactor", "[1, 0.5, 0]");
  set("/materials/0/extensions", R"({"KHR_materials_emissive_strength": {"emissiveStrength": 8589934592},
      "KHR_materials_clearcoat": {"clearcoatFactor": 1, "clearcoatRoughnessFactor": 0.25,
          "clearcoatTexture": {"index": 0, "texCoord": 1}, "clearcoatRoughnessTexture": {"index": 0},
          "clearcoatNormalTexture": {"index": 0, "scale": 2, "extensions": {"KHR_texture_transform": {"rotation": 1}}}}})");
  const Ref<Material> material = ModelNode::create(load())->getMaterials().at(0);
  EXPECT_EQ(material->baseColorMap.transform, (TextureTransform{{0.5f, 1}, 2, {3, 4}}));
  EXPECT_TRUE(material->baseColorMap.usesSecondTexCoords && material->clearcoatMap.usesSecondTexCoords);
  EXPECT_EQ(material->emissive, glm::vec3(0x1p33f, 0x1p32f, 0));
  EXPECT_EQ(glm::vec3(material->clearcoat, material->clearcoatRoughness, material->clearcoatNormalScale),
            glm::vec3(1, 0.25f, 2));
  EXPECT_TRUE(material->clearcoatRoughnessMap.texture);
  EXPECT_EQ(material->clearcoatNormalMap.transform, TextureTransform{.rotation = 1});
  EXPECT_TRUE(isRefusedWith("/materials/0/extensions/KHR_materials_clearcoat/clearcoatTexture/index", "1", "textures"));
}

TEST_F(Gltf, KeepsThreeCustomAttributes) {
  set("attributes/_A", addAccessor<std::uint16_t>(1, {7, 8, 9}));
  set("attributes/_B", addAccessor<float>(1, {1}));
  for (const char* name : {"attributes/_C", "attributes/_D", "attributes/_E"}) set(name, "0");
  const std::vector<CustomAttribute> attributes = loadMesh().customAttributes;
  ASSERT_EQ(attributes.size(), 3U);
  EXPECT_EQ(attributes[0].name + attributes[1].name + attributes[2].name, "_A_C_D");
  EXPECT_EQ(attributes[0].values.at(2), glm::vec4(9, 0, 0, 0));
  EXPECT_EQ(attributes[1].values.at(1), glm::vec4(1.5f, 0, 0, 0));
  EXPECT_EQ(warnings.size(), 2U);
}

class LitGltf : public Gltf {
 protected:
  /// The light is 10 m in front of the triangle.
  Ref<ModelNode> loadWith(const std::string& light) {
    set("/extensions/KHR_lights_punctual/lights/0", light);
    set("/nodes/1",
        R"({"name": "lamp", "translation": [0, 0, 10], "extensions": {"KHR_lights_punctual": {"light": 0}}})");
    return ModelNode::create(load());
  }
};

TEST_F(LitGltf, MakesLightNodes) {
  const Ref<ModelNode> model = loadWith(R"({"type": "spot", "color": [1, 0.5, 0], "intensity": 200, "range": 30,
                                            "spot": {"innerConeAngle": 0.25, "outerConeAngle": 0.5}})");
  EXPECT_EQ(model->findByName("lamp"), model->getLights().at(0));
  const Light light = model->getLights().at(0)->getLight();
  EXPECT_EQ(light.type, LightType::Spot);
  EXPECT_TRUE(areNear({light.color, light.position, light.direction}, {{1, 0.5f, 0}, {0, 0, 10}, {0, 0, -1}}));
  EXPECT_EQ(glm::vec4(light.intensity, light.range, light.innerConeAngle, light.outerConeAngle),
            glm::vec4(200, 30, 0.25f, 0.5f));
  EXPECT_NEAR(loadWith(R"({"type": "spot"})")->getLights().at(0)->getLight().outerConeAngle, 0.785398f, 1e-6f);
  EXPECT_TRUE(loadWith(R"({"type": "point", "intensity": 0})")->getLights().empty());
  EXPECT_TRUE(isRefusedWith("/nodes/1/extensions/KHR_lights_punctual/light", "1", "one of the 1 lights"));
  EXPECT_TRUE(isRefusedWith("/extensions/KHR_lights_punctual/lights/0/type", R"("area")", "lights[0].type"));
}

TEST_F(LitGltf, ScalesLightsThatWouldShowAllWhiteOrAllBlack) {
  const auto getIntensity = [](const Ref<ModelNode>& model) { return model->getLights().at(0)->getLight().intensity; };
  EXPECT_EQ(getIntensity(loadWith(R"({"type": "directional", "intensity": 20})")), 20.0f);
  EXPECT_NEAR(getIntensity(loadWith(R"({"type": "directional", "intensity": 0.001})")), 3.0f, 1e-3f);
  EXPECT_NEAR(getIntensity(loadWith(R"({"type": "point", "intensity": 54351})")), 300.0f, 3.0f);
  const Ref<ModelNode> sunlit = loadWith(R"({"type": "directional", "intensity": 100000})");
  EXPECT_NEAR(getIntensity(sunlit->clone()), 3.0f, 1e-3f);
  sunlit->setLightScale(1.0f);
  EXPECT_EQ(getIntensity(sunlit), 100000.0f);
}

TEST_F(Gltf, InstancesApplyBeforeTheirNode) {
  const std::string attributes = "/nodes/0/extensions/EXT_mesh_gpu_instancing/attributes/";
  set("/nodes/0/scale", "[10, 1, 1]");
  set(attributes + "TRANSLATION", addAccessor<float>(3, {0, 0, 0, 1, 0, 5}));
  set(attributes + "ROTATION", addAccessor<std::int8_t>(4, {0, 0, 0, 127, 0, 0, 90, 90}));
  set(attributes + "SCALE", addAccessor<float>(3, {1, 1, 1, 2, 3, 1}));
  set(attributes + "_COLOR_0", addAccessor<float>(3, {1, 1, 1, 0.5f, 0, 0}));
  const Points expected = {{0, 0, 0}, {15, 0, 0}, {0, 1, 0}, {10, 0, 5}, {10, 3, 5}, {-20, 0, 5}};
  EXPECT_TRUE(areNear(listCorners(load()), expected));
  const Ref<Node> node = ModelNode::create(load())->getChildren().front();
  EXPECT_EQ(dynamic_cast<InstancedMeshNode&>(*node).getInstanceColors()[1], glm::vec4(0.5f, 0, 0, 1));
  EXPECT_TRUE(
      isRefusedWith(attributes + "SCALE", "0", "the instances of nodes[0]: accessors[0] (SCALE) has 3 elements"));

  set("targets/0/POSITION", "0");
  set("/nodes/0/weights", "[-1]");
  EXPECT_TRUE(areNear(listCorners(load()), {{0, 0, 0}, {0, 0, 0}, {0, 0, 0}, {10, 0, 5}, {10, 0, 5}, {10, 0, 5}}));
}

TEST_F(Gltf, RefusesASmallFileWithEndlessInstances) {
  set("/accessors/1", R"({"componentType": 5126, "type": "VEC3", "count": 999999})");
  set("/nodes/0/extensions/EXT_mesh_gpu_instancing/attributes/TRANSLATION", "1");
  repeat("/meshes/0/primitives", 1000, R"({"attributes": {"POSITION": 0}})");
  EXPECT_TRUE(isRefused("unpack to more than"));
}

}  // namespace
}  // namespace marsh::test
