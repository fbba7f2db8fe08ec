#pragma once

#include <cstdint>
#include <string>
#include <vector>

namespace marsh {

/// A tree of files, for `FileSystem::addMount`. The paths that it is given are relative, have forward slashes and no
/// "." or ".." parts, and the root is "". Several threads may call it at once.
class Mount {
 public:
  Mount() = default;
  Mount(const Mount&) = delete;
  Mount& operator=(const Mount&) = delete;
  virtual ~Mount() = default;

  /// Whether `path` names a file. A folder does not count.
  [[nodiscard]] virtual bool hasFile(const std::string& path) const = 0;
  /// Called only for a file that it has. Throws `Error` if the file cannot be read.
  [[nodiscard]] virtual std::vector<std::uint8_t> read(const std::string& path) const = 0;
  /// The names of the files and folders in `folder`, in any order. Empty if there is no such folder.
  [[nodiscard]] virtual std::vector<std::string> list(const std::string& folder) const = 0;

  /// Whether `path` is a link to something outside the mount, which a model may then not refer to.
  [[nodiscard]] virtual bool leadsOutside(const std::string& /*path*/) const { return false; }
  /// A name that all paths to one file share, so that it need be read only once.
  [[nodiscard]] virtual std::string identify(const std::string& path) const { return path; }
};

}  // namespace marsh
