// A sky box painted in code, or a sky dome from the panorama that you name. A sky turns with its node.
#include <glm/common.hpp>

#include <cmath>

#include "example.h"

namespace {

glm::vec3 getDusk(const glm::vec3& way) {
  const float sun = glm::distance(way, glm::normalize(glm::vec3(0.5f, 0.16f, -1.0f)));
  const glm::vec3 haze = glm::mix(glm::vec3(1.0f, 0.45f, 0.15f), glm::vec3(0.3f, 0.15f, 0.3f), sun / 2.0f);
  glm::vec3 color = glm::mix(glm::vec3(0.02f, 0.05f, 0.2f), haze, std::exp(-5.0f * std::abs(way.y)));
  color += glm::vec3(1.0f, 0.7f, 0.3f) * (0.002f / (sun * sun + 0.0005f));
  for (const float ridge : {1.0f, 2.0f, 3.0f}) {
    const float around = std::atan2(way.x, way.z) + ridge * 2.0f;
    const float top = 0.13f - 0.07f * ridge + 0.03f * std::sin(7.0f * around) + 0.012f * std::sin(19.0f * around);
    color = glm::mix(haze * (0.3f / (ridge * ridge)), color, glm::smoothstep(top - 0.003f, top + 0.003f, way.y));
  }
  return color;
}

marsh::Image paintFace(const glm::vec3& center, const glm::vec3& right) {
  constexpr int kSide = 384;
  marsh::Image face({kSide, kSide});
  for (int y = 0; y < kSide; ++y) {
    for (int x = 0; x < kSide; ++x) {
      const glm::vec2 place = (glm::vec2(x, y) + 0.5f) * (2.0f / kSide) - 1.0f;
      const glm::vec3 way = glm::normalize(center + right * place.x + glm::cross(center, right) * place.y);
      face.setPixel(x, y, marsh::Color::fromLinear({getDusk(way), 1.0f}));
    }
  }
  return face;
}

marsh::Ref<marsh::SkyNode> createSky(const marsh::FileSystem& files, const std::string& panorama) {
  if (!panorama.empty()) return marsh::SkyNode::createDome(marsh::Texture::create(marsh::loadImage(files, panorama)));
  return marsh::SkyNode::createBox({.right = paintFace({1, 0, 0}, {0, 0, 1}),
                                    .left = paintFace({-1, 0, 0}, {0, 0, -1}),
                                    .top = paintFace({0, 1, 0}, {1, 0, 0}),
                                    .bottom = paintFace({0, -1, 0}, {1, 0, 0}),
                                    .front = paintFace({0, 0, -1}, {1, 0, 0}),
                                    .back = paintFace({0, 0, 1}, {-1, 0, 0})});
}

}  // namespace

int main(int argc, char** argv) {
  return Example::main(argc, argv, [](Example& example) {
    auto& scene = example.scene;
    const auto sky = scene.add(createSky(example.device->getFileSystem(), example.file));
    const auto ring = scene.addTorus({}, marsh::Material::create({.baseColor = {1, 0.6f, 0.3f, 1}, .metallic = 1}));
    ring->setRotation(glm::angleAxis(1.1f, glm::normalize(glm::vec3(1.0f, 0.0f, 0.4f))));
    const auto camera = scene.addOrbitCamera();
    camera->setLens({.fieldOfView = 0.9f});
    camera->setAngles(0.0f, -0.1f);
    camera->setDistance(2.2f);

    while (example.run()) {
      sky->setRotation(glm::angleAxis(0.03f * example.getTime(), glm::vec3(0, 1, 0)));
      example.drawFrame();
    }
  });
}
