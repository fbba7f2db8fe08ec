#pragma once

#include <marshlight/marshlight.h>

#include <optional>
#include <string>
#include <vector>

/// What the examples share: their flags, a device, and saving the last frame.
class Example {
 public:
  /// Reads `--driver NAME --headless --size WxH --frames N -o FILE.png`, makes the device and calls `body`. Returns the
  /// exit code.
  static int main(int argc, char** argv, void (*body)(Example&), bool takesManyFiles = false);

  /// Like `Device::run`, and also false once the frames that were asked for are drawn. Escape closes the window.
  bool run();
  /// Draws the scene as one whole frame.
  void drawFrame();
  /// Seconds. With `--frames` or `--headless`, each frame takes exactly 1/60.
  [[nodiscard]] float getTime() const;

  marsh::Ref<marsh::Device> device;
  marsh::VideoDriver& driver;
  marsh::SceneManager& scene;
  /// The argument that is not a flag, or empty.
  std::string file;
  /// All such arguments, for an example that takes many.
  std::vector<std::string> files;

 private:
  Example(const marsh::CreationParameters& parameters, std::optional<int> frames);

  std::optional<int> framesLeft_;
};
