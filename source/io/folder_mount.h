#pragma once

#include <filesystem>

#include "io/mount.h"

namespace marsh {

/// The files under a folder on the disk.
class FolderMount final : public Mount {
 public:
  /// Throws `Error` if `folder` is not one.
  explicit FolderMount(const std::filesystem::path& folder);

  /// Absolute, with links followed.
  [[nodiscard]] const std::filesystem::path& getRoot() const { return root_; }
  /// Whether `path`, which is absolute and goes through no link, lies under the root.
  [[nodiscard]] bool holds(const std::filesystem::path& path) const;

  [[nodiscard]] bool hasFile(const std::string& path) const override;
  [[nodiscard]] std::vector<std::uint8_t> read(const std::string& path) const override;
  [[nodiscard]] std::vector<std::string> list(const std::string& folder) const override;
  [[nodiscard]] bool leadsOutside(const std::string& path) const override;
  [[nodiscard]] std::string identify(const std::string& path) const override;

 private:
  /// Empty if there is no such file.
  [[nodiscard]] std::filesystem::path followLinks(const std::string& path) const;

  std::filesystem::path root_;
};

}  // namespace marsh
