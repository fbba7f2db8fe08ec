// What a material's numbers do. From left to right: metal and plastic get rougher, and glass gets more solid.
#include "example.h"

int main(int argc, char** argv) {
  return Example::main(argc, argv, [](Example& example) {
    const auto addBall = [&](int column, int row, const marsh::MaterialProperties& properties) {
      example.scene.addSphere({.radius = 0.45f}, marsh::Material::create(properties))->setPosition({column, -row, 0});
    };
    for (int column = 0; column < 6; ++column) {
      const float amount = 0.1f + 0.18f * static_cast<float>(column);
      addBall(column, 0, {.baseColor = {1.0f, 0.77f, 0.34f, 1.0f}, .metallic = 1.0f, .roughness = amount});
      addBall(column, 1, {.baseColor = {0.7f, 0.03f, 0.05f, 1.0f}, .roughness = amount});
      addBall(column, 2,
              {.baseColor = {0.2f, 0.6f, 0.9f, amount}, .roughness = 0.1f, .alphaMode = marsh::AlphaMode::Blend});
    }
    // The last column: cheaper shading, no shading, and a glow.
    const glm::vec4 green = marsh::Color::fromRgb(0x4caf50).toLinear();
    addBall(6, 0, {.shading = marsh::Shading::Lambert, .baseColor = green});
    addBall(6, 1, {.shading = marsh::Shading::Unlit, .baseColor = green});
    addBall(6, 2, {.baseColor = green, .emissive = {0.2f, 0.8f, 0.1f}});

    example.scene.addOrbitCamera()->setAngles(0.0f, 0.0f);
    while (example.run()) example.drawFrame();
  });
}
