#include "io/path.h"

#include <algorithm>

#include "core/fail.h"

namespace marsh {

std::filesystem::path toDiskPath(std::string_view path) {
  if (const std::size_t zero = path.find('\0'); zero != std::string_view::npos) {
    fail("{}: the path goes on after a zero byte", path.substr(0, zero));
  }
#ifdef _WIN32
  try {
    return std::u8string(path.begin(), path.end());
  } catch (const std::filesystem::filesystem_error&) {
    fail("{}: the path is not UTF-8", path);
  }
#else
  return path;
#endif
}

std::string toUtf8(const std::filesystem::path& path) {
  std::u8string text = path.u8string();
  // generic_u8string would turn the two that start a network path into one.
  std::ranges::replace(text, std::filesystem::path::preferred_separator, u8'/');
  return {text.begin(), text.end()};
}

std::optional<std::string> toMountPath(std::string_view path) {
  const auto isSeparator = [](char letter) { return letter == '/' || letter == '\\'; };
  const bool isAbsolute = hasDriveLetter(path) || (!path.empty() && isSeparator(path.front()));
  if (isAbsolute || path.find('\0') != std::string_view::npos) return {};
  std::string result;
  result.reserve(path.size());
  while (!path.empty()) {
    const std::string_view part(path.begin(), std::ranges::find_if(path, isSeparator));
    path.remove_prefix(std::min(part.size() + 1, path.size()));
    if (part == "..") {
      if (result.empty()) return {};
      const std::size_t slash = result.rfind('/');
      result.resize(slash == std::string::npos ? 0 : slash);
    } else if (!part.empty() && part != ".") {
      if (!result.empty()) result += '/';
      result += part;
    }
  }
  // As in ./C:/Windows.
  if (hasDriveLetter(result)) return {};
  return result;
}

std::string joinPaths(std::string_view folder, std::string_view path) {
  return folder.empty() ? std::string(path) : fmt::format("{}/{}", folder, path);
}

}  // namespace marsh
