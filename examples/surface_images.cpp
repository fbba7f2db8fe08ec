// What a simulated sensor reads: the picture, its depth, its normals and its node ids, each shown in false colour.
#include "example.h"

namespace {

void addStillLife(marsh::SceneManager& scene) {
  const auto paint = [](std::uint32_t rgb) {
    return marsh::Material::create({.baseColor = marsh::Color::fromRgb(rgb).toLinear()});
  };
  scene.addCylinder({.radius = 2.4f, .height = 0.1f}, paint(0xb8b2a7))->setPosition({0.0f, -0.55f, 0.0f});
  scene.addCube({}, paint(0xd7263d))->setPosition({-1.3f, 0.0f, 0.3f});
  scene.addSphere({}, paint(0x1b98e0))->setPosition({0.1f, 0.0f, 1.2f});
  scene.addCone({.radius = 0.6f, .height = 1.8f}, paint(0xf5b82e))->setPosition({0.3f, 0.4f, -1.0f});
  scene.addTorus({.radius = 0.5f, .tubeRadius = 0.2f}, paint(0x4caf50))->setPosition({1.5f, -0.3f, 0.3f});
  scene.addCamera({1.0f, 2.2f, 4.4f}, {0.0f, -0.45f, 0.0f});
}

}  // namespace

int main(int argc, char** argv) {
  return Example::main(argc, argv, [](Example& example) {
    auto& scene = example.scene;
    addStillLife(scene);
    example.drawFrame();
    std::vector<marsh::Image> panels(4, example.driver.readPixels());
    // saveDepth, saveNormals and saveIds write these for NumPy and OpenCV.
    const marsh::SurfaceImages surfaces = scene.readSurfaces();

    for (std::size_t pixel = 0; pixel < surfaces.ids.size(); ++pixel) {
      if (surfaces.ids[pixel] == 0) continue;
      const auto show = [&](int panel, const glm::vec3& color) {
        panels[panel].getPixels()[pixel] = marsh::Color::fromLinear({color * color, 1.0f});
      };
      show(1, glm::vec3(1.5f - surfaces.depth[pixel] / 6.0f));
      show(2, surfaces.normals[pixel] * 0.5f + 0.5f);
      show(3, 0.6f + 0.35f * glm::cos(static_cast<float>(surfaces.ids[pixel]) * 2.4f + glm::vec3(0, 2, 4)));
    }

    scene.clear();
    const float aspect = static_cast<float>(surfaces.size.width) / static_cast<float>(surfaces.size.height);
    for (int panel = 0; panel < 4; ++panel) {
      const auto material = marsh::Material::create({.shading = marsh::Shading::Unlit});
      material->baseColorMap.texture = marsh::Texture::create(panels[panel]);
      scene.addPlane({.size = {aspect, 1.0f}}, material)
          ->setPosition({(panel % 2 == 0 ? -0.5f : 0.5f) * aspect, 0.0f, panel < 2 ? -0.5f : 0.5f});
    }
    scene.addCamera({0.0f, 1.0f, 0.0f}, {}, {.orthographic = true})->lookAlong({0, -1, 0}, {0, 0, -1});
    while (example.run()) example.drawFrame();
  });
}
