#include <limits>

#include "support/expect_error.h"
#include "video/builtin_shaders.h"
#include "video/recorder.h"

namespace marsh::test {
namespace {

using namespace shaders;

class Features : public DriverTest {
 public:
  Features() {
    view.environmentIntensity = 0.0f;
    view.toneMapping = ToneMapping::None;
    material->shading = Shading::Pbr;
  }

  /// The feature bits of one draw of `data`, in ascending order.
  std::vector<int> getBits() {
    mesh = Mesh::create(data);
    pass = drawOnce();
    std::vector<int> bits;
    for (int bit = 0; bit < static_cast<int>(kFeatureCount); ++bit) {
      if ((pass.draws.at(0).pipeline.features >> bit & 1) != 0) bits.push_back(bit);
    }
    return bits;
  }

  [[nodiscard]] std::vector<int> getBoundSlots() const {
    std::vector<int> slots;
    for (std::size_t slot = 0; slot < kTextureSlotCount; ++slot) {
      if (pass.draws.at(0).textures[slot].texture) slots.push_back(static_cast<int>(slot));
    }
    return slots;
  }

  void useEverything() {
    for (TextureMap* map : {&material->baseColorMap, &material->metallicRoughnessMap, &material->normalMap,
                            &material->occlusionMap, &material->emissiveMap}) {
      map->texture = Texture::create(Image({2, 2}));
    }
    material->emissive = glm::vec3(1.0f);
    material->doubleSided = true;
    data.tangents.assign(4, {1, 0, 0, 1});
    data.colors.assign(4, glm::vec4(1.0f));
    view = {.lights = lights};
  }

  MeshData data = squareData();
  std::vector<Light> lights = {{}, {.type = LightType::Point}};
  RecordedPass pass{};
};

TEST_F(Features, APlainDrawHasOnlyItsNormals) {
  data.tangents.assign(4, {1, 0, 0, 1});
  data.secondTexCoords = data.texCoords;
  EXPECT_EQ(getBits(), std::vector{kNormalsBit});
  EXPECT_EQ(getBoundSlots(), std::vector{kSpecularAlbedoSlot});
  EXPECT_TRUE(pass.draws[0].pipeline.cullBackFaces);
}

TEST_F(Features, EachShaderGetsOnlyWhatItReads) {
  useEverything();
  EXPECT_EQ(getBits(),
            (std::vector{kBaseColorMapBit, kMetallicRoughnessMapBit, kNormalMapBit, kOcclusionMapBit, kEmissiveMapBit,
                         kNormalsBit, kTangentsBit, kColorsBit, kDoubleSidedBit, kEnvironmentBit, kDirectionalLightsBit,
                         kSharedLightsBit, kNeutralToneMappingBit, kOneDirectionalLightBit}));
  EXPECT_EQ(getBoundSlots(), (std::vector{0, 1, 2, 3, 4, 5, 6}));
  EXPECT_EQ(pass.draws[0].pipeline.program, &pbr);

  material->shading = Shading::Lambert;
  EXPECT_EQ(getBits(),
            (std::vector{kBaseColorMapBit, kNormalsBit, kColorsBit, kDoubleSidedBit, kEnvironmentBit,
                         kDirectionalLightsBit, kSharedLightsBit, kNeutralToneMappingBit, kOneDirectionalLightBit}));
  EXPECT_EQ(getBoundSlots(), std::vector{kBaseColorSlot});
  EXPECT_EQ(pass.draws[0].pipeline.program, &classic);

  material->shading = Shading::Unlit;
  EXPECT_EQ(getBits(), (std::vector{kBaseColorMapBit, kColorsBit}));
  EXPECT_EQ(pass.draws[0].pipeline.program, &unlit);
  EXPECT_FALSE(pass.draws[0].pipeline.cullBackFaces);
}

TEST_F(Features, TangentsNeedNormals) {
  material->normalMap.texture = Texture::create(Image({2, 2}));
  data.tangents.assign(4, {1, 0, 0, 1});
  data.normals.clear();
  EXPECT_EQ(getBits(), std::vector{kNormalMapBit});
}

TEST_F(Features, MapsWithNoEffectAreLeftOut) {
  material->emissiveMap.texture = material->occlusionMap.texture = Texture::create(Image({2, 2}));
  material->occlusionStrength = 0.0f;
  EXPECT_EQ(getBits(), std::vector{kNormalsBit});
}

TEST_F(Features, OcclusionIsPackedOnlyWhenItIsReadAlike) {
  material->metallicRoughnessMap.texture = material->occlusionMap.texture = Texture::create(Image({2, 2}));
  EXPECT_EQ(getBits(), (std::vector{kMetallicRoughnessMapBit, kPackedOcclusionBit, kNormalsBit}));
  material->occlusionMap.sampler.wrapV = Wrap::Mirror;
  EXPECT_EQ(getBits(), (std::vector{kMetallicRoughnessMapBit, kOcclusionMapBit, kNormalsBit}));

  material->occlusionMap.sampler = {};
  material->occlusionMap.usesSecondTexCoords = true;
  data.secondTexCoords = data.texCoords;
  EXPECT_EQ(getBits(), (std::vector{kMetallicRoughnessMapBit, kOcclusionMapBit, kSecondTexCoordsBit, kNormalsBit}));
  EXPECT_EQ(pass.getMaterial().secondTexCoordSlots, 1 << kOcclusionSlot);
}

TEST_F(Features, AMissingSecondSetOfCoordinatesFallsBackToTheFirst) {
  material->baseColorMap = {.texture = Texture::create(Image({2, 2})), .usesSecondTexCoords = true};
  EXPECT_EQ(getBits(), (std::vector{kBaseColorMapBit, kNormalsBit}));
}

TEST_F(Features, PointsAndLinesUseWhatTheirAttributesAllow) {
  material->normalMap.texture = Texture::create(Image({2, 2}));
  material->doubleSided = true;
  data.topology = Topology::Lines;
  EXPECT_EQ(getBits(), std::vector{kNormalsBit});
  EXPECT_EQ(driver.getStatistics().lines, 3u);

  data.topology = Topology::Points;
  data.normals.clear();
  EXPECT_EQ(getBits(), std::vector{kPointsBit});
  EXPECT_EQ(pass.draws[0].pipeline.program, &unlit);
  EXPECT_EQ(driver.getStatistics().points, 6u);
}

TEST_F(Features, MaterialNumbersAreClampedOrRefused) {
  material->roughness = 3.0f;
  material->metallic = -1.0f;
  material->pointSize = 1000.0f;
  const MaterialUniforms uniforms = drawOnce().getMaterial();
  EXPECT_EQ(glm::vec3(uniforms.roughness, uniforms.metallic, uniforms.pointSize), glm::vec3(1, 0, 64));

  material->name = "paint";
  material->emissive.y = std::numeric_limits<float>::quiet_NaN();
  EXPECT_TRUE(failsWith([&] { drawOnce(); }, {"paint", "not finite"}));
}

}  // namespace
}  // namespace marsh::test
