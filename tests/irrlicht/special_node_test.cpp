#include <gtest/gtest.h>
#include <marshlight/assets/model_data.h>
#include <marshlight/factory/create_device.h>
#include <marshlight/scene/billboard_node.h>
#include <marshlight/scene/model_node.h>
#include <marshlight/scene/particle_system_node.h>
#include <marshlight/scene/scene_manager.h>
#include <marshlight/scene/terrain_node.h>
#include <marshlight/scene/water_node.h>

#include "scene/model/special_nodes.h"
#include "support/expect_error.h"

namespace marsh::test {
namespace {

Ref<ModelNode> createHolder(SpecialNode special) {
  return ModelNode::create({.meshes = {{.positions = {{0, 0, 0}, {1, 0, 0}, {0, 1, 0}}}},
                            .materials = {{.name = "paint"}},
                            .nodes = {{.name = "it", .special = std::make_shared<SpecialNode>(std::move(special))}}});
}

class SpecialNodeTest : public testing::Test {
 public:
  /// The same node in a clone of a model that was made from its description.
  template <class Kind>
  Ref<Kind> copyThroughData(const Ref<Kind>& node) {
    return dynamic_cast<Kind*>(
        createHolder(describeSpecialNode(*node, links).value())->clone()->findByName("it").get());
  }

  std::vector<std::string> warnings;
  SpecialNodeLinks links{[](const Material&) { return 0u; }, [](const Mesh&) { return 0u; },
                         [this](std::string warning) { warnings.push_back(std::move(warning)); }};
};

TEST_F(SpecialNodeTest, BillboardTerrainAndWaterSurviveAsData) {
  const auto billboard = copyThroughData(BillboardNode::create({.size = {2, 3}, .roll = 0.5f}));
  EXPECT_EQ(billboard->getOptions().size, glm::vec2(2, 3));
  EXPECT_EQ(billboard->getMaterial()->name, "paint");
  const auto terrain =
      copyThroughData(TerrainNode::create({{2, 2}, {0, 1, 0, 1}}, {.spacing = {4, 2}, .heightScale = 3}));
  EXPECT_EQ(terrain->getHeight(1.0f, 0.0f), 2.25f);
  EXPECT_EQ(copyThroughData(WaterNode::create({.waveLength = 7.0f}))->getOptions().waveLength, 7.0f);
  EXPECT_FALSE(describeSpecialNode(*Node::create(), links));
}

TEST_F(SpecialNodeTest, ParticlesAreTheSameOnes) {
  const Ref<Mesh> triangle = Mesh::create({.positions = {{0, 0, 0}, {1, 0, 0}, {0, 1, 0}}});
  for (const EmitterShape& shape : {emitFromBox({1, 2, 3}), emitFromSphere({1, 2}, 1), emitFromRing({1, 2}, 2),
                                    emitFromCylinder({0, 1}, 2), emitFromMesh(triangle, 1)}) {
    const auto first = ParticleSystemNode::create(
        {.emitter = {.shape = shape},
         .affectors = {createGravityAffector(), createDragAffector(2, {1, 0, 0}),
                       createAttractionAffector({0, 5, 0}, 3), createRotationAffector({0, 1, 0}, {1, 0, 0}),
                       createColorAffector({{1, 0, 0, 1}, {0, 0, 1, 1}}), createSizeAffector({1, 3}),
                       createFadeAffector(0.9f, 0.2f)},
         .seed = 5});
    first->advance(0.5);
    const auto second = copyThroughData(first);
    ASSERT_EQ(second->getParticles().size(), 50u);
    EXPECT_EQ(second->getParticles()[3].position, first->getParticles()[3].position);
    EXPECT_EQ(second->getParticles()[3].color, first->getParticles()[3].color);
    EXPECT_EQ(second->getParticles()[3].size, first->getParticles()[3].size);
  }
  EXPECT_TRUE(warnings.empty());
}

TEST_F(SpecialNodeTest, CodeIsLeftOutWithAWarning) {
  const auto copy = copyThroughData(ParticleSystemNode::create(
      {.emitter = {.shape = [](Particle&, ParticleRandom&) {}}, .affectors = {[](std::span<Particle>, float) {}}}));
  EXPECT_FALSE(copy->getEmitter().shape);
  EXPECT_EQ(warnings.size(), 2u);
}

TEST_F(SpecialNodeTest, BadDataIsRefusedAndHugeSystemsStartEmpty) {
  EXPECT_TRUE(failsWith([] { createHolder({SpecialNode::Billboard{.material = 1}}); }, {"no material 1"}));
  const auto model = createHolder({SpecialNode::ParticleSystem{.emitter = {.rate = 1e9f}, .time = 100.0}});
  EXPECT_TRUE(dynamic_cast<ParticleSystemNode&>(*model->findByName("it")).getParticles().empty());
}

TEST(ChannelPeriodTest, EachChannelRepeatsByItselfFromTheStart) {
  const auto slide = [](std::size_t node, float seconds, double period) {
    return ModelData::Channel{
        .node = node, .times = {0, seconds}, .values = {0, 0, 0, seconds, 0, 0}, .period = period};
  };
  const auto model = ModelNode::create(
      {.nodes = {{.name = "a"}, {.name = "b"}, {.name = "c"}},
       .animations = {{.channels = {slide(0, 2, 2), slide(1, 3, 3), slide(2, 1, 0)}, .autoplay = true}}});
  const auto getPlaces = [](const Node& top) {
    const auto at = [&](const char* name) { return top.findByName(name)->getPosition().x; };
    return glm::vec3(at("a"), at("b"), at("c"));
  };
  const Ref<Device> device = createDevice({.driver = DriverType::Null, .headless = true});
  const auto clone = device->getSceneManager().add(model->clone());
  for (int step = 0; step < 17; ++step) device->getSceneManager().advance(0.5f);
  EXPECT_EQ(getPlaces(*clone), glm::vec3(0.5f, 2.5f, 1.0f));
  model->showAnimationAt(0, 8.5);
  EXPECT_EQ(getPlaces(*model), glm::vec3(0.5f, 2.5f, 1.0f));
}

}  // namespace
}  // namespace marsh::test
