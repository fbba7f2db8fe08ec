#include <map>
#include <numbers>
#include <tuple>

#include "scene_fixture.h"
#include "support/expect_error.h"

namespace marsh::test {
namespace {

constexpr float kPi = std::numbers::pi_v<float>;

template <class Visit>
void forEachTriangle(const MeshData& mesh, const Visit& visit) {
  for (std::size_t at = 0; at < mesh.indices.size(); at += 3)
    visit(mesh.indices[at], mesh.indices[at + 1], mesh.indices[at + 2]);
}

TEST(Primitives, AreClosedAndHaveTheVolumeOfTheirShape) {
  const std::pair<Ref<Mesh>, float> solids[] = {{createCubeMesh({{1, 2, 3}}), 6.0f},
                                                {createSphereMesh({.radius = 2}), kPi * 32 / 3},
                                                {createCylinderMesh({.radius = 2, .height = 3}), kPi * 12},
                                                {createConeMesh({.radius = 2, .height = 3, .segments = 45}), kPi * 4},
                                                {createTorusMesh({.radius = 3, .tubeRadius = 1}), kPi * kPi * 6}};
  for (const auto& [mesh, expectedVolume] : solids) {
    const std::vector<glm::vec3>& positions = mesh->getData().positions;
    float volume = 0.0f;
    std::map<std::array<float, 6>, int> unmatchedEdges;
    forEachTriangle(mesh->getData(), [&](std::uint32_t a, std::uint32_t b, std::uint32_t c) {
      volume += glm::dot(positions[a], glm::cross(positions[b], positions[c])) / 6;
      for (const auto& [from, to] : {std::pair(a, b), std::pair(b, c), std::pair(c, a)}) {
        const glm::vec3 p = positions[from];
        const glm::vec3 q = positions[to];
        ++unmatchedEdges[{p.x, p.y, p.z, q.x, q.y, q.z}];
        --unmatchedEdges[{q.x, q.y, q.z, p.x, p.y, p.z}];
      }
    });
    EXPECT_NEAR(volume, expectedVolume, expectedVolume * 0.02f);
    for (const auto& [edge, count] : unmatchedEdges) ASSERT_EQ(count, 0) << expectedVolume;
  }
}

TEST(Primitives, HaveUnitNormalsOnTheirFrontAndNoMirroredTexture) {
  for (const Ref<Mesh>& mesh : {createCubeMesh(), createSphereMesh(), createPlaneMesh(), createCylinderMesh(),
                                createConeMesh({.height = 3}), createTorusMesh()}) {
    const MeshData& data = mesh->getData();
    forEachTriangle(data, [&](std::uint32_t a, std::uint32_t b, std::uint32_t c) {
      const glm::vec3 face =
          glm::normalize(glm::cross(data.positions[b] - data.positions[a], data.positions[c] - data.positions[a]));
      for (const std::uint32_t corner : {a, b, c}) {
        ASSERT_NEAR(glm::length(data.normals[corner]), 1.0f, 1e-5f);
        ASSERT_GT(glm::dot(face, data.normals[corner]), 0.98f);
      }
      // V runs down, so a triangle that is counter-clockwise in the picture has a negative area here.
      const glm::vec2 ab = data.texCoords[b] - data.texCoords[a];
      const glm::vec2 ac = data.texCoords[c] - data.texCoords[a];
      ASSERT_LT(ab.x * ac.y - ab.y * ac.x, 0.0f);
    });
  }
}

TEST(Primitives, ShowTheirTextureUprightFromTheFront) {
  for (const Ref<Mesh>& mesh :
       {createCubeMesh(), createSphereMesh(), createCylinderMesh(), createConeMesh(), createTorusMesh()}) {
    const MeshData& data = mesh->getData();
    int checked = 0;
    for (std::size_t vertex = 0; vertex < data.positions.size(); ++vertex) {
      const glm::vec3 position = data.positions[vertex];
      if (data.normals[vertex].z < 0.5f || position.z <= 0.0f) continue;
      EXPECT_EQ(glm::sign(data.texCoords[vertex] - 0.5f), glm::sign(glm::vec2(position.x, -position.y)));
      ++checked;
    }
    EXPECT_GE(checked, 4);
  }
  const Ref<Mesh> plane = createPlaneMesh({.size = {2, 4}, .repeat = {3, 5}});
  EXPECT_EQ(plane->getData().positions[2], glm::vec3(1, 0, 2));
  EXPECT_EQ(plane->getData().texCoords[2], glm::vec2(3, 5));
}

TEST(Primitives, RefuseBadShapes) {
  EXPECT_TRUE(failsWith([] { createCubeMesh({{1, 0, 1}}); }, {"createCubeMesh", "size"}));
  EXPECT_TRUE(failsWith([] { createSphereMesh({.rings = 1}); }, {"createSphereMesh", "rings"}));
  EXPECT_TRUE(failsWith([] { createConeMesh({.radius = -1}); }, {"createConeMesh", "radius"}));
  EXPECT_TRUE(failsWith([] { createTorusMesh({.segments = 1 << 30}); }, {"createTorusMesh", "4096"}));
}

}  // namespace
}  // namespace marsh::test
