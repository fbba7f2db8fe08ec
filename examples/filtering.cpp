// A road to the horizon, with smooth edges. Its right half has anisotropic filtering, and its left half does not.
#include "example.h"

int main(int argc, char** argv) {
  return Example::main(argc, argv, [](Example& example) {
    marsh::Image image({64, 64}, marsh::Color::fromRgb(0x70747c));
    for (int y = 0; y < 64; ++y) {
      for (int x = 24; x < 40; ++x) image.setPixel(x, y, marsh::Color::fromRgb(0xc8b890));
    }
    const auto stripes = marsh::Texture::create(image);
    for (const float side : {-1.0f, 1.0f}) {
      const auto material = marsh::Material::create({.shading = marsh::Shading::Unlit});
      material->baseColorMap = {stripes, {.anisotropy = static_cast<std::uint8_t>(side > 0.0f ? 16 : 1)}};
      example.scene.addPlane({.size = {6, 40}, .repeat = {6, 40}}, material)->setPosition({3.05f * side, 0, -19});
    }
    example.driver.setMsaa(4);
    example.scene.addCamera({0.0f, 1.0f, 1.0f}, {0.0f, 0.0f, -4.0f});
    while (example.run()) example.drawFrame();
  });
}
