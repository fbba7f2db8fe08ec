#include <marshlight/scene/instanced_mesh_node.h>
#include <marshlight/scene/terrain_node.h>

#include <filesystem>

#include "collision/world.h"
#include "support/allocations.h"
#include "support/expect_error.h"

namespace marsh::test {
namespace {

constexpr glm::vec3 kDown{0, -1, 0};

class Picking : public testing::Test, public World {
 protected:
  /// Compares rays from around `middle` with a test of every triangle, and returns how many hit.
  int compareRays(Dice& dice, int count, const glm::vec3& middle, float spread, bool backFaces = false) {
    std::vector<WorldTriangle> triangles;
    listTriangles(*scene.getRootNode(), triangles);
    int hits = 0;
    std::vector<Ray> rays;
    std::vector<float> distances;
    for (int number = 0; number < count; ++number) {
      const glm::vec3 origin = middle + dice.inCube(1.5f * spread);
      const Ray ray{origin, middle - origin + dice.inCube(spread)};
      const glm::dvec3 way = glm::normalize(glm::dvec3(ray.direction));
      double nearest = INFINITY;
      glm::dvec3 normal(0.0);
      for (const WorldTriangle& triangle : triangles) {
        const double facing = glm::dot(triangle.normal, way);
        const double distance = glm::dot(triangle.normal, triangle.corners[0] - glm::dvec3(origin)) / facing;
        if (!(distance >= 0.0 && distance < nearest) || (facing > 0.0 && !backFaces && !triangle.doubleSided)) continue;
        if (!holds(triangle.corners, glm::dvec3(origin) + way * distance)) continue;
        nearest = distance;
        normal = facing > 0.0 ? -triangle.normal : triangle.normal;
      }
      const std::optional<RayHit> hit = scene.pick(ray, {.backFaces = backFaces});
      EXPECT_EQ(hit.has_value(), std::isfinite(nearest)) << number;
      rays.push_back(ray);
      distances.push_back(hit ? hit->distance : -1.0f);
      if (!hit) continue;
      ++hits;
      EXPECT_NEAR(hit->distance, nearest, 1e-5 * spread) << number;
      EXPECT_TRUE(isNear(hit->normal, normal)) << number;
    }
    std::vector<float> together;
    for (const auto& hit : scene.pickMany(rays, {.backFaces = backFaces})) together.push_back(hit ? hit->distance : -1);
    EXPECT_EQ(together, distances);
    return hits;
  }
};

/// Shows one mesh twice, in two poses.
class Twins : public DrawableNode {
 public:
  Twins() {
    MeshData data = makeHills(6);
    data.morphTargets = {{.positions = std::vector(data.positions.size(), glm::vec3(0.0f))}};
    for (std::size_t vertex = 0; vertex < data.positions.size(); ++vertex) {
      data.morphTargets[0].positions[vertex].y = data.positions[vertex].z;
      data.joints.emplace_back(0, 1, 0, 0);
      data.jointWeights.emplace_back(6.0f - data.positions[vertex].x, data.positions[vertex].x, 0, 0);
    }
    mesh_ = Mesh::create(data);
  }

  void visitMeshes(const MeshVisitor& visit) const override {
    for (std::size_t twin = 0; twin < 2; ++twin) {
      const float weight = twin == 0 ? bend : -bend;
      std::array joints = {glm::mat4x3(1.0f), glm::mat4x3(1.0f)};
      joints[1][3].y = 2.0f * weight + static_cast<float>(twin);
      visit({*mesh_, nullptr, glm::mat4x3(getWorldTransform()), {joints, {&weight, 1}}, twin});
    }
  }

  float bend = 0.0f;

 private:
  void draw(DrawContext& /*context*/) override {}

  Ref<Mesh> mesh_;
};

TEST_F(Picking, DescribesTheHit) {
  const auto plane = scene.addPlane({.size = {2, 2}});
  plane->setPosition({10, 1, 0});
  const RayHit hit = scene.pick({{10.5f, 4, -0.25f}, {0, -7, 0}}).value();
  EXPECT_EQ(hit.node.get(), plane.get());
  EXPECT_EQ(hit.mesh.get(), plane->getMesh().get());
  EXPECT_EQ(hit.distance, 3.0f);
  EXPECT_TRUE(isNear(hit.point, {10.5f, 1, -0.25f}));
  EXPECT_TRUE(isNear(hit.normal, {0, 1, 0}));
  EXPECT_TRUE(isNear({hit.texCoord, 0}, {0.75f, 0.375f, 0}));
  const MeshData& data = hit.mesh->getData();
  const auto corner = [&](std::uint32_t number) { return data.positions[data.indices[3 * hit.triangle + number]]; };
  EXPECT_TRUE(isNear(glm::mat3(corner(0), corner(1), corner(2)) * hit.barycentrics, {0.5f, 0, -0.25f}));

  const Ray fromBelow{{10, 0, 0}, {0, 1, 0}};
  EXPECT_FALSE(scene.pick(fromBelow));
  EXPECT_TRUE(scene.pick(fromBelow, {.backFaces = true}).value().backFace);
  plane->setScale({1, 0, 1});
  EXPECT_EQ(scene.pick({{10, 4, 0}, kDown}).value().distance, 3.0f);
}

TEST_F(Picking, KeepsToItsOptions) {
  const auto low = addBox({-1, 0, -1}, {1, 1, 1});
  const auto high = addBox({-1, 2, -1}, {1, 3, 1});
  const auto group = scene.add(Node::create());
  group->addChild(low);
  const Ray ray{{0, 5, 0}, kDown};
  EXPECT_FALSE(scene.pick(ray, {.maxDistance = 1.99f}));
  EXPECT_TRUE(scene.pick(ray, {.maxDistance = 2.0f}));
  EXPECT_EQ(scene.pick(ray, {.subtree = group.get()}).value().distance, 4.0f);
  EXPECT_EQ(scene.pick(ray, {.filter = [&](const Node& node) { return &node != high.get(); }}).value().distance, 4.0f);
  high->getMaterial()->depthMode = DepthMode::Sky;
  const auto hits = scene.pickMany(std::array{ray, Ray{{5, 5, 0}, kDown}});
  EXPECT_EQ(hits.at(0).value().distance, 4.0f);
  EXPECT_FALSE(hits.at(1));
  group->setVisible(false);
  EXPECT_FALSE(scene.pick(ray));
}

TEST_F(Picking, AtAPixelFindsAnOverlayThroughWhatIsNearer) {
  scene.addCamera();
  const auto wall = scene.addCube({.size = glm::vec3(3.0f)});
  const auto handle = scene.addCube({}, Material::create({.depthMode = DepthMode::Overlay}));
  const glm::vec2 middle = scene.worldToScreen({0, 0, 0}).value();
  EXPECT_EQ(scene.pickAt(middle).value().node, handle);
  EXPECT_EQ(scene.pick(scene.screenToRay(middle)).value().node, wall);
}

TEST_F(Picking, RefusesBadInput) {
  const auto cube = scene.addCube();
  const Ray ray{{0, 5, 0}, kDown};
  const auto pick = [&](const Ray& along, const PickOptions& options) {
    return [this, along, options] { static_cast<void>(scene.pick(along, options)); };
  };
  EXPECT_TRUE(failsWith(pick({{0, 0, 0}, {0, 0, 0}}, {}), {"SceneManager::pick", "direction"}));
  EXPECT_TRUE(failsWith(pick({{NAN, 0, 0}, kDown}, {}), {"finite"}));
  EXPECT_TRUE(failsWith(pick(ray, {.maxDistance = -1}), {"maxDistance"}));
  EXPECT_TRUE(failsWith(pick(ray, {.filter = [&](const Node&) { return scene.pick(ray).has_value(); }}), {"query"}));
  EXPECT_TRUE(scene.pick(ray));
  const NodeFilter removes = [&](const Node&) {
    cube->removeFromParent();
    return true;
  };
  EXPECT_TRUE(failsWith(pick(ray, {.filter = removes}), {"change"}));
  EXPECT_FALSE(scene.pick(ray));
  EXPECT_TRUE(failsWith([] { static_cast<void>(CameraNode::create()->screenToRay({0, 0}, {})); }, {"empty"}));
}

TEST_F(Picking, AgreesWithBruteForceWhileTheSceneChanges) {
  for (const float offset : {0.0f, 2e5f}) {
    scene.clear();
    Dice dice(7);
    MeshData soup;
    for (int corner = 0; corner < 24; ++corner) soup.positions.push_back(dice.inCube(0.6f));
    const std::array meshes = {createCubeMesh(), createPlaneMesh(), Mesh::create(soup)};
    const std::array materials = {Material::create(), Material::create({.doubleSided = true})};
    std::vector<Ref<MeshNode>> nodes;
    const auto place = [&](Node& node) {
      node.setPosition(dice.inCube(5) + offset);
      node.setRotation(dice.turn());
      node.setScale(dice.inCube(2));
    };
    const auto add = [&](std::size_t look) {
      place(*nodes.emplace_back(scene.addMeshNode(meshes[look % 3], materials[look % 2])));
    };
    for (std::size_t node = 0; node < 300; ++node) add(node < 258 ? 1 : node);
    for (int round = 0; round < 12; ++round) {
      // Enough searches to put every node into the tree.
      for (int search = 0; search < 300 * (round % 2); ++search) static_cast<void>(scene.pick({{}, kDown}));
      place(*nodes[dice.below(nodes.size())]);
      nodes[dice.below(nodes.size())]->setVisible(false);
      nodes[dice.below(nodes.size())]->setMaterial(Material::create());
      for (int removed = 0; removed < 3; ++removed) nodes[dice.below(nodes.size())]->removeFromParent();
      add(dice.below(6));
      EXPECT_GT(compareRays(dice, 25, glm::vec3(offset), 5, round % 3 == 0), 5);
    }
  }
}

TEST_F(Picking, FollowsAMeshThatIsUpdated) {
  Dice dice(2);
  const auto mesh = Mesh::create(makeHills(12));
  scene.addMeshNode(mesh);
  for (int round = 0; round < 8; ++round) {
    EXPECT_GT(compareRays(dice, 40, {6, 0, 6}, 4, true), 8);
    MeshData data = makeHills(12 + round / 3, static_cast<float>(round));
    // This wears the tree out.
    for (std::size_t vertex = 0; round == 4 && vertex < 60; ++vertex) data.positions[vertex] += dice.inCube(6);
    mesh->update(data);
  }
  mesh->update({});
  EXPECT_EQ(compareRays(dice, 20, {6, 0, 6}, 4), 0);
}

TEST_F(Picking, FollowsPoses) {
  Dice dice(3);
  const auto twins = scene.add(makeRef<Twins>());
  EXPECT_EQ(scene.pick({{5.5f, 9, 3}, kDown}).value().instance, 1u);
  twins->setScale({-1, 0.5f, 1});
  for (int round = 0; round < 6; ++round) {
    twins->bend = dice.between(-1, 1);
    EXPECT_GT(compareRays(dice, 60, {-3, 0, 3}, 2, true), 15);
  }
}

TEST_F(Picking, NoRaySlipsThroughAnEdgeOrASeam) {
  Dice dice(4);
  for (const float offset : {0.0f, 1e5f}) {
    MeshData hills = makeHills(16);
    for (glm::vec3& position : hills.positions) position += offset;
    scene.addMeshNode(Mesh::create(hills));
    for (int ray = 0; ray < 1500; ++ray) {
      const std::size_t vertex = (1 + dice.below(14)) * 17 + 1 + dice.below(14);
      const glm::vec3 other = hills.positions[vertex + std::array{0, 1, 16, 17}[dice.below(4)]];
      const glm::vec3 target = hills.positions[vertex] + (other - hills.positions[vertex]) * dice.between(0, 1);
      const glm::vec3 origin = target + glm::vec3(0, ray % 3 ? 4 : 1e6, 0) + dice.inCube(ray % 2 ? 1 : 0);
      ASSERT_TRUE(scene.pick({origin, target - origin})) << ray;
    }
    scene.clear();
  }
  for (const float x : {-0.5f, 0.5f}) scene.addPlane()->setPosition({x, -1, 0});
  EXPECT_TRUE(scene.pick({{0, 0, 0}, kDown}));
  for (int ray = 0; ray < 500; ++ray) {
    const glm::vec3 origin = dice.inCube(0.9f);
    ASSERT_TRUE(scene.pick({origin, glm::vec3(0, -1, 0.1f) - origin}));
  }
}

TEST_F(Picking, BuildsTreesOfAwkwardMeshes) {
  MeshData mesh;
  for (int triangle = 0; triangle < 1000; ++triangle) {
    // Half are the same triangle, and the rest grow without bound.
    const float size = triangle % 2 ? 1.0f : std::pow(1.09f, static_cast<float>(triangle));
    const float y = 1.0f - size;
    mesh.positions.insert(mesh.positions.end(), {{0, y, 0}, {0, y, size}, {size, y, 0}});
  }
  scene.addMeshNode(Mesh::create(mesh));
  const RayHit hit = scene.pick({{0.25f, 1, 0.25f}, kDown}).value();
  EXPECT_EQ(hit.distance, 1.0f);
  EXPECT_EQ(hit.triangle, 0u);
}

TEST_F(Picking, KeepsNothingOfADeadMesh) {
  scene.addCube();
  ASSERT_TRUE(scene.pick({{0, 5, 0}, kDown}));
  const std::size_t before = getHeapBytes();
  scene.addMeshNode(Mesh::create(makeHills(80)));
  scene.pick({{40, 5, 40}, kDown}).value().node->removeFromParent();
  scene.advance(0.0);
  EXPECT_LT(getHeapBytes(), before + 10'000);
}

TEST_F(Picking, ASteadyFrameAllocatesNothing) {
  scene.addMeshNode(Mesh::create(makeHills(12)));
  const auto twins = scene.add(makeRef<Twins>());
  const auto walker = scene.addSphere({.segments = 6, .rings = 4});
  walker->setPosition({3, 3, 3});
  int reports = 0;
  scene.addCollisionResponse(walker)->setCallback([&](const Contact&) { ++reports; });
  const auto runFrames = [&] {
    for (int frame = 0; frame < 200; ++frame) {
      twins->bend = 0.01f * static_cast<float>(frame % 2);
      walker->setPosition(walker->getPosition() + glm::vec3(frame % 2 ? 0.02f : -0.02f, 0, 0));
      scene.advance(1.0 / 60.0);
      ASSERT_TRUE(scene.pick({{3, 9, 3}, kDown}));
    }
  };
  runFrames();
  const std::size_t before = getAllocationCount();
  runFrames();
  EXPECT_EQ(getAllocationCount(), before);
  EXPECT_GT(reports, 0);
}

TEST_F(Picking, HitsTerrainAndInstances) {
  Dice dice(8);
  HeightMap map{{130, 3}};
  while (map.heights.size() < 390) map.heights.push_back(dice.between(-1, 1));
  const auto terrain = scene.add(TerrainNode::create(map, {.spacing = {0.1f, 5}}));
  EXPECT_NEAR(scene.pick({{1, 9, 2}, kDown}).value().point.y, terrain->getHeight(1, 2).value(), 1e-5f);
  const auto cubes = scene.add(InstancedMeshNode::create(createCubeMesh()));
  for (int cube = 0; cube < 60; ++cube) cubes->addInstance(makeTransform(dice.inCube(5), dice.turn(), dice.inCube(2)));
  const std::size_t highest = cubes->addInstance(makeTransform({0, 20, 0}));
  cubes->setScale({-1, 1, 0.5f});
  EXPECT_EQ(scene.pick({{0, 30, 0}, kDown}).value().instance, highest);
  scene.add(makeRef<Twins>())->bend = 0.5f;
  EXPECT_GT(compareRays(dice, 100, {0, 0, 0}, 5), 20);
}

TEST_F(Picking, FollowsAnAnimatedModel) {
  const std::string path = MARSHLIGHT_SAMPLES "/models/Fox.glb";
  if (!std::filesystem::exists(path)) GTEST_SKIP() << path << " is absent";
  Dice dice(9);
  const auto fox = scene.addModel(path);
  fox->playAnimation("Run");
  for (int frame = 0; frame < 3; ++frame) {
    scene.advance(0.2);
    EXPECT_GT(compareRays(dice, 60, {0, 40, 0}, 25), 10);
  }
}

}  // namespace
}  // namespace marsh::test
