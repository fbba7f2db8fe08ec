#pragma once

#include <gtest/gtest.h>
#include <marshlight/assets/image_io.h>
#include <marshlight/core/logger.h>
#include <marshlight/io/file_system.h>

#include <glm/geometric.hpp>

#include <algorithm>

#include "assets/model_loader.h"
#include "core/job_pool.h"
#include "support/expect_error.h"

namespace marsh::test {

using Points = std::vector<glm::vec3>;

/// An attribute at each corner that a mesh draws.
template <class Value>
std::vector<Value> atCorners(const MeshData& mesh, const std::vector<Value>& values) {
  if (mesh.indices.empty()) return values;
  std::vector<Value> result;
  result.reserve(mesh.indices.size());
  for (const std::uint32_t index : mesh.indices) result.push_back(values.at(index));
  return result;
}

inline Points cornersOf(const MeshData& mesh) {
  return atCorners(mesh, mesh.positions);
}

/// The area of triangles, seen from +Z. One that faces away fails the test.
inline double measureFrontArea(const Points& corners) {
  double sum = 0.0;
  std::size_t reversed = 0;
  for (std::size_t i = 0; i < corners.size(); i += 3) {
    const glm::dvec3 first(corners[i]);
    const double area = glm::cross(glm::dvec3(corners[i + 1]) - first, glm::dvec3(corners[i + 2]) - first).z / 2.0;
    reversed += area < 0.0 ? 1 : 0;
    sum += area;
  }
  EXPECT_EQ(reversed, 0u);
  return sum;
}

template <class Vector>
testing::AssertionResult isNear(const Vector& actual, const Vector& expected) {
  if (glm::distance(actual, expected) < 1e-3f) return testing::AssertionSuccess();
  testing::AssertionResult result = testing::AssertionFailure();
  for (int i = 0; i < Vector::length(); ++i) result << actual[i] << " for " << expected[i] << "; ";
  return result;
}

/// Loads files from memory.
class MeshFiles : public testing::Test {
 protected:
  MeshFiles() {
    logger.setSink([this](LogLevel /*level*/, std::string_view message) { warnings.emplace_back(message); });
  }

  void add(std::string_view path, std::string_view bytes) { files.addMemoryFile(path, {bytes.begin(), bytes.end()}); }

  void addRow(std::string_view path, std::initializer_list<Color> pixels) {
    Image image({static_cast<int>(pixels.size()), 1});
    std::ranges::copy(pixels, image.getPixels().begin());
    files.addMemoryFile(path, encodePng(image));
  }

  ModelData load(std::string_view path, std::string_view bytes) {
    add(path, bytes);
    return loadModelData(files, path, jobs, logger, options);
  }

  testing::AssertionResult isRefused(std::string_view path, std::string_view bytes, std::string_view cause) {
    return failsWith([&] { load(path, bytes); }, {path, cause});
  }

  FileSystem files;
  JobPool jobs{3};
  Logger logger;
  LoadOptions options;
  std::vector<std::string> warnings;
};

}  // namespace marsh::test
