#pragma once

#include "drivers/canvas.h"

namespace marsh::test {

/// Draws a frame whose top left quarter has `color`, from a mesh and a texture that die before the frame is shown.
inline void drawQuarter(VideoDriver& driver, Color color) {
  const auto material = unlit();
  material->baseColorMap.texture = solidTexture(color);
  driver.beginScene(kBlue);
  driver.setView({.projection = flatProjection()});
  driver.drawMesh(*Mesh::create(squareData()), *material, placed({-0.5f, 0.5f, 0}, glm::vec3(0.5f)));
  material->baseColorMap.texture = nullptr;
  driver.endScene();
}

/// What drawQuarter must give, for even sides.
inline Image makeQuarterImage(Size size, Color color) {
  return makeImage(size, [&](int x, int y) { return x < size.width / 2 && y < size.height / 2 ? color : kBlue; });
}

inline testing::AssertionResult drawsQuarter(VideoDriver& driver, Color color = kRed) {
  drawQuarter(driver, color);
  return isNear(driver.readPixels(), makeQuarterImage(driver.getScreenSize(), color), 0);
}

}  // namespace marsh::test
