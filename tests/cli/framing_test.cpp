#include "cli/framing.h"

#include <gtest/gtest.h>
#include <marshlight/video/mesh.h>

namespace marsh::test {
namespace {

/// How many moments of a five-minute slide are looked at to frame it, if its model has so many nodes.
int countMoments(std::size_t nodeCount) {
  const Ref<Mesh> mesh = Mesh::create({.positions = {{0, 0, 0}, {1, 0, 0}, {0, 1, 0}}});
  int moments = 0;
  const auto visitAt = [&](double seconds, const MeshVisitor& visit) {
    ++moments;
    glm::mat4x3 transform(1.0f);
    transform[3].x = static_cast<float>(seconds);
    visit({*mesh, nullptr, transform, {}, 0});
    return nodeCount;
  };
  const cli::Subject subject{visitAt, 300.0};
  const Box bounds = cli::findBounds(subject);
  EXPECT_EQ(bounds.min.x, 0.0f);
  EXPECT_EQ(bounds.max.x, 301.0f);
  const Ref<OrbitCamera> camera = OrbitCamera::create();
  cli::frameSubject(*camera, {160, 120}, subject, bounds.getCenter(), false);
  EXPECT_GT(camera->getDistance(), 150.0f);
  return moments;
}

TEST(ClipFraming, LooksAtFewerMomentsOfALargerModel) {
  EXPECT_GT(countMoments(100), 300 * 60);
  EXPECT_LT(countMoments(10'000), 500);
  EXPECT_LT(countMoments(1'000'000), 20);
}

}  // namespace
}  // namespace marsh::test
