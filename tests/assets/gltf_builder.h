#pragma once

#include <gtest/gtest.h>
#include <marshlight/assets/model_data.h>
#include <marshlight/io/file_system.h>

#include <nlohmann/json_fwd.hpp>
#include <random>

namespace marsh::test {

using Bytes = std::vector<std::uint8_t>;
using Points = std::vector<glm::vec3>;
using Indices = std::vector<std::uint32_t>;

/// Builds a glTF file and loads it. It starts as one node, whose mesh is a triangle with the positions of accessor 0.
class Gltf : public testing::Test {
 protected:
  Gltf();
  ~Gltf() override;

  /// Sets the value at a JSON pointer. One that does not start with a slash starts at the first primitive.
  void set(const std::string& pointer, const std::string& json);
  /// Makes the list at `pointer` hold `count` entries, in each of which # becomes its index plus `first`.
  void repeat(const std::string& pointer, int count, const std::string& json, int first = 0);

  /// Each of these returns the index of what it added.
  template <class T>
  std::string addView(const std::vector<T>& values) {
    return addBytes(values.data(), values.size() * sizeof(T));
  }
  template <class T>
  std::string addAccessor(int components, const std::vector<T>& values) {
    constexpr int kInteger = 5118 + 2 * sizeof(T) + (std::is_signed_v<T> ? 0 : 1);
    constexpr int kWide = std::is_floating_point_v<T> ? 5126 : 5125;
    return addAccessorOf(addView(values), sizeof(T) == 4 ? kWide : kInteger, components, values.size());
  }
  /// Gives the triangle a material whose base colour is the image `json`.
  void addTexture(const std::string& json);

  [[nodiscard]] std::string toJson(const std::string& bufferUri) const;
  [[nodiscard]] Bytes toGlb() const;

  ModelData load(const std::string& path);
  ModelData loadBytes(Bytes bytes);
  ModelData load() { return loadBytes(toGlb()); }
  MeshData loadMesh() { return load().meshes.at(0); }
  /// Passes when loading fails with a message that holds the file's name and `cause`.
  testing::AssertionResult isRefused(std::string_view cause) { return isRefused(toGlb(), cause); }
  testing::AssertionResult isRefused(Bytes bytes, std::string_view cause);
  /// The same, for the file with one change, which is then taken back.
  testing::AssertionResult isRefusedWith(const std::string& pointer, const std::string& json, std::string_view cause);
  /// The file with some of its JSON values replaced by others.
  Bytes mutateValues(std::mt19937& random);

  const Points triangle = {{0, 0, 0}, {1.5f, 0, 0}, {0, 1, 0}};
  FileSystem files;
  Bytes buffer;
  /// Of the last load.
  std::vector<std::string> warnings;

 private:
  std::string addBytes(const void* bytes, std::size_t size);
  std::string addAccessorOf(const std::string& view, int componentType, int components, std::size_t values);

  std::unique_ptr<nlohmann::json> root_;
};

/// The corners of everything that the model draws, at rest, in its own space and in the order of its nodes.
Points listCorners(const ModelData& model);
testing::AssertionResult areNear(const Points& actual, const Points& expected, float tolerance = 1e-5f);

}  // namespace marsh::test
