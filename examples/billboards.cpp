// Trees that turn about their trunks, and glows that lie flat on the screen. Drag to walk around them.
#include <algorithm>
#include <cmath>

#include "example.h"

namespace {

/// `colorAt` takes x from -1 to 1, and y from 0 at the top to 1.
marsh::Ref<marsh::Material> paint(marsh::AlphaMode alphaMode, glm::vec4 (*colorAt)(float x, float y)) {
  marsh::Image image({128, 128});
  for (int y = 0; y < 128; ++y) {
    for (int x = 0; x < 128; ++x) image.setPixel(x, y, marsh::Color::fromLinear(colorAt(x / 63.5f - 1.0f, y / 127.0f)));
  }
  auto material = marsh::Material::create({.shading = marsh::Shading::Unlit, .alphaMode = alphaMode});
  material->baseColorMap = {marsh::Texture::create(image), {.wrapU = marsh::Wrap::Clamp, .wrapV = marsh::Wrap::Clamp}};
  return material;
}

}  // namespace

int main(int argc, char** argv) {
  return Example::main(argc, argv, [](Example& example) {
    auto& scene = example.scene;
    const auto fir = paint(marsh::AlphaMode::Blend, [](float x, float y) {
      if (y > 0.88f) return glm::vec4(0.08f, 0.04f, 0.02f, std::abs(x) < 0.1f);
      const float tier = std::fmod(y, 0.22f) / 0.22f;
      return glm::vec4(glm::vec3(0.02f, 0.12f, 0.06f) * (0.7f + tier - 0.7f * x),
                       std::abs(x) < y * 0.7f + tier * 0.28f);
    });
    const auto glow = paint(marsh::AlphaMode::Additive, [](float x, float y) {
      return glm::vec4(1.0f, 1.0f, 1.0f, std::pow(std::max(1.0f - std::hypot(x, 2.0f * y - 1.0f), 0.0f), 4.0f));
    });
    scene.addCylinder({.radius = 6.5f, .height = 0.1f},
                      marsh::Material::create({.baseColor = {0.06f, 0.1f, 0.12f, 1}}));

    for (int index = 0; index < 36; ++index) {
      const float angle = 2.39996f * static_cast<float>(index);
      const glm::vec3 place = glm::vec3(std::cos(angle), 0, std::sin(angle)) * std::sqrt(static_cast<float>(index));
      const auto tree = scene.add(marsh::BillboardNode::create(
          {.size = {1.2f, 2.0f}, .anchor = {0.5f, 1.0f}, .facing = marsh::BillboardFacing::Upright}, fir));
      tree->setPosition(place);
      tree->setScale(1.0f + 0.3f * std::sin(angle * 3.0f));
      const auto light = marsh::BillboardNode::create({.color = {3.0f, 1.5f, 0.3f, 1.0f}}, glow);
      light->setPosition({0.0f, 2.0f, 0.0f});
      if (index % 3 == 0) tree->addChild(light);
    }
    const auto camera = scene.addOrbitCamera();
    camera->setTarget({0.0f, 0.3f, 0.0f});
    camera->setDistance(13.5f);
    while (example.run()) example.drawFrame();
  });
}
