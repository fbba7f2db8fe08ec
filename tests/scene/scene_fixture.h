#pragma once

#include <gtest/gtest.h>
#include <marshlight/core/logger.h>
#include <marshlight/io/file_system.h>
#include <marshlight/scene/scene_manager.h>
#include <marshlight/video/video_driver.h>

#include <glm/geometric.hpp>

#include <memory>
#include <vector>

#include "core/job_pool.h"
#include "video/recorder.h"

namespace marsh::test {

/// A scene whose frames are recorded, with no device.
struct Stage {
  explicit Stage(int threads = 2) : jobs(threads) {}

  const FrameStatistics& drawFrame() {
    recording.passes.clear();
    driver.beginScene();
    scene.drawAll();
    driver.endScene();
    return driver.getStatistics();
  }
  /// The world transforms of the last frame, in drawing order.
  [[nodiscard]] const std::vector<glm::mat4x3>& getDrawn() const { return recording.passes.at(0).instances; }

  JobPool jobs;
  Logger logger;
  FileSystem files;
  Recording recording;
  VideoDriver driver{std::make_unique<Recorder>(recording), {800, 400}, jobs, logger};
  SceneManager scene{driver, files, jobs, logger};
};

class SceneTest : public testing::Test, public Stage {};

inline testing::AssertionResult isClose(const glm::vec3& actual, const glm::vec3& expected, float tolerance = 1e-5f) {
  if (glm::distance(actual, expected) <= tolerance) return testing::AssertionSuccess();
  return testing::AssertionFailure() << "(" << actual.x << ", " << actual.y << ", " << actual.z << ") is not ("
                                     << expected.x << ", " << expected.y << ", " << expected.z << ")";
}

}  // namespace marsh::test
