// Succeeds if one effect, compiled ahead and loaded at run time, turns red into green and then blue.
#include <marshlight/marshlight.h>
#include <marshlight/video/shader_compiler.h>

#include "swap-colors.glsl.h"

int main() {
  const auto device = marsh::createDevice({.driver = marsh::DriverType::Software, .size = {8, 8}, .headless = true});
  auto& driver = device->getVideoDriver();
  driver.setPostEffects({marsh::PostEffect::create(createSwapColorsShader()),
                         marsh::PostEffect::create(marsh::loadShader(device->getFileSystem(), "swap-colors.glsl"))});
  driver.beginScene({255, 0, 0});
  driver.endScene();
  return driver.readPixels().getPixel(4, 4) == marsh::Color{0, 0, 255} ? 0 : 1;
}
