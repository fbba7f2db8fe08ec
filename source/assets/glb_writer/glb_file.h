#pragma once

#include <memory>
#include <set>
#include <vector>

#include "assets/glb_writer/json_text.h"
#include "core/bytes.h"
#include "core/fail.h"

namespace marsh::glb {

/// What data is for. glTF lets no view serve two of these.
enum class Use : std::uint8_t { Vertices, Indices, Times, Keys, Matrices, Image, Other };

struct AccessorOptions {
  Use use = Use::Other;
  bool hasBounds = false;
  /// Stores only the elements that are not zero, if that saves much.
  bool maySkipZeros = false;
};

/// Throws `Error` if there is no such item.
template <class T>
const T& pick(const std::vector<T>& items, std::size_t index, std::string_view kind) {
  if (index >= items.size()) fail("there is no {} {} among {}", kind, index, items.size());
  return items[index];
}

/// The file that is being put together: its binary data, each piece once, and what all its parts share.
class GlbFile {
 public:
  /// `data` is not copied, and must live until `finish`.
  std::size_t addView(ByteSpan data, Use use, std::size_t stride = 0);

  /// `T` is an unsigned integer, a float, or a GLM vector or matrix of 4x4. The same holds for `elements`.
  template <class T>
  std::size_t addAccessor(const std::vector<T>& elements, const AccessorOptions& options = {}) {
    const ByteSpan bytes(reinterpret_cast<const std::uint8_t*>(elements.data()), elements.size() * sizeof(T));
    if constexpr (std::is_arithmetic_v<T>) {
      return addArray(bytes, describe<T>(sizeof(T)), options);
    } else {
      return addArray(bytes, describe<typename T::value_type>(sizeof(T)), options);
    }
  }
  /// The same, for elements that the file is to keep.
  template <class T>
  std::size_t addAccessor(std::vector<T>&& elements, const AccessorOptions& options = {}) {
    return addAccessor(keep(std::move(elements)), options);
  }
  /// For elements of `width` floats each.
  std::size_t addNumbers(std::vector<float> numbers, std::size_t width, const AccessorOptions& options);

  template <class T>
  const std::vector<T>& keep(std::vector<T> elements) {
    const auto kept = std::make_shared<std::vector<T>>(std::move(elements));
    kept_.push_back(kept);
    return *kept;
  }

  /// Declares an extension, and sets it in `extensions`, unless `value` is empty.
  void extend(JsonObject& extensions, const char* name, const JsonObject& value);
  /// Sets the engine's own extension as the only one of `object`, unless `value` is empty.
  void setOwn(JsonObject& object, const JsonObject& value);
  void declare(const char* extension) { extensions_.insert(extension); }

  /// Warns if `name` is not UTF-8.
  std::string checkName(std::string name);
  void warn(std::string message) { warnings_.insert(std::move(message)); }
  [[nodiscard]] const std::set<std::string>& getWarnings() const { return warnings_; }

  /// Sets one of the top-level lists. Throws `Error` if the loader would refuse so long a one.
  static void setList(JsonObject& owner, const char* key, const JsonList& list, std::size_t most);
  /// Adds the buffer and what describes it to `root`. Throws `Error` past `maxSize` bytes.
  [[nodiscard]] std::vector<std::uint8_t> finish(JsonObject root, std::uint64_t maxSize) const;

 private:
  struct Format {
    int componentType;
    std::size_t components;
    std::size_t elementSize;
  };

  struct View {
    ByteSpan data;
    Use use;
    std::size_t stride;
  };

  template <class Component>
  static Format describe(std::size_t elementSize) {
    constexpr int kUnsignedShort = 5123;
    constexpr int kUnsignedInt = 5125;
    constexpr int kFloat = 5126;
    constexpr int kInteger = sizeof(Component) == 2 ? kUnsignedShort : kUnsignedInt;
    return {std::is_same_v<Component, float> ? kFloat : kInteger, elementSize / sizeof(Component), elementSize};
  }

  std::size_t addArray(ByteSpan data, const Format& format, const AccessorOptions& options);
  /// False if it is not worth it.
  bool storeSparsely(JsonObject& accessor, ByteSpan data, const Format& format);

  JsonList accessors_;
  JsonList viewList_;
  std::vector<View> views_;
  std::unordered_multimap<std::size_t, std::size_t> viewsByHash_;
  std::uint64_t binarySize_ = 0;
  std::uint64_t skippedSize_ = 0;
  std::vector<std::shared_ptr<const void>> kept_;
  std::set<std::string_view> extensions_;
  std::set<std::string> warnings_;
};

}  // namespace marsh::glb
