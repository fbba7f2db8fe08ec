// Meshes of your own: a grid of lines, and a spiral of coloured points.
#include <cmath>

#include "example.h"

int main(int argc, char** argv) {
  return Example::main(argc, argv, [](Example& example) {
    marsh::MeshData grid{.topology = marsh::Topology::Lines};
    for (int line = -5; line <= 5; ++line) {
      grid.positions.insert(grid.positions.end(), {{line, 0, -5}, {line, 0, 5}, {-5, 0, line}, {5, 0, line}});
    }
    example.scene.addMeshNode(marsh::Mesh::create(grid), marsh::Material::create({.baseColor = {0.3f, 0.3f, 0.3f, 1}}));

    marsh::MeshData spiral{.topology = marsh::Topology::Points};
    for (int point = 0; point < 2000; ++point) {
      const float angle = 2.39996f * static_cast<float>(point);  // The golden angle spreads points evenly.
      const float out = std::sqrt(static_cast<float>(point) / 2000.0f);
      const float height = std::exp(-5.0f * out * out);
      spiral.positions.emplace_back(4.5f * out * std::cos(angle), 0.3f + 3.5f * height, 4.5f * out * std::sin(angle));
      spiral.colors.emplace_back(height, 0.45f, 1.0f - height, 1.0f);
    }
    example.scene.addMeshNode(marsh::Mesh::create(spiral), marsh::Material::create({.pointSize = 4.0f}));

    example.scene.addOrbitCamera();
    while (example.run()) example.drawFrame();
  });
}
