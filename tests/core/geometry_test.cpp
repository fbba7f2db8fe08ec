#include <gtest/gtest.h>
#include <marshlight/core/geometry.h>

namespace marsh {
namespace {

TEST(Box, StartsEmptyAndIgnoresEmptyBoxes) {
  Box box;
  box.add(Box{});
  EXPECT_TRUE(box.isEmpty());
  EXPECT_TRUE(box.transformed(glm::mat4x3(1.0f)).isEmpty());
  box.add(glm::vec3(1, 2, 3));
  box.add(Box{});
  EXPECT_EQ(box.getSize(), glm::vec3(0));
}

TEST(Box, FollowsATurnAMirrorAndAShift) {
  const Box box = Box{{0, 0, 0}, {1, 2, 3}}.transformed({{0, 1, 0}, {-1, 0, 0}, {0, 0, -2}, {10, 20, 30}});
  EXPECT_EQ(box.min, glm::vec3(8, 20, 24));
  EXPECT_EQ(box.max, glm::vec3(10, 21, 30));
}

}  // namespace
}  // namespace marsh
