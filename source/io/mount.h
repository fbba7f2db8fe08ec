#pragma once

#include <cstdint>
#include <memory>
#include <optional>
#include <span>
#include <string>
#include <string_view>
#include <vector>

namespace marsh {

/// A tree of files. Paths are as `toMountPath` returns them, and the root is "". Any thread may use any call.
class Mount {
 public:
  Mount() = default;
  Mount(const Mount&) = delete;
  Mount& operator=(const Mount&) = delete;
  virtual ~Mount() = default;

  [[nodiscard]] virtual bool hasFile(const std::string& path) const = 0;
  /// Throws `Error` if the file cannot be read.
  [[nodiscard]] virtual std::vector<std::uint8_t> read(const std::string& path) const = 0;
  /// The names of the files and folders in `folder`, in any order. Empty if there is no such folder.
  [[nodiscard]] virtual std::vector<std::string> list(const std::string& folder) const = 0;
  /// Whether `path` is a link to something outside the mount.
  [[nodiscard]] virtual bool leadsOutside(const std::string& /*path*/) const { return false; }
  /// A name that all paths to one file share, so that it need be read only once.
  [[nodiscard]] virtual std::string identify(const std::string& path) const { return path; }
};

struct MountedFile {
  std::shared_ptr<const Mount> mount{};
  std::string path{};

  [[nodiscard]] std::vector<std::uint8_t> read() const { return mount->read(path); }
  [[nodiscard]] std::string identify() const { return mount->identify(path); }
};

/// The file at `path` in the first of `mounts` that has one.
std::optional<MountedFile> findInMounts(std::span<const std::shared_ptr<const Mount>> mounts, std::string_view path);

}  // namespace marsh
