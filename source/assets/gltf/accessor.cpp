#include "assets/gltf/accessor.h"

#include <marshlight/core/geometry.h>

#include <algorithm>
#include <array>
#include <type_traits>

#include "assets/finite.h"
#include "assets/gltf/document.h"
#include "core/fail.h"

namespace marsh::gltf {
namespace {

constexpr std::uint64_t kFreeZeros = 1'000'000;
constexpr std::string_view kNotFinite = "holds a number that is not finite";

template <class T>
constexpr bool kIsInteger = std::is_same_v<T, std::uint32_t> || std::is_same_v<T, glm::uvec4>;
template <class T>
using ComponentOf = std::conditional_t<kIsInteger<T>, std::uint32_t, float>;
constexpr std::size_t kComponentSize = 4;
template <class T>
constexpr std::size_t kComponentCount = sizeof(T) / kComponentSize;

template <class Stored, class T>
T readElement(const std::uint8_t* bytes, bool isNormalized) {
  std::array<ComponentOf<T>, kComponentCount<T>> components;
  for (std::size_t i = 0; i < components.size(); ++i) {
    const auto stored = readLittleEndian<Stored>(bytes + i * sizeof(Stored));
    components[i] = static_cast<ComponentOf<T>>(stored);
    if constexpr (!kIsInteger<T> && std::is_integral_v<Stored>) {
      constexpr auto kLargest = static_cast<float>(std::numeric_limits<Stored>::max());
      if (isNormalized) components[i] = std::max(components[i] / kLargest, -1.0f);
    }
  }
  return std::bit_cast<T>(components);
}

bool isUnsigned(int componentType) {
  return componentType == TINYGLTF_COMPONENT_TYPE_UNSIGNED_BYTE ||
         componentType == TINYGLTF_COMPONENT_TYPE_UNSIGNED_SHORT ||
         componentType == TINYGLTF_COMPONENT_TYPE_UNSIGNED_INT;
}

}  // namespace

Accessor::Accessor(const Document& document, int index, std::string_view role)
    : document_(document), index_(index), role_(role) {
  const tinygltf::Accessor& source = document.model.accessors[index];
  count_ = source.count;
  componentCount_ = tinygltf::GetNumComponentsInType(static_cast<std::uint32_t>(source.type));
  if (source.type == TINYGLTF_TYPE_MAT2) refuse("must not be a MAT2");
  // Zeros cost the file nothing, but real ones stand beside other data for the same vertices.
  if (const std::uint64_t limit = kFreeZeros + document.totalBufferSize; source.bufferView < 0 && count_ > limit) {
    refuse(fmt::format("has no bufferView, and its count of {} is above the limit of {}", count_, limit));
  }
  dense_ = locate(source.bufferView, source.byteOffset, count_, source.componentType, componentCount_);
  if (const auto& sparse = source.sparse; sparse.isSparse) {
    sparseCount_ = static_cast<std::size_t>(sparse.count);
    sparseIndices_ = locate(sparse.indices.bufferView, static_cast<std::size_t>(sparse.indices.byteOffset),
                            sparseCount_, sparse.indices.componentType, 1);
    sparseValues_ = locate(sparse.values.bufferView, static_cast<std::size_t>(sparse.values.byteOffset), sparseCount_,
                           source.componentType, componentCount_);
  }
  if (source.normalized) normalize();
}

Accessor& Accessor::normalize() {
  dense_.isNormalized = sparseValues_.isNormalized = true;
  return *this;
}

void Accessor::refuse(std::string_view cause) const {
  fail("accessors[{}] ({}) {}", index_, role_, cause);
}

Accessor::Array Accessor::locate(int view, std::size_t offset, std::size_t count, int componentType,
                                 int components) const {
  if (view < 0 || count == 0) return {.componentType = componentType};
  const auto componentSize = tinygltf::GetComponentSizeInBytes(static_cast<std::uint32_t>(componentType));
  const std::size_t size = static_cast<std::size_t>(componentSize) * static_cast<std::size_t>(components);
  const std::size_t statedStride = document_.model.bufferViews[view].byteStride;
  const std::size_t stride = statedStride == 0 ? size : statedStride;
  if (stride < size) refuse(fmt::format("has elements of {} bytes, but a byteStride of {}", size, stride));
  const ByteSpan bytes = document_.views[view];
  if (offset + std::uint64_t{stride} * (count - 1) + size > bytes.size()) {
    refuse(fmt::format("runs past the end of bufferViews[{}]", view));
  }
  return {.data = &bytes[offset], .stride = stride, .componentType = componentType};
}

/// Fills `out`, which starts as zeros, with the listed `elements`, or with those from `first` on if there is no list.
template <class T>
void Accessor::convert(const Array& array, std::size_t first, const std::uint32_t* elements, std::span<T> out) {
  if (!array.data) return;
  const auto convertFrom = [&]<class Stored>(Stored) {
    if (std::is_same_v<Stored, ComponentOf<T>> && !elements && array.stride == sizeof(T)) {
      std::memcpy(static_cast<void*>(out.data()), array.data + first * sizeof(T), out.size_bytes());
      return;
    }
    for (std::size_t i = 0; i < out.size(); ++i) {
      const std::size_t element = elements ? elements[first + i] : first + i;
      out[i] = readElement<Stored, T>(array.data + element * array.stride, array.isNormalized);
    }
  };
  if (array.componentType == TINYGLTF_COMPONENT_TYPE_UNSIGNED_BYTE) convertFrom(std::uint8_t{});
  if (array.componentType == TINYGLTF_COMPONENT_TYPE_UNSIGNED_SHORT) convertFrom(std::uint16_t{});
  if (array.componentType == TINYGLTF_COMPONENT_TYPE_UNSIGNED_INT) convertFrom(std::uint32_t{});
  if constexpr (!kIsInteger<T>) {
    if (array.componentType == TINYGLTF_COMPONENT_TYPE_BYTE) convertFrom(std::int8_t{});
    if (array.componentType == TINYGLTF_COMPONENT_TYPE_SHORT) convertFrom(std::int16_t{});
    if (array.componentType == TINYGLTF_COMPONENT_TYPE_FLOAT) convertFrom(float{});
  }
}

template <class T>
void Accessor::applySparse(const Selection& selection, std::vector<T>& values) const {
  std::vector<std::uint32_t> indices(sparseCount_);
  convert(sparseIndices_, 0, nullptr, std::span(indices));
  for (std::size_t entry = 0; entry < sparseCount_; ++entry) {
    const std::uint32_t element = indices[entry];
    if (element >= count_) refuse(fmt::format("has the sparse index {}, but only {} elements", element, count_));
    std::size_t slot = element;
    if (!selection.elements.empty()) {
      const auto found = std::ranges::lower_bound(selection.elements, element);
      if (found == selection.elements.end() || *found != element) continue;
      slot = static_cast<std::size_t>(found - selection.elements.begin());
    }
    if (slot < values.size()) convert(sparseValues_, entry, nullptr, std::span(&values[slot], 1));
  }
}

template <class T>
std::vector<T> Accessor::readUnchecked(const Selection& selection) const {
  if (std::cmp_not_equal(componentCount_, kComponentCount<T>)) {
    refuse(fmt::format("has the wrong type: {} components where {} are needed", componentCount_, kComponentCount<T>));
  }
  if (kIsInteger<T> && !isUnsigned(dense_.componentType)) refuse("must hold unsigned integers");
  document_.context.geometryBudget.spend((std::uint64_t{selection.count} + sparseCount_) * sizeof(T));

  std::vector<T> values(selection.count);
  if (values.empty()) return values;
  convert(dense_, 0, selection.elements.empty() ? nullptr : selection.elements.data(), std::span(values));
  applySparse(selection, values);
  return values;
}

template <class T>
std::vector<T> Accessor::read(const Selection& selection) const {
  std::vector<T> values = readUnchecked<T>(selection);
  if (!kIsInteger<T> && !areFinite(values)) refuse(kNotFinite);
  return values;
}

std::vector<float> Accessor::readNumbers(const Selection& selection, int components) const {
  const auto flatten = [](const auto& elements) {
    const auto* const first = reinterpret_cast<const float*>(elements.data());
    return std::vector<float>(first, first + std::span(elements).size_bytes() / sizeof(float));
  };
  if (components == 1) return readUnchecked<float>(selection);
  if (components == 2) return flatten(readUnchecked<glm::vec2>(selection));
  return components == 3 ? flatten(readUnchecked<glm::vec3>(selection)) : flatten(readUnchecked<glm::vec4>(selection));
}

std::vector<float> Accessor::readNumbers(int components) const {
  return readNumbers(selectAll(), components);
}

std::vector<glm::vec4> Accessor::readPadded(const Selection& selection, float padding) const {
  if (componentCount_ >= 4) return read<glm::vec4>(selection);
  const std::vector<float> numbers = readNumbers(selection, componentCount_);
  if (!areFinite(numbers)) refuse(kNotFinite);
  document_.context.geometryBudget.spend(selection.count * sizeof(glm::vec4) - std::span(numbers).size_bytes());
  std::vector<glm::vec4> values(selection.count, glm::vec4(padding));
  const float* number = numbers.data();
  for (glm::vec4& value : values) {
    for (int component = 0; component < componentCount_; ++component) value[component] = *number++;
  }
  return values;
}

std::vector<glm::vec4> Accessor::readColors(const Selection& selection) {
  normalize();
  return componentCount_ == 3 ? readPadded(selection, 1.0f) : read<glm::vec4>(selection);
}

template std::vector<std::uint32_t> Accessor::read(const Selection&) const;
template std::vector<float> Accessor::read(const Selection&) const;
template std::vector<glm::uvec4> Accessor::read(const Selection&) const;
template std::vector<glm::vec2> Accessor::readUnchecked(const Selection&) const;
template std::vector<glm::vec3> Accessor::read(const Selection&) const;
template std::vector<glm::vec4> Accessor::read(const Selection&) const;
template std::vector<glm::mat4> Accessor::read(const Selection&) const;
template std::vector<glm::vec3> Accessor::readUnchecked(const Selection&) const;
template std::vector<glm::vec4> Accessor::readUnchecked(const Selection&) const;

}  // namespace marsh::gltf
