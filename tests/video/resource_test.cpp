#include <limits>
#include <thread>

#include "support/expect_error.h"
#include "video/recorder.h"

namespace marsh::test {
namespace {

using Resources = DriverTest;

TEST(Meshes, ThatAreDamagedAreRefused) {
  const auto isRefused = [](const auto& damage, std::initializer_list<std::string_view> words) {
    MeshData data = squareData();
    damage(data);
    return failsWith([&] { Mesh::create(data); }, words);
  };
  EXPECT_TRUE(isRefused([](MeshData& data) { data.indices[2] = 4; }, {"index 4", "4 vertices"}));
  EXPECT_TRUE(isRefused([](MeshData& data) { data.normals.pop_back(); }, {"3 normals", "4 positions"}));
  EXPECT_TRUE(isRefused([](MeshData& data) { data.colors.resize(5); }, {"5 colors"}));
  EXPECT_TRUE(isRefused([](MeshData& data) { data.indices.pop_back(); }, {"incomplete", "5 indices"}));
  EXPECT_TRUE(isRefused([](MeshData& data) { data.indices.clear(); }, {"incomplete", "4 vertices"}));
  EXPECT_TRUE(isRefused([](MeshData& data) { data.positions[1].y = std::numeric_limits<float>::infinity(); },
                        {"position 1", "finite"}));
}

TEST(Textures, NeedAUsableSize) {
  EXPECT_TRUE(failsWith([] { Texture::create(Image({0, 3})); }, {"empty"}));
  EXPECT_TRUE(failsWith([] { Texture::createRenderTarget({4, 0}); }, {"4x0"}));
  EXPECT_TRUE(failsWith([] { Texture::createRenderTarget({4, 16385}); }, {"16384"}));
}

TEST_F(Resources, AnEmptyMeshDrawsNothing) {
  mesh = Mesh::create({});
  EXPECT_TRUE(mesh->getBounds().isEmpty());
  EXPECT_TRUE(drawOnce().draws.empty());
}

TEST_F(Resources, VerticesHoldOnlyTheAttributesPresent) {
  mesh = Mesh::create({.topology = Topology::Lines,
                       .positions = {{1, 2, 3}, {11, 12, 13}},
                       .texCoords = {{4, 5}, {14, 15}},
                       .colors = {{6, 7, 8, 9}, {16, 17, 18, 19}}});
  drawOnce();
  EXPECT_EQ(recording.vertices, (std::vector<float>{1, 2, 3, 4, 5, 6, 7, 8, 9, 11, 12, 13, 14, 15, 16, 17, 18, 19}));
  EXPECT_EQ(recording.indices, (std::vector{0u, 1u}));
  EXPECT_EQ(recording.layout.stride, 9u);
  EXPECT_EQ(recording.layout.attributes[shaders::kNormalLocation].components, 0);
  EXPECT_EQ(recording.layout.attributes[shaders::kTexCoordLocation].offset, 3);
  EXPECT_EQ(recording.layout.attributes[shaders::kColorLocation].offset, 5);
  EXPECT_EQ(mesh->getBounds().max, glm::vec3(11, 12, 13));
}

TEST_F(Resources, AreUploadedOnceForEachWayOfReadingThem) {
  material->shading = Shading::Pbr;
  drawOnce();
  recording.textures.clear();
  material->emissive = glm::vec3(1.0f);
  material->baseColorMap.texture = Texture::create(Image({8, 3}));
  material->emissiveMap = material->normalMap = material->occlusionMap = material->baseColorMap;
  drawOnce();
  drawOnce();
  EXPECT_EQ(recording.geometryUploads, 1);
  EXPECT_EQ(recording.textures, (decltype(recording.textures){{TextureFormat::Srgb8, 4}, {TextureFormat::Unorm8, 4}}));
}

TEST_F(Resources, GainMipmapsWhenASamplerFirstWantsThem) {
  material->baseColorMap.texture = Texture::create(Image({4, 4}));
  frame([&] {
    for (const MipFilter filter : {MipFilter::None, MipFilter::Linear, MipFilter::None}) {
      material->baseColorMap.sampler.mipFilter = filter;
      driver.drawMesh(*mesh, *material);
    }
  });
  EXPECT_EQ(recording.textures, (decltype(recording.textures){{TextureFormat::Srgb8, 1}, {TextureFormat::Srgb8, 3}}));
  EXPECT_EQ(recording.liveObjects, 2);
}

TEST_F(Resources, MayDieRightAfterTheirDrawAndAreFreedWithTheFrame) {
  const auto pass = frame([&] {
    for (int draw = 0; draw < 3; ++draw) {
      driver.setRenderTarget(draw == 0 ? Texture::createRenderTarget({2, 2}) : nullptr);
      const auto temporary = Material::create({.shading = Shading::Unlit});
      temporary->baseColorMap.texture = Texture::create(Image({2, 2}));
      driver.drawMesh(*Mesh::create(squareData()), *temporary);
    }
    EXPECT_EQ(recording.liveObjects, 7);
  });
  EXPECT_EQ(pass.draws.size(), 2u);
  EXPECT_EQ(recording.liveObjects, 0);
}

TEST_F(Resources, OutliveDriversAndAreUploadedToEachNewOne) {
  drawOnce();
  for (int cycle = 0; cycle < 20; ++cycle) {
    RecordedDriver other;
    other.mesh = mesh;
    other.drawOnce();
    ASSERT_EQ(other.recording.geometryUploads, 1);
  }
  drawOnce();
  EXPECT_EQ(recording.geometryUploads, 1);
  mesh = nullptr;
  frame([] {});
  EXPECT_EQ(recording.liveObjects, 0);
}

TEST_F(Resources, AreSharedByDriversOnSeveralThreads) {
  std::vector<Ref<Mesh>> meshes(500);
  for (Ref<Mesh>& shared : meshes) shared = Mesh::create(squareData());
  std::array<RecordedDriver, 3> users;
  std::vector<std::thread> threads;
  threads.reserve(users.size());
  for (RecordedDriver& user : users) {
    threads.emplace_back([&user, own = meshes]() mutable {
      for (; !own.empty(); own.pop_back()) {
        user.mesh = own.back();
        user.drawOnce();
        user.drawOnce();
      }
      user.mesh = nullptr;
    });
  }
  meshes.clear();
  for (std::thread& thread : threads) thread.join();
  for (RecordedDriver& user : users) {
    user.frame([] {});
    EXPECT_EQ(user.recording.geometryUploads, 500);
    EXPECT_EQ(user.recording.liveObjects, 0);
  }
}

}  // namespace
}  // namespace marsh::test
