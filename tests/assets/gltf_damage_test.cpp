#include <marshlight/assets/image_io.h>
#include <marshlight/core/error.h>
#include <marshlight/scene/model_node.h>

#include <cmath>

#include "assets/gltf_builder.h"

namespace marsh::test {
namespace {

TEST_F(Gltf, NamesTheValueThatIsWrong) {
  struct Case {
    const char* pointer;
    const char* json;
    const char* cause;
  };
  const std::vector<Case> cases = {
      {"/asset", "null", "not a glTF file"},
      {"/asset/version", R"("1.0")", "version 1.0"},
      {"/asset/minVersion", R"("2.1")", "2.1"},
      {"/extensionsRequired", R"(["KHR_materials_unlit", "KHR_draco_mesh_compression"])",
       "supported: KHR_draco_mesh_compression"},
      {"/extensionsRequired", R"(["a\u001b[2J\nb"])", "a?[2J?b"},
      {"/scene", "0", "scene must be the index of one of the 0 scenes"},
      {"/nodes", "{}", "nodes must be a list"},
      {"/nodes/0/mesh", R"("0")", "nodes[0].mesh must be"},
      {"/nodes/0/mesh", "-1", "nodes[0].mesh must be"},
      {"/nodes/0/mesh", "4294967296", "nodes[0].mesh must be"},
      {"/nodes/0/scale", "[1, 1]", "nodes[0].scale must be a list of 3"},
      {"/nodes/0/scale", "[1, 1e39, 1]", "nodes[0].scale[1] must be a finite number"},
      {"/nodes/0/matrix", "[1, 0, 0, 5, 0, 1, 0, 0, 0, 0, 1, 0, 0, 0, 0, 1]", "by rows"},
      {"/nodes/0/children", "[0]", "cycle"},
      {"/nodes", R"([{"children": [1]}, {"children": [0]}])", "cycle"},
      {"/nodes", R"([{"children": [2]}, {"children": [2]}, {}])", "nodes[2] has two parents"},
      {"/nodes", R"([{"children": [1], "scale": [1e30, 1, 1]}, {"scale": [1e30, 1, 1]}])", "nodes[1] is not finite"},
      {"/scenes", R"([{"nodes": [0, 0]}])", "twice"},
      {"mode", "7", "meshes[0].primitives[0].mode"},
      {"mode", "1", "3 vertices do not make whole lines"},
      {"attributes", "null", "has no attributes"},
      {"attributes/NORMAL", "1", "attributes.NORMAL must be"},
      {"attributes/TEXCOORD_0", "0", "(TEXCOORD_0) has the wrong type"},
      {"/accessors/0/count", "2", "whole triangles"},
      {"/accessors/0/count", "6", "accessors[0] (POSITION) runs past the end of bufferViews[0]"},
      {"/accessors/0/byteOffset", "4", "runs past the end"},
      {"/accessors/0/byteOffset", "-4", "accessors[0].byteOffset"},
      {"/accessors/0/componentType", "5130", "must be one of 5120, 5121"},
      {"/accessors/0", R"({"componentType": 5126, "type": "VEC3", "count": 30000000})", "has no bufferView"},
      {"/bufferViews/0/byteStride", "8", "byteStride of 8"},
      {"/bufferViews/0/byteStride", "16", "runs past the end"},
      {"/bufferViews/0/byteOffset", "4294967295", "bufferViews[0] runs past the end of buffers[0]"},
      {"/buffers/0/byteLength", "4000000000", "buffers[0] is cut short"},
      {"/buffers/0/uri", R"("data:;base64,AA*A")", "buffers[0]: its data URI"},
      {"/buffers/1", R"({"byteLength": 1})", "buffers[1] has no uri"},
      {"/materials", R"([{"alphaMode": "blend"}])", "materials[0].alphaMode must be one of OPAQUE, MASK, BLEND"},
  };
  for (const Case& each : cases) EXPECT_TRUE(isRefusedWith(each.pointer, each.json, each.cause)) << each.json;
}

TEST_F(Gltf, ChecksTheDataInBuffers) {
  EXPECT_TRUE(isRefusedWith("indices", addAccessor<std::uint16_t>(1, {0, 1, 3}), "index 3, but there are only 3"));
  EXPECT_TRUE(isRefusedWith("indices", addAccessor<float>(1, {0, 1, 2}), "unsigned integers"));
  EXPECT_TRUE(isRefusedWith("attributes/NORMAL", addAccessor<float>(3, {0, 0, 1}), "but POSITION has 3"));
  for (const float number : {NAN, INFINITY, -INFINITY}) {
    EXPECT_TRUE(
        isRefusedWith("attributes/POSITION", addAccessor<float>(3, {0, 0, 0, 0, 0, 0, 0, 0, number}), "not finite"));
  }
  set("/accessors/0/sparse",
      R"({"count": 3, "indices": {"bufferView": 1, "componentType": 5123}, "values": {"bufferView": 0}})");
  EXPECT_TRUE(isRefused("sparse index 3"));
  EXPECT_TRUE(isRefusedWith("/accessors/0/sparse/count", "4", "runs past the end"));
}

TEST_F(Gltf, RefusesWhatIsNotGltfOrIsCutShort) {
  const auto isTextRefused = [&](std::string_view text, std::string_view cause) {
    return isRefused({text.begin(), text.end()}, cause);
  };
  EXPECT_TRUE(isTextRefused("", "empty"));
  EXPECT_TRUE(isTextRefused("v 0 0 0\n", "not a glTF file"));
  EXPECT_TRUE(isTextRefused("\xff\xfe{", "UTF-16"));
  EXPECT_TRUE(isTextRefused("{\n\"asset\": ", "line 2"));
  EXPECT_TRUE(isTextRefused(R"({"a": 1e999})", "overflow"));
  EXPECT_TRUE(isTextRefused(R"({"extras": )" + std::string(100000, '['), "256 levels"));
  const Bytes whole = toGlb();
  for (auto end = whole.begin() + 4; end != whole.end(); ++end)
    EXPECT_TRUE(isRefused({whole.begin(), end}, "cut short"));
}

TEST_F(Gltf, BracketsInTextAreNotNesting) {
  set("/nodes/0/name", R"("\\\")" + std::string(1000, '[') + R"(\\")");
  EXPECT_EQ(load().nodes.at(0).name.size(), 1003U);
}

TEST_F(Gltf, RefusesASmallFileThatUnpacksWithoutEnd) {
  repeat("/meshes/0/primitives", 5000, R"({"attributes": {"POSITION": 0}})");
  repeat("/nodes", 5000, R"({"mesh": 0})");
  EXPECT_TRUE(isRefused("meshes unpack to more than"));
  repeat("/accessors", 1, R"({"componentType": 5126, "type": "VEC3", "count": 999999})");
  repeat("/meshes/0/primitives", 1, R"({"attributes": {"POSITION": 0}})");
  repeat("/meshes/0/primitives/0/targets", 5000, R"({"POSITION": 0})");
  repeat("/meshes/0/weights", 5000, "1");
  EXPECT_TRUE(isRefused("meshes unpack to more than"));
  repeat("/materials", 100001, "{}");
  EXPECT_TRUE(isRefused("materials must be a list within the limit"));
}

TEST_F(Gltf, RefusesImagesThatUnpackWithoutEnd) {
  // Views of different lengths make one flat image count as many.
  Bytes png = encodePng(Image({2048, 2048}));
  const auto size = static_cast<int>(png.size());
  png.resize(png.size() + 200);
  addView(png);
  repeat("/bufferViews", 200, R"({"buffer": 0, "byteOffset": 36, "byteLength": #})", size);
  repeat("/images", 200, R"({"bufferView": #})");
  repeat("/textures", 200, R"({"source": #})");
  repeat("/materials", 200, R"({"normalTexture": {"index": #}})");
  repeat("/meshes/0/primitives", 200, R"({"attributes": {"POSITION": 0}, "material": #})");
  EXPECT_TRUE(isRefused("images unpack to more than"));
}

TEST_F(Gltf, AMutatedFileLoadsSoundlyOrIsRefused) {
  set("indices", addAccessor<std::uint8_t>(1, {2, 0, 1}));
  set("attributes/NORMAL", "0");
  set("attributes/JOINTS_0", addAccessor(4, std::vector<std::uint8_t>(12, 1)));
  const std::string fractions = addAccessor(4, std::vector<float>(12, 0.25f));
  for (const char* name : {"attributes/WEIGHTS_0", "attributes/TANGENT", "attributes/COLOR_0"}) set(name, fractions);
  set("/skins/0",
      R"({"joints": [1, 2], "inverseBindMatrices": )" + addAccessor(16, std::vector<float>(32, 0.5f)) + "}");
  const std::string times = addAccessor<float>(1, {0, 1, 2});
  repeat("/animations/0/samplers", 3, R"({"output": 0, "interpolation": "LINEAR", "input": )" + times + "}");
  set("/animations/0/samplers/1/output", fractions);
  set("/animations/0/samplers/2/output", times);
  set("/animations/0/channels", R"([{"sampler": 0, "target": {"node": 1, "path": "scale"}},
      {"sampler": 1, "target": {"node": 1, "path": "rotation"}}, {"sampler": 2, "target": {"node": 0, "path": "weights"}}])");
  set("/meshes/0/extras/targetNames", R"(["smile"])");
  set("/extensions/KHR_lights_punctual/lights", R"([{"type": "spot", "range": 2, "spot": {"outerConeAngle": 1}}])");
  addTexture(R"({"bufferView": )" + addView(encodePng(Image({2, 2}))) + "}");
  set("mode", "5");
  set("targets", R"([{"POSITION": 0, "NORMAL": 0, "TANGENT": 0}])");
  set("/accessors/0/sparse",
      R"({"count": 2, "indices": {"bufferView": 1, "componentType": 5121}, "values": {"bufferView": 3}})");
  set("/bufferViews/0/byteStride", "12");
  set("/cameras/0", R"({"type": "perspective", "perspective": {"yfov": 1, "znear": 1, "zfar": 2}})");
  set("/nodes", R"([{"mesh": 0, "skin": 0, "weights": [1], "children": [1]}, {"rotation": [0, 1, 0, 0], "camera": 0},
                    {"mesh": 0, "matrix": [1, 1, 0, 0, 0, 1, 0, 0, 0, 0, 1, 0, 1, 2, 3, 1]}])");
  set("/nodes/2/extensions", R"({"KHR_lights_punctual": {"light": 0},
                                 "EXT_mesh_gpu_instancing": {"attributes": {"TRANSLATION": 0, "SCALE": 0}}})");
  set("/materials/0/extensions/KHR_materials_clearcoat/clearcoatTexture",
      R"({"index": 0, "extensions": {"KHR_texture_transform": {"offset": [1, 2], "texCoord": 1}}})");
  set("/scenes/0/nodes", "[0, 2]");
  ASSERT_EQ(listCorners(load()).size(), 12U);

  // --gtest_shuffle --gtest_repeat=N tries other seeds.
  std::mt19937 random(GTEST_FLAG_GET(shuffle) ? testing::UnitTest::GetInstance()->random_seed() : 1);
  int loaded = 0;
  int refused = 0;
  for (int round = 0; round < 3000; ++round) {
    Bytes file = round % 3 == 0 ? toGlb() : mutateValues(random);
    if (round % 3 == 0) file[random() % file.size()] = static_cast<std::uint8_t>(random());
    try {
      const Ref<ModelNode> model = ModelNode::create(loadBytes(file));
      if (!model->getAnimations().empty()) model->showAnimationAt(0, 0.5);
      static_cast<void>(model->getBounds());
      ++loaded;
    } catch (const Error& error) {
      ASSERT_TRUE(std::string_view(error.what()).starts_with("model.glb: ")) << error.what();
      ++refused;
    }
  }
  EXPECT_GT(loaded, 100);
  EXPECT_GT(refused, 100);
}

}  // namespace
}  // namespace marsh::test
