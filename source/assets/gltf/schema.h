#pragma once

#include <cstddef>
#include <cstdint>
#include <string_view>
#include <vector>

namespace marsh::gltf {

/// The most nodes, meshes, accessors, buffers or buffer views of a file, and the most of anything else.
inline constexpr std::size_t kLongList = 1'000'000;
inline constexpr std::size_t kShortList = 100'000;
inline constexpr std::size_t kMaxJoints = 65'536;

/// What one JSON value must be.
struct Rule {
  enum class Kind : std::uint8_t { Object, Dictionary, List, Text, Flag, Number, Count, Index, Choice };

  Kind kind = Kind::Object;
  /// Its name in the object that holds it.
  std::string_view key{};
  bool isRequired = false;
  /// A value that breaks the rule becomes null, and the file loads without it.
  bool isDispensable = false;
  /// Object: the members. Dictionary and List: the one rule for every entry.
  std::vector<Rule> inner{};
  /// List: the fewest and the most entries. Count: the range.
  std::size_t least = 0;
  std::size_t most = 0;
  /// Index: the top-level list that it points into.
  std::string_view target{};
  /// Choice: the allowed words, or the allowed codes in decimal.
  std::vector<std::string_view> choices{};
};

/// The part of glTF 2.0 that the engine reads. A property that has no rule here never reaches the loader.
/// The lights of KHR_lights_punctual are expected in a top-level list, `lights`.
Rule describeSchema();
/// The same with the engine's own extension, for a file that the engine saved.
Rule describeSavedSchema();

}  // namespace marsh::gltf
