// A fire with its smoke, a fountain of sparks and a whirl, each from an emitter and a few affectors.
#include "example.h"

int main(int argc, char** argv) {
  return Example::main(argc, argv, [](Example& example) {
    using namespace marsh;
    const auto add = [&](float x, AlphaMode alphaMode, const ParticleSystemOptions& options) {
      const auto system = example.scene.add(ParticleSystemNode::create(options));
      system->getMaterial()->alphaMode = alphaMode;
      system->setPosition({x, 0.0f, 0.0f});
      system->advance(4.0);  // So that the first frame shows it in full flow.
    };
    add(-2.6f, AlphaMode::Blend,
        {.emitter =
             {.rate = 25, .speed = {0.7f, 1}, .lifetime = {3, 4}, .size = {1, 1}, .color = {0.2f, 0.2f, 0.2f, 0.3f}},
         .affectors = {createDragAffector(0.5f, {0.3f, 0.8f, 0}), createSizeAffector({0.3f, 1.6f}),
                       createFadeAffector(1.5f, 2.0f)}});
    add(-2.6f, AlphaMode::Additive,
        {.emitter =
             {.rate = 300, .shape = emitFromRing({0, 0.45f}, -0.25f), .lifetime = {0.6f, 1.2f}, .size = {0.3f, 0.5f}},
         .affectors = {createColorAffector({{1, 0.5f, 0.1f, 0}, {1, 0.25f, 0.02f, 0.4f}, {0.8f, 0.06f, 0, 0.2f}, {}}),
                       createSizeAffector({1, 1, 0.3f})}});

    const ParticleAffector bounce = [](std::span<Particle> particles, float /*seconds*/) {
      for (Particle& particle : particles) {
        if (particle.position.y < 0.0f && particle.velocity.y < 0.0f) particle.velocity.y *= -0.35f;
      }
    };
    add(0.0f, AlphaMode::Additive,
        {.emitter = {.rate = 500,
                     .spread = 0.13f,
                     .speed = {5.5f, 7.5f},
                     .lifetime = {1.6f, 2.2f},
                     .size = {0.035f, 0.035f},
                     .color = {1, 0.7f, 0.25f, 1}},
         .affectors = {createGravityAffector(), bounce, createFadeAffector(0.0f, 0.6f)},
         .stretch = 0.03f});
    add(2.6f, AlphaMode::Additive,
        {.emitter = {.rate = 1200,
                     .shape = emitFromRing({0.1f, 0.2f}, 0.22f),
                     .spread = 0.05f,
                     .speed = {0.9f, 1},
                     .lifetime = {2.5f, 3},
                     .size = {0.03f, 0.09f},
                     .color = {0.05f, 0.5f, 1, 1},
                     .secondColor = {{0.6f, 0.15f, 1, 1}}},
         .affectors = {createRotationAffector({0, 4, 0}), createFadeAffector(0.2f, 1.0f)},
         .space = ParticleSpace::Local});

    example.scene.addCamera({0.0f, 2.0f, 6.0f}, {0.0f, 1.4f, 0.0f});
    while (example.run()) {
      example.driver.beginScene(Color::fromRgb(0x0c0e14));
      example.scene.drawAll();
      example.driver.endScene();
    }
  });
}
