// Ripples: a mesh whose vertices are worked out anew for every frame.
#include <glm/common.hpp>

#include <cmath>

#include "example.h"

namespace {

constexpr std::uint32_t kSide = 128;

void ripple(marsh::MeshData& data, float time) {
  for (std::uint32_t vertex = 0; vertex < kSide * kSide; ++vertex) {
    const glm::vec2 place = glm::vec2(vertex % kSide, vertex / kSide) * (4.0f / (kSide - 1)) - 2.0f;
    float height = 0.0f;
    glm::vec2 slope(0.0f);
    for (const glm::vec2 source : {glm::vec2(-0.8f, 0.3f), glm::vec2(0.9f, -0.4f)}) {
      const float phase = 9.0f * glm::distance(place, source) - 4.0f * time;
      height += 0.05f * std::cos(phase);
      slope -= 0.45f * std::sin(phase) * glm::normalize(place - source);
    }
    data.positions[vertex] = {place.x, height, place.y};
    data.normals[vertex] = glm::normalize(glm::vec3(-slope.x, 1.0f, -slope.y));
    data.colors[vertex] = glm::mix(glm::vec4(0.01f, 0.05f, 0.3f, 1), glm::vec4(0.1f, 0.7f, 0.7f, 1), 0.5f + 5 * height);
  }
}

}  // namespace

int main(int argc, char** argv) {
  return Example::main(argc, argv, [](Example& example) {
    marsh::MeshData data{.positions = std::vector<glm::vec3>(kSide * kSide),
                         .normals = std::vector<glm::vec3>(kSide * kSide),
                         .colors = std::vector<glm::vec4>(kSide * kSide)};
    for (std::uint32_t at = 0; at < kSide * (kSide - 1); ++at) {
      if (at % kSide == kSide - 1) continue;
      data.indices.insert(data.indices.end(), {at, at + kSide, at + kSide + 1, at, at + kSide + 1, at + 1});
    }
    ripple(data, 0.0f);
    const auto mesh = marsh::Mesh::create(data);
    example.scene.addMeshNode(mesh, marsh::Material::create({.roughness = 0.3f, .doubleSided = true}));
    example.scene.addOrbitCamera()->setAngles(0.5f, 0.55f);

    while (example.run()) {
      ripple(data, example.getTime());
      mesh->update(data);
      example.drawFrame();
    }
  });
}
