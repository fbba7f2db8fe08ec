#pragma once

#include <filesystem>
#include <optional>
#include <string>
#include <string_view>

namespace marsh {

/// Throws `Error` if `path` holds a zero byte, where the operating system would cut it short.
std::filesystem::path toDiskPath(std::string_view path);
/// With forward slashes.
std::string toUtf8(const std::filesystem::path& path);

/// `path` with forward slashes, and without "." and ".." parts. Nothing if it is absolute or climbs out of its root.
std::optional<std::string> toMountPath(std::string_view path);
/// Whether Windows would read `path` as starting with a drive.
inline bool hasDriveLetter(std::string_view path) {
  return path.size() >= 2 && path[1] == ':';
}
/// What follows the last slash or backslash.
inline std::string_view getFileName(std::string_view path) {
  return path.substr(path.find_last_of("/\\") + 1);
}
/// Joins two paths, the first of which may be empty.
std::string joinPaths(std::string_view folder, std::string_view path);

}  // namespace marsh
