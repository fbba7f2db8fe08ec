// The six built-in shapes on a turntable, with a texture that shows which way up it lies.
#include <cmath>

#include "example.h"

int main(int argc, char** argv) {
  return Example::main(argc, argv, [](Example& example) {
    // Checks, warm in the top half and cool in the bottom half.
    marsh::Image checks({8, 8}, marsh::Color::fromRgb(0xf0ece2));
    for (int y = 0; y < 8; ++y) {
      for (int x = y % 2; x < 8; x += 2) checks.setPixel(x, y, marsh::Color::fromRgb(y < 4 ? 0xe4572e : 0x1f7a8c));
    }
    const auto material = marsh::Material::create();
    material->baseColorMap = {marsh::Texture::create(checks), {.magFilter = marsh::Filter::Nearest}};

    auto& scene = example.scene;
    const auto turntable = marsh::Node::create();
    scene.getRootNode()->addChild(turntable);
    float angle = 0.0f;
    for (const auto& shape :
         {scene.addPlane({}, material), scene.addSphere({}, material), scene.addCube({}, material),
          scene.addCylinder({}, material), scene.addCone({}, material), scene.addTorus({}, material)}) {
      shape->setPosition({1.8f * std::sin(angle), 0.0f, 1.8f * std::cos(angle)});
      turntable->addChild(shape);  // A child moves with its parent.
      angle += 1.047f;
    }
    scene.addCamera({0.0f, 2.6f, 3.9f}, {0.0f, -0.4f, 0.0f});

    while (example.run()) {
      turntable->setRotation(glm::angleAxis(0.3f * example.getTime(), glm::vec3(0, 1, 0)));
      example.drawFrame();
    }
  });
}
