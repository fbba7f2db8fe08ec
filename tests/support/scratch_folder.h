#pragma once

#include <marshlight/io/file_system.h>

#include <filesystem>
#include <random>
#include <string>

#include "io/path.h"

namespace marsh::test {

inline std::vector<std::uint8_t> toBytes(std::string_view text) {
  return {text.begin(), text.end()};
}

/// A folder that is removed with this object. Its name is not ASCII, as a user's often is not.
class ScratchFolder {
 public:
  ScratchFolder() { std::filesystem::create_directory(toDiskPath(root_)); }
  ScratchFolder(const ScratchFolder&) = delete;
  ScratchFolder& operator=(const ScratchFolder&) = delete;
  ~ScratchFolder() {
    std::error_code ignored;
    std::filesystem::remove_all(toDiskPath(root_), ignored);
  }

  std::string operator/(std::string_view path) const { return joinPaths(root_, path); }

  /// Makes any missing folders too.
  void write(std::string_view path, std::string_view contents) const {
    std::filesystem::create_directories(toDiskPath(*this / path).parent_path());
    writeFile(*this / path, toBytes(contents));
  }

 private:
  std::string root_ = joinPaths(toUtf8(std::filesystem::canonical(std::filesystem::temp_directory_path())),
                                "marshlight-żółw-模型-" + std::to_string(std::random_device()()));
};

}  // namespace marsh::test
