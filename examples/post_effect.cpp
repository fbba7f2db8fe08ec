// Two post effects in a chain, from shaders/post_effect: a glow, and then the look of an old screen.
#include "example.h"
#include "glow.glsl.h"
#include "old_screen.glsl.h"

int main(int argc, char** argv) {
  return Example::main(argc, argv, [](Example& example) {
    auto& scene = example.scene;
    const auto addRing = [&](float x, const glm::vec3& color) {
      const auto neon = marsh::Material::create({.shading = marsh::Shading::Unlit, .baseColor = {color, 1.0f}});
      scene.addSphere({.radius = 0.33f}, marsh::Material::create({.metallic = 1.0f, .roughness = 0.3f}))
          ->setPosition({x, 0, 0});
      auto ring = scene.addTorus({.radius = 0.58f, .tubeRadius = 0.04f}, neon);
      ring->setPosition({x, 0.0f, 0.0f});
      return ring;
    };
    const std::array rings{addRing(-1.4f, {1.0f, 0.08f, 0.35f}), addRing(0.0f, {0.1f, 0.8f, 1.0f}),
                           addRing(1.4f, {1.0f, 0.6f, 0.05f})};
    scene.setEnvironmentIntensity(0.5f);
    scene.addCamera({0.0f, 0.0f, 3.2f});

    const auto glow = marsh::PostEffect::create(createGlowShader());
    glow->setParameter("strength", 0.9f);
    example.driver.setMsaa(4);
    example.driver.setPostEffects({glow, marsh::PostEffect::create(createOldScreenShader())});

    while (example.run()) {
      for (const auto& ring : rings) {
        const float x = ring->getPosition().x;
        ring->setRotation(
            glm::angleAxis(example.getTime() + 1.0f + 0.1f * x, glm::normalize(glm::vec3(1, 0, 0.4f * x))));
      }
      example.drawFrame();
    }
  });
}
