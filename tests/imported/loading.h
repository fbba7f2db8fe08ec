#pragma once

#include <gtest/gtest.h>
#include <marshlight/assets/image_io.h>
#include <marshlight/core/logger.h>
#include <marshlight/io/file_system.h>

#include <glm/gtc/quaternion.hpp>

#include "assets/model_loader.h"
#include "core/job_pool.h"
#include "support/expect_error.h"

namespace marsh::test {

/// The bytes of numbers, and of texts each with its zero.
template <class... Values>
std::string pack(const Values&... values) {
  std::string bytes;
  (bytes.append(reinterpret_cast<const char*>(&values), sizeof values), ...);
  return bytes;
}

inline testing::AssertionResult isNear(const glm::vec3& found, const glm::vec3& wanted) {
  if (glm::distance(found, wanted) < 1e-3f) return testing::AssertionSuccess();
  return testing::AssertionFailure() << "found " << found.x << ", " << found.y << ", " << found.z;
}

inline glm::mat4 getWorld(const ModelData& model, std::size_t index) {
  const ModelData::Node& node = model.nodes[index];
  glm::mat4 local = glm::mat4_cast(node.rotation);
  for (int axis = 0; axis < 3; ++axis) local[axis] *= node.scale[axis];
  local[3] = glm::vec4(node.position, 1.0f);
  return node.parent ? getWorld(model, *node.parent) * local : local;
}

/// Where the front of a mesh's first triangle faces.
inline glm::vec3 getFacing(const MeshData& mesh) {
  const auto corner = [&](int index) { return mesh.positions[mesh.indices[index]]; };
  return glm::normalize(glm::cross(corner(1) - corner(0), corner(2) - corner(0)));
}

class Loading : public testing::Test {
 protected:
  Loading() {
    Image image({2, 1}, {255, 0, 0, 255});
    image.setPixel(1, 0, {0, 0, 0, 255});
    files.addMemoryFile("a.png", encodePng(image));
    files.addMemoryFile("b.png", encodePng(Image({1, 1}, {0, 255, 0, 255})));
  }

  ModelData loadPath(const std::string& path) {
    Logger logger(LogLevel::Warning, [this](LogLevel, std::string_view text) { warnings.emplace_back(text); });
    return loadModelData(files, path, jobs, logger, options);
  }

  ModelData load(const std::string& path, std::string_view bytes) {
    files.addMemoryFile(path, {bytes.begin(), bytes.end()});
    return loadPath(path);
  }

  FileSystem files;
  JobPool jobs{1};
  LoadOptions options;
  std::vector<std::string> warnings;
};

}  // namespace marsh::test
