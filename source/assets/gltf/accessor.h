#pragma once

#include <glm/vec4.hpp>

#include <cstdint>
#include <span>
#include <string>
#include <vector>

namespace marsh::gltf {

struct Document;

/// Some elements of an accessor.
struct Selection {
  std::size_t count = 0;
  /// In rising order. If empty, the first `count`.
  std::vector<std::uint32_t> elements{};
};

/// Reads an accessor, whatever its component type, stride and sparse part. Reading spends the geometry budget.
class Accessor {
 public:
  /// Checks that the data lies within its views. `role` says what it is used as, for errors.
  Accessor(const Document& document, int index, std::string_view role);

  [[nodiscard]] std::size_t getCount() const { return count_; }
  [[nodiscard]] Selection selectAll() const { return {.count = count_}; }
  [[nodiscard]] int getComponentCount() const { return componentCount_; }
  /// Reads integers as fractions even if the file forgot to say so.
  Accessor& normalize();

  /// `T` is a float, a GLM vector or a matrix of 4x4, as wide as the elements; or `std::uint32_t` or `glm::uvec4`, for
  /// unsigned integers. `selection` lies within `getCount`. Throws `Error` on a number that is not finite.
  template <class T>
  [[nodiscard]] std::vector<T> read(const Selection& selection) const;
  /// The same, but numbers that are not finite are left for the caller.
  template <class T>
  [[nodiscard]] std::vector<T> readUnchecked(const Selection& selection) const;
  /// Reads elements of one to four components, and fills the rest with `padding`.
  [[nodiscard]] std::vector<glm::vec4> readPadded(const Selection& selection, float padding) const;
  /// Reads RGB or RGBA.
  [[nodiscard]] std::vector<glm::vec4> readColors(const Selection& selection);
  /// Reads every element, of exactly `components` each, as one list of numbers, finite or not.
  [[nodiscard]] std::vector<float> readNumbers(int components) const;

  /// Throws an `Error` that names this accessor.
  [[noreturn]] void refuse(std::string_view cause) const;

 private:
  /// Evenly spaced elements. Without data, they are all zero.
  struct Array {
    const std::uint8_t* data = nullptr;
    std::size_t stride = 0;
    int componentType = 0;
    bool isNormalized = false;
  };

  [[nodiscard]] Array locate(int view, std::size_t offset, std::size_t count, int componentType, int components) const;
  template <class T>
  static void convert(const Array& array, std::size_t first, const std::uint32_t* elements, std::span<T> out);
  template <class T>
  void applySparse(const Selection& selection, std::vector<T>& values) const;
  [[nodiscard]] std::vector<float> readNumbers(const Selection& selection, int components) const;

  const Document& document_;
  int index_;
  std::string role_;
  std::size_t count_;
  int componentCount_;
  Array dense_;
  std::size_t sparseCount_ = 0;
  Array sparseIndices_;
  Array sparseValues_;
};

}  // namespace marsh::gltf
