#include <marshlight/scene/particle_system_node.h>

#include <numbers>

#include "nodes/nodes_fixture.h"

namespace marsh::test {
namespace {

using Particles = NodesTest;

bool haveSameParticles(const ParticleSystemNode& one, const ParticleSystemNode& other) {
  return std::ranges::equal(std::as_bytes(one.getParticles()), std::as_bytes(other.getParticles()));
}

Ref<ParticleSystemNode> createStorm(std::uint64_t seed = 1) {
  return ParticleSystemNode::create({.emitter = {.rate = 333.0f, .shape = emitFromSphere({0, 1}), .spin = {-1, 1}},
                                     .affectors = {createGravityAffector(), createDragAffector(0.5f),
                                                   createAttractionAffector({1, 2, 3}, 4), createFadeAffector(0.1f, 1)},
                                     .seed = seed});
}

/// One particle that left the origin along +X at a speed of 2, `seconds` ago. It lives for 4.
Particle follow(ParticleAffector affector, double seconds) {
  const auto system = ParticleSystemNode::create(
      {.emitter = {.rate = 0, .direction = {5, 0, 0}, .spread = 0, .speed = {2, 2}, .lifetime = {4, 4}, .spin = {3, 3}},
       .affectors = {std::move(affector)}});
  system->burst(1);
  system->advance(seconds);
  return system->getParticles().empty() ? Particle{.lifetime = 0.0f} : system->getParticles()[0];
}

/// The share of the particles that `shape` makes, from rest, for which `holds` is true.
double findShare(EmitterShape shape, const std::function<bool(const Particle&)>& holds) {
  const auto system = ParticleSystemNode::create({.emitter = {.shape = std::move(shape), .speed = {0, 0}}});
  system->burst(4000);
  return static_cast<double>(std::ranges::count_if(system->getParticles(), holds)) / 4000.0;
}

TEST_F(Particles, AreTheSameAtAnyFrameRateAndAfterASkip) {
  const auto atOnce = createStorm();
  atOnce->advance(5.0);
  EXPECT_NEAR(atOnce->getParticles().size(), 333 * 1.5, 25);
  for (const int rate : {7, 60, 144}) {
    const auto system = scene.add(createStorm());
    for (int frame = 0; frame < 5 * rate; ++frame) scene.advance(1.0 / rate);
    EXPECT_TRUE(haveSameParticles(*system, *atOnce)) << rate;
    system->removeFromParent();
  }
  const auto other = createStorm(2);
  other->advance(5.0);
  EXPECT_FALSE(haveSameParticles(*other, *atOnce));
  const auto again = createStorm();
  again->advance(1e30);
  EXPECT_NEAR(again->getParticles().size(), 333 * 1.5, 25);
  again->restart();
  again->advance(5.0);
  EXPECT_TRUE(haveSameParticles(*again, *atOnce));
}

TEST_F(Particles, FollowTheirAffectors) {
  const Particle thrown = follow(createGravityAffector({0, -10, 0}), 2.0);
  EXPECT_TRUE(isClose(thrown.position, {4, -20, 0}, 1e-3f));
  EXPECT_NEAR(thrown.roll, 6.0f, 1e-3f);
  EXPECT_TRUE(isClose(follow(createDragAffector(1), 2.0).position, {2 * (1 - std::exp(-2.0)), 0, 0}, 1e-3f));
  EXPECT_TRUE(isClose(follow(createDragAffector(50, {0, 0, 3}), 1.0).velocity, {0, 0, 3}));
  EXPECT_TRUE(isClose(follow(createAttractionAffector({99, 0, 0}, 3), 2.0).position, {10, 0, 0}, 1e-3f));
  EXPECT_TRUE(isClose(follow(createRotationAffector({0, 1, 0}), 2.0).position,
                      {4 * std::cos(2.0), 0, -4 * std::sin(2.0)}, 1e-3f));
  EXPECT_TRUE(isClose(follow(createColorAffector({{1, 0, 0, 1}, {0, 1, 0, 1}, {0, 0, 1, 1}}), 3.0).color,
                      {0, 0.5f, 0.5f}, 1e-4f));
  EXPECT_NEAR(follow(createSizeAffector({1, 5}), 1.0).size, 0.2f, 1e-5f);
  EXPECT_NEAR(follow(createFadeAffector(1, 2), 0.25).color.a, 0.25f, 1e-4f);
  EXPECT_NEAR(follow(createFadeAffector(1, 2), 3.0).color.a, 0.5f, 1e-4f);
  EXPECT_EQ(follow(createFadeAffector(0, 0), 3.0).color.a, 1.0f);
  EXPECT_EQ(follow(createFadeAffector(0, 0), 4.1).lifetime, 0.0f);
}

TEST_F(Particles, FillTheirShapesEvenly) {
  const auto within = [](float radius) { return [=](const Particle& p) { return glm::length(p.position) <= radius; }; };
  EXPECT_NEAR(findShare(emitFromBox({2, 2, 2}), within(1)), std::numbers::pi / 6, 0.03);
  EXPECT_NEAR(findShare(emitFromSphere({0, 2}), within(1)), 0.125, 0.03);
  EXPECT_NEAR(findShare(emitFromSphere({2, 2}), [](const Particle& p) { return p.position.y > 1; }), 0.25, 0.03);
  EXPECT_EQ(findShare(emitFromSphere({2, 2}, 4), [](const Particle& p) { return p.velocity == p.position * 2.0f; }), 1);
  EXPECT_NEAR(findShare(emitFromRing({1, 3}), within(2)), 3.0 / 8, 0.03);
  EXPECT_NEAR(findShare(emitFromCylinder({1, 1}, 4), within(std::numbers::sqrt2_v<float>)), 0.5, 0.03);

  const Ref<Mesh> mesh = createCubeMesh({.size = {1, 2, 3}});
  const EmitterShape shape = emitFromMesh(mesh, 1.0f);
  const auto leavesTheRight = [](const Particle& p) { return p.velocity.x > 0.99f && p.position.x == 0.5f; };
  EXPECT_NEAR(findShare(shape, leavesTheRight), 6.0 / 22, 0.03);
  mesh->update({.topology = Topology::Points, .positions = {{0, 0, 0}, {9, 0, 0}}});
  EXPECT_NEAR(findShare(shape, within(1)), 0.5, 0.03);
}

TEST_F(Particles, LeaveAnEvenTrailInWorldSpaceAndNoneInLocal) {
  const ParticleEmitter emitter{.rate = 1000, .speed = {0, 0}, .lifetime = {9, 9}, .size = {0, 0}};
  const auto world = scene.add(ParticleSystemNode::create({.emitter = emitter}));
  const auto local = scene.add(ParticleSystemNode::create({.emitter = emitter, .space = ParticleSpace::Local}));
  scene.advance(0.0);
  for (int frame = 1; frame <= 25; ++frame) {
    for (const auto& system : {world, local}) system->setPosition({frame * 0.4f, 0, 0});
    scene.advance(0.04);
  }
  ASSERT_EQ(world->getParticles().size(), 1000);
  for (int index = 0; index < 1000; ++index) ASSERT_NEAR(world->getParticles()[index].position.x, index * 0.01, 1e-4);
  EXPECT_TRUE(isClose(world->getBounds().min, {0, 0, 0}));
  EXPECT_TRUE(isClose(local->getBounds().min, {10, 0, 0}));
}

TEST_F(Particles, StopAtTheirLimitAndWhenTurnedOff) {
  const auto system = ParticleSystemNode::create({.emitter = {.rate = 1e9f}, .maxParticles = 50});
  system->advance(0.5);
  system->burst(~std::size_t{0});
  EXPECT_EQ(system->getParticles().size(), 50);
  system->setEmitting(false);
  system->advance(2.0);
  EXPECT_TRUE(system->getParticles().empty());
  system->setEmitter({.rate = 10});
  system->setEmitting(true);
  system->advance(0.9);
  EXPECT_NEAR(system->getParticles().size(), 9, 1);
}

TEST_F(Particles, AreOneDrawAndAllocateNothing) {
  const auto system = scene.add(ParticleSystemNode::create({.emitter = {.rate = 3000, .lifetime = {1, 1}}}));
  system->advance(2.0);
  scene.addCamera();
  EXPECT_EQ(countSteadyAllocations([&] {
              scene.advance(1.0 / 60);
              drawFrame();
            }),
            0);
  EXPECT_EQ(drawFrame().drawCalls, 1);
  EXPECT_EQ(drawFrame().instances, system->getParticles().size());
  scene.addCamera({0, 0, 5}, {0, 0, 9});
  EXPECT_EQ(drawFrame().drawCalls, 0);
}

TEST_F(Particles, RefuseBadValuesAndSurviveBadAffectors) {
  const auto createWith = [](const ParticleSystemOptions& options) {
    return [=] { ParticleSystemNode::create(options); };
  };
  EXPECT_TRUE(failsWith(createWith({.emitter = {.rate = -1}}), {"rate"}));
  EXPECT_TRUE(failsWith(createWith({.emitter = {.direction = {0, 0, 0}}}), {"direction"}));
  EXPECT_TRUE(failsWith(createWith({.emitter = {.lifetime = {2, 1}}}), {"lifetime", "2 to 1"}));
  EXPECT_TRUE(failsWith(createWith({.affectors = {nullptr}}), {"affector is empty"}));
  EXPECT_TRUE(failsWith(createWith({.stepsPerSecond = 0}), {"steps"}));
  EXPECT_TRUE(failsWith([] { createColorAffector({}); }, {"createColorAffector"}));
  EXPECT_TRUE(failsWith([] { emitFromMesh(nullptr); }, {"null"}));

  const auto system = ParticleSystemNode::create({.emitter = {.rate = 0}});
  system->burst(600);
  system->addAffector([&](std::span<Particle>, float) { system->burst(1); });
  EXPECT_TRUE(failsWith([&] { system->advance(0.1); }, {"its own system"}));
  EXPECT_EQ(system->getParticles().size(), 600);
  system->setAffectors({[](std::span<Particle> particles, float) { particles[0].velocity.x = NAN; }});
  system->advance(1.0 / 60);
  EXPECT_LT(system->getParticles().size(), 600);
  EXPECT_FALSE(system->getBounds().isEmpty());
}

}  // namespace
}  // namespace marsh::test
