// terminal_viewer [MODEL]: drag to orbit, scroll to zoom, Space for the light background, Q or Escape to leave.
#include <cstdio>

#include "terminal_device.h"

int main(int argc, char** argv) try {
  const auto device = marsh::createPortDevice<TerminalDevice>({.driver = marsh::DriverType::Software});
  auto& scene = device->getSceneManager();
  if (argc > 1) scene.addModel(argv[1]);
  if (argc == 1) scene.addTorus();
  scene.addOrbitCamera();

  const marsh::InputState& input = device->getInput();
  bool light = false;
  while (device->run() && !input.wasKeyPressed(marsh::Key::Q) && !input.wasKeyPressed(marsh::Key::Escape)) {
    if (input.wasKeyPressed(marsh::Key::Space)) light = !light;
    device->getVideoDriver().beginScene(marsh::Color::fromRgb(light ? 0xe0e8f0 : 0x102030));
    scene.drawAll();
    device->getVideoDriver().endScene();
  }
} catch (const marsh::Error& error) {
  std::fprintf(stderr, "%s\n", error.what());
  return 1;
}
