// A galaxy of coloured points, which are replaced in every frame as a simulation's would be.
#include <glm/common.hpp>

#include <cmath>
#include <vector>

#include "example.h"

int main(int argc, char** argv) {
  return Example::main(argc, argv, [](Example& example) {
    std::vector<glm::vec3> positions;
    std::vector<marsh::Color> colors;
    marsh::ParticleRandom random(1);
    for (int star = 0; star < 150'000; ++star) {
      const float out = std::pow(random.next(), 1.5f);
      const float angle = 2.0944f * static_cast<float>(star % 3) + 5.5f * out;
      const float stray = std::pow(random.next(), 2.5f);
      const glm::vec3 scatter = random.nextDirection() * stray * glm::vec3(0.25f, 0.12f - 0.09f * out, 0.25f);
      positions.push_back(glm::vec3(std::cos(angle), 0.0f, std::sin(angle)) * out + scatter);
      const glm::vec3 tint = glm::mix(glm::vec3(1.0f, 0.7f, 0.35f), glm::vec3(0.15f, 0.3f, 1.0f), std::sqrt(out));
      colors.push_back(marsh::Color::fromLinear({tint * (1.1f - stray), 1.0f}));
    }
    const auto cloud = example.scene.add(marsh::PointCloudNode::create(positions, colors));
    cloud->setPointSize(1.0f);
    const auto camera = example.scene.addOrbitCamera();
    camera->setAngles(0.3f, 0.6f);
    camera->setTarget({0.0f, -0.12f, 0.0f});
    camera->setDistance(2.5f);

    while (example.run()) {
      const auto seconds = static_cast<float>(example.device->getTimer().getDeltaTime());
      for (glm::vec3& position : positions) {
        position += glm::vec3(position.z, 0.0f, -position.x) * (0.3f * seconds / (1.0f + glm::length(position)));
      }
      cloud->setPoints(positions, colors);
      example.drawFrame();
    }
  });
}
