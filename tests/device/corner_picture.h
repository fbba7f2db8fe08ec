#pragma once

#include <marshlight/video/video_driver.h>

namespace marsh::test {

inline constexpr Color kCornerColor{255, 0, 0};
inline constexpr Color kBackground{16, 130, 222};

/// Draws a frame whose top left quarter is kCornerColor.
inline void drawCorner(VideoDriver& driver, Color background = kBackground) {
  const auto mesh = Mesh::create(
      {.positions = {{-1, 0, 0.5f}, {0, 0, 0.5f}, {0, 1, 0.5f}, {-1, 1, 0.5f}}, .indices = {0, 1, 2, 0, 2, 3}});
  const auto material = Material::create({.shading = Shading::Unlit, .baseColor = {1, 0, 0, 1}});
  driver.beginScene(background);
  driver.setView({});
  driver.drawMesh(*mesh, *material);
  driver.endScene();
}

/// What drawCorner must give, for even sides.
inline Image makeCornerImage(Size size, Color background = kBackground) {
  Image image(size, background);
  for (int y = 0; y < size.height / 2; ++y) {
    for (int x = 0; x < size.width / 2; ++x) image.setPixel(x, y, kCornerColor);
  }
  return image;
}

}  // namespace marsh::test
