#pragma once

#include <ostream>
#include <vector>

#include "drivers/canvas.h"

namespace marsh::test {

/// Of the differences between two pictures, in steps of a channel.
struct Tolerance {
  double mean = 0.0;
  int maximum = 0;
};

struct Scene {
  const char* name;
  void (*draw)(VideoDriver&) = nullptr;
  /// How far a driver may be from the golden image.
  Tolerance tolerance{};
  bool hasLights = false;
  Size goldenSize{128, 128};
};

inline void PrintTo(const Scene& scene, std::ostream* stream) {
  *stream << scene.name;
}

/// Scenes that use every kind of shading, and that fill a picture of any size.
std::vector<Scene> listShadedScenes();
/// Scenes in which graphics APIs differ unless a driver takes care.
std::vector<Scene> listPitfallScenes();

Image render(const Scene& scene, VideoDriver& driver, Size size);

}  // namespace marsh::test
