#pragma once

#include <gtest/gtest.h>
#include <marshlight/scene/scene_manager.h>

#include <glm/geometric.hpp>

#include "drivers/canvas.h"
#include "scene/scene_fixture.h"
#include "support/allocations.h"
#include "support/expect_error.h"

namespace marsh::test {

/// A device that draws nothing, and counts.
class NodesTest : public testing::Test {
 public:
  const FrameStatistics& drawFrame() {
    driver.beginScene();
    scene.drawAll();
    driver.endScene();
    return driver.getStatistics();
  }
  /// How often `playFrame` allocates in five frames, after five to warm up.
  template <class PlayFrame>
  static std::size_t countSteadyAllocations(const PlayFrame& playFrame) {
    for (int frame = 0; frame < 5; ++frame) playFrame();
    const std::size_t before = getAllocationCount();
    for (int frame = 0; frame < 5; ++frame) playFrame();
    return getAllocationCount() - before;
  }

  Ref<Device> device = openDevice({.driver = DriverType::Null, .size = {800, 400}});
  VideoDriver& driver = device->getVideoDriver();
  SceneManager& scene = device->getSceneManager();
};

}  // namespace marsh::test
