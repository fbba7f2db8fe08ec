#include "io/native_file.h"

namespace marsh {

File openFile(const std::filesystem::path& path, OpenMode mode) {
  constexpr const char* kModes[] = {"rb", "ab", "wbx"};
  return File(std::fopen(path.c_str(), kModes[static_cast<int>(mode)]));
}

std::filesystem::path resolveLinks(const std::filesystem::path& path, std::error_code& error) {
  return std::filesystem::canonical(path, error);
}

}  // namespace marsh
