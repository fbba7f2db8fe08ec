// Input as events and as polled state. WASD or a stick moves the cube, and events are printed.
// F1 turns the cube with a relative mouse, F2 starts text input, and F11 is fullscreen.
#include <cstdio>

#include "example.h"

namespace {

bool print(const marsh::Event& event) {
  using enum marsh::EventType;
  if (event.type == KeyDown && !event.repeat) {
    std::printf("key %s at %s\n", std::string(toString(event.key)).c_str(),
                std::string(toString(event.scancode)).c_str());
  }
  if (event.type == TextInput) std::printf("text %s\n", event.text.c_str());
  if (event.type == TextComposition) std::printf("composing %s\n", event.text.c_str());
  if (event.type == MouseDown) std::printf("click %d at %g, %g\n", event.clicks, event.position.x, event.position.y);
  if (event.type == JoystickConnected) std::printf("joystick %s\n", event.text.c_str());
  if (event.type == Resized) std::printf("size %dx%d\n", event.size.width, event.size.height);
  for (const std::string& path : event.paths) std::printf("dropped %s\n", path.c_str());
  return false;  // The event goes on to the next receiver.
}

}  // namespace

int main(int argc, char** argv) {
  return Example::main(argc, argv, [](Example& example) {
    using marsh::Key;
    using marsh::Scancode;
    marsh::Device& device = *example.device;
    const marsh::InputState& input = device.getInput();
    device.addEventReceiver(print);
    const auto cube = example.scene.addCube();
    example.scene.addCamera({0.0f, 2.0f, 3.0f}, {0.0f, 0.0f, 0.0f});

    float angle = 0.6f;
    while (example.run()) {
      // Keys go by their label, and scancodes by their place: on a French keyboard these four are ZQSD.
      if (input.wasKeyPressed(Key::F1)) device.setRelativeMouseMode(!device.isRelativeMouseMode());
      if (input.wasKeyPressed(Key::F2)) device.startTextInput();
      if (input.wasKeyPressed(Key::F11))
        device.setFullscreen(device.getWindowState() != marsh::WindowState::Fullscreen);
      glm::vec3 way(input.isScancodeDown(Scancode::D) - input.isScancodeDown(Scancode::A), 0,
                    input.isScancodeDown(Scancode::S) - input.isScancodeDown(Scancode::W));
      for (const marsh::Joystick& stick : input.getJoysticks()) way += glm::vec3(stick.getAxis(0), 0, stick.getAxis(1));
      if (device.isRelativeMouseMode()) angle += 0.005f * input.getMouseDelta().x;

      cube->setPosition(cube->getPosition() + 2.0f * static_cast<float>(device.getTimer().getDeltaTime()) * way);
      cube->setRotation(glm::angleAxis(angle, glm::vec3(0, 1, 0)));
      example.drawFrame();
    }
  });
}
