// A clip plane sweeps through nested shells. Both sides are drawn, so that the inside shows.
#include <array>
#include <cmath>

#include "example.h"

int main(int argc, char** argv) {
  return Example::main(argc, argv, [](Example& example) {
    float radius = 1.2f;
    for (const std::uint32_t color : {0x3f7fbfU, 0xbf8f4fU, 0xe05a2bU, 0xffd54fU}) {
      const auto shell =
          marsh::Material::create({.baseColor = marsh::Color::fromRgb(color).toLinear(), .doubleSided = true});
      example.scene.addSphere({.radius = radius -= 0.2f}, shell);
    }
    example.scene.addOrbitCamera();
    while (example.run()) {
      const std::array planes = {glm::vec4(-0.1f, -0.7f, -0.7f, 0.3f + 0.6f * std::sin(example.getTime()))};
      example.scene.setClipPlanes(planes);
      example.drawFrame();
    }
  });
}
