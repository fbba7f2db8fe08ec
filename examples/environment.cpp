// Light from a panorama: the .hdr file that is given, or a painted evening. The balls go from rough to mirror.
#include <glm/gtc/constants.hpp>

#include "example.h"

namespace {

glm::vec3 paintEvening(const glm::vec3& direction, float longitude) {
  const glm::vec3 sun = glm::normalize(glm::vec3(-0.75f, 0.35f, 0.55f));
  const float nearSun = glm::dot(direction, sun);
  if (nearSun > 0.9995f) return {1500.0f, 1100.0f, 650.0f};
  const glm::vec3 haze = glm::mix(glm::vec3(0.8f, 0.42f, 0.3f), glm::vec3(1.6f, 0.8f, 0.3f), nearSun * 0.5f + 0.5f);
  const glm::vec3 sky = glm::mix(glm::vec3(0.06f, 0.17f, 0.5f), haze, std::exp(-6.0f * std::abs(direction.y)));
  const float hills = 0.05f + 0.025f * std::sin(7.0f * longitude) + 0.012f * std::sin(17.0f * longitude);
  // The lake mirrors the sky and the hills.
  const float shore = glm::smoothstep(-0.004f, 0.004f, std::abs(direction.y) - hills);
  return glm::mix(glm::vec3(0.07f, 0.06f, 0.1f), sky, shore) * (direction.y < 0.0f ? 0.45f : 1.0f);
}

marsh::FloatImage paintPanorama(marsh::Size size) {
  marsh::FloatImage panorama{size};
  for (int y = 0; y < size.height; ++y) {
    for (int x = 0; x < size.width; ++x) {
      const glm::vec2 angles =
          ((glm::vec2(x, y) + 0.5f) / static_cast<float>(size.height) - glm::vec2(1.0f, 0.0f)) * glm::pi<float>();
      const glm::vec2 sine = glm::sin(angles);
      const glm::vec2 cosine = glm::cos(angles);
      panorama.pixels.push_back(paintEvening({cosine.x * sine.y, cosine.y, sine.x * sine.y}, angles.x));
    }
  }
  return panorama;
}

}  // namespace

int main(int argc, char** argv) {
  return Example::main(argc, argv, [](Example& example) {
    auto& scene = example.scene;
    scene.setEnvironment(marsh::Environment::create(
        example.file.empty() ? paintPanorama({1024, 512})
                             : marsh::loadFloatImage(example.device->getFileSystem(), example.file)));
    scene.setEnvironmentVisible(true);

    for (int column = 0; column < 5; ++column) {
      const float roughness = 1.0f - static_cast<float>(column) / 4.0f;
      const auto metal = marsh::Material::create({.metallic = 1.0f, .roughness = roughness});
      const auto paint = marsh::Material::create({.baseColor = {0.6f, 0.04f, 0.03f, 1.0f}, .roughness = roughness});
      scene.addSphere({.radius = 0.45f}, metal)->setPosition({column - 2, 0.55f, 0.0f});
      scene.addSphere({.radius = 0.45f}, paint)->setPosition({column - 2, -0.55f, 0.0f});
    }
    scene.addOrbitCamera()->setAngles(0.0f, 0.0f);
    while (example.run()) example.drawFrame();
  });
}
