#include <marshlight/scene/first_person_camera.h>
#include <marshlight/scene/terrain_node.h>

#include <map>
#include <numbers>
#include <set>

#include "nodes/nodes_fixture.h"
#include "scene/nodes/patch_meshes.h"

namespace marsh::test {
namespace {

using Terrain = NodesTest;

HeightMap makeMap(Size size, const std::function<float(int x, int z)>& heightAt) {
  HeightMap map{size};
  for (int z = 0; z < size.height; ++z) {
    for (int x = 0; x < size.width; ++x) map.heights.push_back(heightAt(x, z));
  }
  return map;
}

float getHill(int x, int z) {
  return 4.0f * std::sin(static_cast<float>(x) * 0.05f) * std::cos(static_cast<float>(z) * 0.04f);
}

/// Keeps the patches that a terrain would draw.
class PatchProbe : public DrawableNode {
 public:
  PatchProbe(HeightMap map, float pixels) : field(std::move(map), {}), maxError(pixels) {}

  HeightField field;
  PatchTree tree{field};
  float maxError;
  std::vector<ChosenPatch> patches;

 protected:
  void draw(DrawContext& context) override {
    const std::span chosen = tree.choose(context, glm::mat4x3(1.0f), maxError, false);
    patches.assign(chosen.begin(), chosen.end());
  }
};

/// Passes if the triangles all face up, and the edges that only one of them has add up to the terrain's outline.
testing::AssertionResult isWatertight(const PatchProbe& probe) {
  std::set<std::array<float, 4>> openEdges;
  for (const ChosenPatch& patch : probe.patches) {
    const MeshData data = triangulate(probe.field, patch.grid, patch.coarseSides);
    for (std::size_t first = 0; first < data.indices.size(); first += 3) {
      const auto at = [&](std::size_t corner) { return data.positions[data.indices[first + corner % 3]]; };
      if (glm::cross(at(1) - at(0), at(2) - at(0)).y <= 0.0f) return testing::AssertionFailure() << "a fold";
      for (std::size_t corner = 0; corner < 3; ++corner) {
        const glm::vec3 from = at(corner);
        const glm::vec3 to = at(corner + 1);
        if (openEdges.erase({to.x, to.z, from.x, from.z}) == 0) openEdges.insert({from.x, from.z, to.x, to.z});
      }
    }
  }
  float length = 0.0f;
  for (const auto& edge : openEdges) length += std::hypot(edge[2] - edge[0], edge[3] - edge[1]);
  const glm::ivec2 cells = probe.field.getLastSample();
  if (length == static_cast<float>(2 * (cells.x + cells.y))) return testing::AssertionSuccess();
  return testing::AssertionFailure() << "open edges of length " << length;
}

TEST_F(Terrain, HasNoCracksAtAnySize) {
  Dice dice(1);
  std::set<unsigned> masks;
  for (const Size size : {Size{2, 2}, {34, 3}, {257, 257}, {258, 195}, {300, 130}, {66, 420}}) {
    for (int round = 0; round < 3; ++round) {
      // Flat but for a few spikes, so that the finest patches lie beside the coarsest.
      HeightMap map = makeMap(size, [](int, int) { return 0.0f; });
      for (int spike = 0; spike < 3; ++spike) map.heights[static_cast<int>(dice.between(0, size.getArea() - 1))] = 9;
      scene.clear();
      const auto probe = scene.add(makeRef<PatchProbe>(map, 2.0f));
      scene.addCamera({0, 50, 0}, {0, 0, 0}, {.orthographic = true, .height = 500});
      drawFrame();
      EXPECT_TRUE(isWatertight(*probe)) << size.width << "x" << size.height;
      for (const ChosenPatch& patch : probe->patches) masks.insert(patch.coarseSides);
    }
  }
  // None, each side alone, and each corner.
  EXPECT_EQ(masks.size(), 9);
}

TEST_F(Terrain, KeepsWithinItsError) {
  const auto probe = scene.add(makeRef<PatchProbe>(makeMap({257, 257}, getHill), 0.1f));
  scene.addCamera({0, 50, 0}, {0, 0, 0}, {.orthographic = true, .height = 400});
  drawFrame();
  const auto heightAt = [&](glm::ivec2 sample) { return probe->field.getHeight(sample); };
  float worst = 0.0f;
  for (const ChosenPatch& patch : probe->patches) {
    for (glm::ivec2 at = patch.grid.first; at.y < patch.grid.last.y; ++at.y) {
      for (at.x = patch.grid.first.x; at.x < patch.grid.last.x; ++at.x) {
        const glm::ivec2 cell = at - at % patch.grid.stride;
        const float drawn = HeightField::interpolate(cell, cell + patch.grid.stride, at, heightAt);
        worst = std::max(worst, std::abs(drawn - heightAt(at)));
      }
    }
  }
  // A unit is a pixel in this view.
  EXPECT_LE(worst, 0.1f);
  EXPECT_GT(worst, 0.01f);
}

TEST_F(Terrain, DrawsLessFromAfarAndOnlyWhatIsInView) {
  const auto terrain = scene.add(TerrainNode::create(makeMap({513, 513}, getHill)));
  const auto camera = scene.addCamera({0, 900, 0}, {0, 0, 0});
  const std::uint64_t fromAfar = drawFrame().triangles;
  terrain->setMaxPixelError(0.0f);
  EXPECT_EQ(drawFrame().triangles, 2 * 512 * 512);
  EXPECT_LT(fromAfar, 2 * 512 * 512 / 50);
  camera->setPosition({0, 20, 0});
  EXPECT_EQ(drawFrame().triangles, 4 * 2 * 32 * 32);
  EXPECT_EQ(countSteadyAllocations([&] { drawFrame(); }), 0);
}

TEST(TerrainPatches, AreFreedSomeTimeAfterTheyWereSeen) {
  const HeightField field(makeMap({2, 2}, getHill), {});
  PatchMeshes meshes;
  const auto get = [&](std::uint32_t number) { return &meshes.get(field, {number, {{0, 0}, {1, 1}}, 0, false}); };
  const Ref<const Mesh> alwaysSeen = get(0);
  const Ref<const Mesh> seenOnce = get(1);
  for (std::uint32_t view = 2; view < 1000; ++view) {
    meshes.startView();
    ASSERT_EQ(get(0), alwaysSeen.get());
    get(view);
  }
  EXPECT_EQ(seenOnce->getReferenceCount(), 1);
}

TEST_F(Terrain, AnswersInWorldSpace) {
  const auto terrain = TerrainNode::create(makeMap({5, 3}, [](int x, int) { return x; }), {{2, 3}, 0.5f, 2});
  EXPECT_TRUE(isClose(terrain->getLocalBounds().min, {-4, 0, -3}));
  EXPECT_TRUE(isClose(terrain->getLocalBounds().max, {4, 2, 3}));
  EXPECT_EQ(terrain->getHeight(4, 3), 2.0f);
  EXPECT_EQ(terrain->getHeight(4.1f, 0), std::nullopt);
  EXPECT_EQ(terrain->getNormal(NAN, 0), std::nullopt);

  // Its own +X, the way up the slope, now points along -Z.
  terrain->setRotation(glm::angleAxis(std::numbers::pi_v<float> / 2, glm::vec3(0, 1, 0)));
  terrain->setPosition({100, 10, 0});
  terrain->setScale({1, 4, -1});
  EXPECT_NEAR(terrain->getHeight(101, -1.5f).value(), 15.5f, 1e-5f);
  EXPECT_TRUE(isClose(terrain->getNormal(101, -1.5f).value(), glm::normalize(glm::vec3(0, 1, 1))));
  terrain->setRotation(glm::angleAxis(0.1f, glm::vec3(1, 0, 0)));
  EXPECT_TRUE(failsWith([&] { (void)terrain->getHeight(100, 0); }, {"getHeight", "tilted"}));
}

TEST_F(Terrain, OffersTheSurfaceThatItsHeightsDescribe) {
  Dice dice(2);
  const auto terrain = TerrainNode::create(makeMap({140, 70}, [&](int, int) { return dice.between(0, 3); }));
  std::map<std::size_t, const Mesh*> tiles;
  std::size_t triangles = 0;
  terrain->visitMeshes([&](const MeshPlacement& tile) {
    ASSERT_TRUE(tiles.emplace(tile.instance, &tile.mesh).second);
    const MeshData& data = tile.mesh.getData();
    for (std::size_t first = 0; first < data.indices.size(); first += 3, ++triangles) {
      const auto at = [&](std::size_t corner) { return data.positions[data.indices[first + corner]]; };
      const glm::vec3 point = at(0) * 0.2f + at(1) * 0.3f + at(2) * 0.5f;
      ASSERT_NEAR(terrain->getHeight(point.x, point.z).value(), point.y, 1e-4f);
    }
  });
  EXPECT_EQ(triangles, 2 * 139 * 69);
  terrain->visitMeshes([&](const MeshPlacement& tile) { EXPECT_EQ(&tile.mesh, tiles.at(tile.instance)); });
}

TEST_F(Terrain, IsPickedAndWalkedOn) {
  const auto terrain = scene.add(TerrainNode::create(makeMap({201, 201}, getHill)));
  const RayHit hit = scene.pick({{50.5f, 99, -20}, {0, -1, 0}}).value();
  EXPECT_NEAR(hit.point.y, terrain->getHeight(50.5f, -20).value(), 1e-4f);
  EXPECT_TRUE(isClose({hit.texCoord, 0}, {0.7525f, 0.4f, 0}));

  const auto camera = scene.add(FirstPersonCamera::create({.speed = 10}));
  camera->setPosition({3, 6, 40});
  const auto body = scene.addCollisionResponse(camera, {.offset = {0, -0.7f, 0}});
  camera->handleEvent({.type = EventType::KeyDown, .scancode = Scancode::W});
  for (int frame = 0; frame < 180; ++frame) scene.advance(1.0 / 30);
  const glm::vec3 end = camera->getPosition();
  EXPECT_TRUE(body->isOnGround());
  EXPECT_NEAR(end.z, -20, 1.5f);
  EXPECT_NEAR(end.y, terrain->getHeight(end.x, end.z).value() + 1.6f, 0.05f);
}

TEST_F(Terrain, MakesOnlyTheTilesThatAQueryReaches) {
  const auto terrain = scene.add(TerrainNode::create(makeMap({1025, 1025}, getHill)));
  const std::size_t before = getHeapBytes();
  // These would go on through hills all the way across.
  std::vector<Ray> rays;
  rays.reserve(40);
  for (int ray = 0; ray < 40; ++ray) rays.push_back({{500, 4.1f, 450 + ray}, {-1, -0.005f, -0.9f}});
  const std::vector<std::optional<RayHit>> hits = scene.pickMany(rays);
  for (std::size_t ray = 0; ray < rays.size(); ++ray) {
    const glm::vec3 point = hits[ray].value().point;
    EXPECT_NEAR(point.y, terrain->getHeight(point.x, point.z).value(), 1e-3f);
    EXPECT_EQ(scene.pick(rays[ray]).value().point, point);
  }
  EXPECT_TRUE(scene.moveEllipsoid({.center = {-300, 9, 0}, .fall = {0, -20, 0}}).ground);
  // All of them take 46 MB.
  EXPECT_LT(getHeapBytes() - before, 10'000'000);
}

TEST_F(Terrain, IsFramedByItsOutermostTilesAlone) {
  for (const float heightScale : {1.0f, 0.0f}) {
    scene.clear();
    const auto terrain = scene.add(TerrainNode::create(makeMap({1025, 1000}, getHill), {.heightScale = heightScale}));
    terrain->setPosition({0.1f, 0.7f, 0.3f});
    terrain->setRotation(glm::angleAxis(0.6f, glm::normalize(glm::vec3(0.3f * heightScale, 1, 0))));
    const std::size_t before = getHeapBytes();
    const Box bounds = scene.computeTightBounds();
    scene.addOrbitCamera();
    const std::size_t framed = getHeapBytes();

    Box exact;
    terrain->visitMeshes([&](const MeshPlacement& tile) {
      for (const glm::vec3& point : tile.mesh.getData().positions) exact.add(tile.transform * glm::vec4(point, 1));
    });
    EXPECT_LT(glm::distance(bounds.min, exact.min) + glm::distance(bounds.max, exact.max), 1e-3f);
    EXPECT_LT(framed - before, (getHeapBytes() - before) / 4);
  }
}

TEST_F(Terrain, VisitsWantedTilesInTheOrderOfTheirRanks) {
  const auto terrain = TerrainNode::create(makeMap({300, 200}, getHill));
  terrain->setPosition({149.5f, 0, 99.5f});
  const auto rank = [](const Box& box) { return box.min.z < 1 ? std::optional<double>(-box.max.x) : std::nullopt; };
  std::vector<std::size_t> tiles;
  terrain->visitWantedMeshes(rank, [&](const MeshPlacement& tile) { tiles.push_back(tile.instance); });
  EXPECT_EQ(tiles, (std::vector<std::size_t>{4, 3, 2, 1, 0}));
}

TEST_F(Terrain, ReadsAndSmoothsAnImage) {
  Image image({3, 3}, kBlack);
  image.setPixel(1, 1, kWhite);
  image.setPixel(2, 0, {51, 51, 51});
  EXPECT_EQ(TerrainNode::create(HeightMap::fromImage(image), {.heightScale = 10})->getHeight(1, -1), 2.0f);
  EXPECT_NEAR(TerrainNode::create(HeightMap::fromImage(image), {.smoothing = 1})->getHeight(0, 0).value(),
              1.0 / 4 + 0.2 / 16, 1e-6);
}

TEST_F(Terrain, RefusesBadMaps) {
  const auto createFrom = [](const HeightMap& map, const TerrainOptions& options = {}) {
    return [=] { TerrainNode::create(map, options); };
  };
  EXPECT_TRUE(failsWith(createFrom({}), {"TerrainNode", "0x0"}));
  EXPECT_TRUE(failsWith(createFrom({{2, 99999}}), {"16385"}));
  EXPECT_TRUE(failsWith(createFrom({{2, 2}, {1, 2, 3}}), {"3 heights", "2x2"}));
  EXPECT_TRUE(failsWith(createFrom({{2, 2}, {0, 0, NAN, 0}}), {"column 0 of row 1"}));
  EXPECT_TRUE(failsWith(createFrom({{2, 2}, {0, 0, 0, 0}}, {.spacing = {1, 0}}), {"spacing"}));
}

}  // namespace
}  // namespace marsh::test
