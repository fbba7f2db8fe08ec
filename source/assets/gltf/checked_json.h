#pragma once

#include <cstddef>
#include <optional>
#include <string>
#include <vector>

namespace marsh::gltf {

struct BufferEntry {
  std::optional<std::string> uri{};
  std::size_t length = 0;
};

struct ImageEntry {
  std::string name{};
  std::optional<std::string> uri{};
  std::optional<std::size_t> bufferView{};
};

/// A file's JSON once it has passed `describeSchema`, so that every type is right and every index is in range.
/// tinygltf would pass over a wrong value in silence, and would read and copy every buffer and image, used or not.
struct CheckedJson {
  /// What tinygltf is given. It insists that indices have a buffer view, so this has one view more than the file, and
  /// the accessors that had none point to it.
  std::string text{};
  std::vector<BufferEntry> buffers{};
  std::vector<ImageEntry> images{};
  /// Those that the file uses and that are not supported, with commas between them.
  std::string ignoredExtensions{};
};

/// Also refuses other versions of glTF, and required extensions that are not supported.
CheckedJson checkJson(std::string_view text);

}  // namespace marsh::gltf
