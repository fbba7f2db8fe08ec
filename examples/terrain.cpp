// A walk over hills in the haze, or over the height map that you name. The mouse looks, WASD walks and Shift runs.
#include <glm/gtc/noise.hpp>

#include "example.h"

namespace {

constexpr int kSide = 513;

marsh::HeightMap makeHills() {
  marsh::HeightMap map{.size = {kSide, kSide}};
  for (int sample = 0; sample < kSide * kSide; ++sample) {
    const glm::vec2 place = glm::vec2(sample % kSide, sample / kSide) / 230.0f;
    float height = 0.0f;
    for (const float scale : {1.0f, 2.1f, 4.3f, 9.0f, 19.0f})
      height += (1.0f - std::abs(glm::simplex(place * scale))) / scale;
    map.heights.push_back(height * height / 3.5f);
  }
  return map;
}

template <class ColorAt>
marsh::Ref<marsh::Texture> paint(marsh::Size size, const ColorAt& colorAt) {
  marsh::Image image(size);
  for (int y = 0; y < size.height; ++y) {
    for (int x = 0; x < size.width; ++x) image.setPixel(x, y, marsh::Color::fromLinear({colorAt(glm::vec2(x, y)), 1}));
  }
  return marsh::Texture::create(image);
}

}  // namespace

int main(int argc, char** argv) {
  return Example::main(argc, argv, [](Example& example) {
    using namespace marsh;
    auto& scene = example.scene;
    HeightMap map = example.file.empty()
                        ? makeHills()
                        : HeightMap::fromImage(loadImage(example.device->getFileSystem(), example.file));
    const glm::vec2 spacing = 1024.0f / glm::vec2(map.size.width - 1, map.size.height - 1);
    const auto terrain = scene.add(TerrainNode::create(std::move(map), {spacing, 90.0f, 1}));

    Material& ground = *terrain->getMaterial();
    ground.baseColorMap.texture = paint({256, 256}, [&](glm::vec2 texel) {
      const glm::vec2 place = texel * 4.0f - 510.0f;
      const float steepness = glm::smoothstep(0.92f, 0.75f, terrain->getNormal(place.x, place.y)->y);
      const glm::vec3 soil = glm::mix(glm::vec3(0.11f, 0.22f, 0.06f), glm::vec3(0.25f, 0.2f, 0.16f), steepness);
      return glm::mix(soil, glm::vec3(0.9f), glm::smoothstep(66.0f, 74.0f, *terrain->getHeight(place.x, place.y)));
    });
    ground.detailMap.texture = paint(
        {64, 64}, [](glm::vec2 texel) { return glm::vec3(0.216f + 0.08f * glm::perlin(texel / 4.0f, glm::vec2(16))); });
    ground.detailMap.transform.scale = glm::vec2(128.0f);

    const Fog fog{.mode = FogMode::Linear, .color = Color::fromRgb(0xc9d6e2), .start = 20.0f, .end = 520.0f};
    scene.setFog(fog);
    const auto skyAt = [&](glm::vec2 texel) {
      return glm::mix(glm::vec3(0.1f, 0.25f, 0.7f), glm::vec3(fog.color.toLinear()), std::pow(texel.y / 63.0f, 4.0f));
    };
    scene.add(SkyNode::createDome(paint({1, 64}, skyAt), 1.5f));
    scene.addLight({.color = {1.0f, 0.92f, 0.8f}, .direction = {1.0f, -0.55f, 0.2f}});
    scene.setAmbientLight({0.2f, 0.25f, 0.35f});

    const auto camera = scene.add(FirstPersonCamera::create({.speed = 12.0f}));
    camera->setPosition({-20.0f, 0.0f, -30.0f});
    camera->setAngles(-1.0f, -0.15f);
    scene.setActiveCamera(camera);
    example.device->setRelativeMouseMode(true);
    while (example.run()) {
      const glm::vec3 place = glm::clamp(camera->getPosition(), -500.0f, 500.0f);
      camera->setPosition({place.x, *terrain->getHeight(place.x, place.z) + 4.0f, place.z});
      example.drawFrame();
    }
  });
}
