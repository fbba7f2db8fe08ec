#include "showcase.h"

#include <marshlight/scene/scene_manager.h>

#include <glm/common.hpp>
#include <glm/geometric.hpp>

#include <cmath>
#include <numbers>

namespace marsh::cli {
namespace {

constexpr float kPi = std::numbers::pi_v<float>;
constexpr int kSmooth = 96;

glm::vec4 linear(std::uint32_t rgb) {
  return Color::fromRgb(rgb).toLinear();
}

/// `paint` takes texture coordinates.
template <class Paint>
TextureMap makeMap(int side, const Paint& paint) {
  Image image({side, side});
  for (int y = 0; y < side; ++y) {
    for (int x = 0; x < side; ++x) image.setPixel(x, y, paint((glm::vec2(x, y) + 0.5f) / static_cast<float>(side)));
  }
  return {.texture = Texture::create(std::move(image))};
}

/// A normal map of the surface whose `height` is given in units of the texture's side.
template <class Height>
TextureMap makeRelief(int side, const Height& height) {
  const float step = 0.5f / static_cast<float>(side);
  return makeMap(side, [&](const glm::vec2& uv) {
    const glm::vec3 normal =
        glm::normalize(glm::vec3(height(uv - glm::vec2(step, 0)) - height(uv + glm::vec2(step, 0)),
                                 height(uv + glm::vec2(0, step)) - height(uv - glm::vec2(0, step)), 2.0f * step));
    const glm::vec<3, std::uint8_t> bytes(normal * 127.0f + 128.0f);
    return Color{bytes.x, bytes.y, bytes.z};
  });
}

Color blend(std::uint32_t from, std::uint32_t to, float amount) {
  const auto toVector = [](Color color) { return glm::vec3(color.r, color.g, color.b); };
  const glm::vec<3, std::uint8_t> bytes(glm::mix(toVector(Color::fromRgb(from)), toVector(Color::fromRgb(to)), amount) +
                                        0.5f);
  return {bytes.x, bytes.y, bytes.z};
}

/// Rises from 0 to 1 and falls again once in each unit.
float zigzag(float position) {
  return 1.0f - std::abs(2.0f * glm::fract(position) - 1.0f);
}

Ref<Material> makeTiles() {
  Ref<Material> tiles = Material::create({.roughness = 0.45f});
  tiles->baseColorMap = makeMap(512, [](const glm::vec2& uv) {
    const auto stripe = [](float along) {
      return glm::clamp((zigzag(along * 5.0f + 0.25f) - 0.5f) * 50.0f, -1.0f, 1.0f);
    };
    return blend(0x1c2733, 0x77848f, 0.5f + 0.5f * stripe(uv.x) * stripe(uv.y));
  });
  return tiles;
}

Ref<Material> makeWood() {
  Ref<Material> wood = Material::create({.roughness = 0.55f});
  wood->baseColorMap = makeMap(256, [](const glm::vec2& uv) {
    const float ring = glm::length((uv - glm::vec2(0.3f, 1.2f)) * glm::vec2(1.0f, 0.3f)) * 14.0f;
    return blend(0xd09a5c, 0x8a5226, std::pow(zigzag(ring + 0.12f * std::sin(uv.y * 17.0f + uv.x * 5.0f)), 3.0f));
  });
  wood->normalMap = makeRelief(256, [](const glm::vec2& uv) {
    return 0.02f * glm::smoothstep(-0.08f, 0.08f, std::min(zigzag(uv.x), zigzag(uv.y)) - 0.01f);
  });
  return wood;
}

Ref<Material> makeStripes() {
  Ref<Material> stripes = Material::create({.roughness = 0.25f});
  stripes->baseColorMap = makeMap(256, [](const glm::vec2& uv) {
    return blend(0x0f8b8d, 0xf4f1e8, glm::smoothstep(0.47f, 0.53f, zigzag(uv.x * 4.0f + uv.y * 2.0f)));
  });
  return stripes;
}

Ref<Material> makeFlutedGlaze() {
  Ref<Material> glaze = Material::create({.baseColor = linear(0x2f6fed), .roughness = 0.3f});
  glaze->normalMap = makeRelief(256, [](const glm::vec2& uv) { return 0.006f * std::sin(uv.x * 24.0f * kPi); });
  return glaze;
}

/// A soft dark patch, which seats an object on the table.
Ref<Material> makeShadow() {
  Ref<Material> shadow = Material::create({.shading = Shading::Unlit, .alphaMode = AlphaMode::Blend});
  shadow->baseColorMap = makeMap(64, [](const glm::vec2& uv) {
    return Color{0, 0, 0,
                 static_cast<std::uint8_t>(225.0f * (1.0f - glm::smoothstep(0.05f, 0.5f, glm::length(uv - 0.5f))))};
  });
  return shadow;
}

}  // namespace

void addShowcase(SceneManager& scene) {
  const Ref<Material> shadow = makeShadow();
  const auto stand = [&](const Ref<MeshNode>& node, float x, float z, float shadowSide) {
    node->setPosition({x, -node->getBounds().min.y, z});
    scene.addPlane({.size = glm::vec2(shadowSide)}, shadow)->setPosition({x, 0.004f, z});
  };
  const auto addBall = [&](float radius, const MaterialProperties& look) {
    return scene.addSphere({.radius = radius, .segments = kSmooth, .rings = kSmooth / 2}, Material::create(look));
  };
  const MaterialProperties gold = {.baseColor = {1.0f, 0.74f, 0.3f, 1.0f}, .metallic = 1.0f, .roughness = 0.22f};

  scene.addCylinder({.radius = 2.5f, .height = 0.1f, .segments = kSmooth}, makeTiles())->setPosition({0, -0.05f, 0});
  scene.addTorus({.radius = 2.52f, .tubeRadius = 0.07f, .segments = 2 * kSmooth}, Material::create(gold))
      ->setPosition({0, -0.05f, 0});

  const Ref<MeshNode> ring =
      scene.addTorus({.radius = 0.78f, .tubeRadius = 0.2f, .segments = kSmooth, .rings = 48}, Material::create(gold));
  ring->setRotation(glm::angleAxis(0.2f, glm::vec3(0, 1, 0)) * glm::angleAxis(kPi / 2, glm::vec3(1, 0, 0)));
  stand(ring, -0.3f, -0.45f, 1.7f);
  addBall(0.4f, {.baseColor = linear(0xf2f4f7), .metallic = 1.0f, .roughness = 0.06f})
      ->setPosition(ring->getPosition());

  const Ref<MeshNode> block = scene.addCube({.size = glm::vec3(0.8f)}, makeWood());
  block->setRotation(glm::angleAxis(-0.1f, glm::vec3(0, 1, 0)));
  stand(block, -1.35f, 0.95f, 1.9f);
  addBall(0.22f, {.baseColor = linear(0xf5b82e), .roughness = 0.7f})->setPosition({-1.35f, 1.02f, 0.95f});

  stand(addBall(0.48f, {.baseColor = linear(0xd7263d), .roughness = 0.15f}), 1.4f, 0.55f, 1.3f);
  stand(addBall(0.3f, {.baseColor = {0.97f, 0.55f, 0.4f, 1.0f}, .metallic = 1.0f, .roughness = 0.25f}), 0.05f, 1.4f,
        0.85f);
  stand(scene.addCone({.radius = 0.45f, .height = 1.3f, .segments = kSmooth}, makeStripes()), 1.4f, -1.25f, 1.6f);
  stand(scene.addCylinder({.radius = 0.22f, .height = 0.34f, .segments = kSmooth}, makeFlutedGlaze()), 0.75f, 1.6f,
        0.85f);

  scene.addLight({.color = {1.0f, 0.93f, 0.82f}, .intensity = 1.0f, .direction = {0.3f, -1.0f, -0.5f}});
  scene.setEnvironmentIntensity(0.9f);
}

}  // namespace marsh::cli
