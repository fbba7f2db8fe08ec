// Draws one part of the scene into a texture, and shows that texture on another.
#include "example.h"

int main(int argc, char** argv) {
  return Example::main(argc, argv, [](Example& example) {
    auto& driver = example.driver;
    auto& scene = example.scene;
    const auto picture = marsh::Texture::createRenderTarget({512, 512});

    const auto cone = scene.addCone({}, marsh::Material::create({.baseColor = {0.9f, 0.3f, 0.02f, 1.0f}}));
    const auto studioCamera = scene.addCamera({0.0f, 0.6f, 1.9f});

    const auto cube = scene.addCube();
    cube->getMaterial()->baseColorMap.texture = picture;
    const auto mainCamera = scene.addOrbitCamera();

    const auto draw = [&](const marsh::Ref<marsh::CameraNode>& camera) {
      cone->setVisible(camera == studioCamera);
      cube->setVisible(camera == mainCamera);
      scene.setActiveCamera(camera);
      scene.drawAll();
    };
    while (example.run()) {
      cone->setRotation(glm::angleAxis(example.getTime(), glm::vec3(0, 0, 1)));
      driver.beginScene();
      driver.setRenderTarget(picture, marsh::Color::fromRgb(0xa8d8ea));
      draw(studioCamera);
      driver.setRenderTarget(nullptr);
      draw(mainCamera);
      driver.endScene();
    }
  });
}
