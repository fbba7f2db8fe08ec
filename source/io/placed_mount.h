#pragma once

#include <marshlight/io/file_system.h>

#include "io/archives/archive.h"
#include "io/mount.h"

namespace marsh {

class ArchiveMount;

/// A mount as a file system sees it: under its name, at its mount point and with its options.
class PlacedMount final : public Mount {
 public:
  /// Throws `Error` if the mount point is not a relative path.
  PlacedMount(std::string_view name, std::shared_ptr<const Mount> files, const MountOptions& options);
  /// The part of `outer` that lies under `folder`.
  PlacedMount(const PlacedMount& outer, const std::string& folder, std::string_view name, const MountOptions& options);

  /// One of `FileSystem::getMounts`.
  static const PlacedMount& from(const Mount& mount) { return dynamic_cast<const PlacedMount&>(mount); }

  /// Keeps the identities of its files apart from those of other mounts. Called before it is shared.
  void setNumber(std::uint64_t number);
  /// Empty for memory files.
  [[nodiscard]] const std::string& getName() const { return name_; }

  [[nodiscard]] bool hasFile(const std::string& path) const override;
  [[nodiscard]] std::vector<std::uint8_t> read(const std::string& path) const override;
  [[nodiscard]] std::vector<std::string> list(const std::string& folder) const override;
  [[nodiscard]] bool leadsOutside(const std::string& path) const override;
  [[nodiscard]] std::string identify(const std::string& path) const override;

  [[nodiscard]] bool hasFolder(const std::string& path) const;
  /// Whether `folder` is at or under the mount point.
  [[nodiscard]] bool covers(const std::string& folder) const { return toInner(folder).has_value(); }
  /// The files that the options let `path` stand for, when it is no file's own path.
  [[nodiscard]] std::vector<std::string> findOtherSpellings(const std::string& path) const;
  /// The path of a file in an archive that has the same name as `path`, in whatever folder.
  [[nodiscard]] std::optional<std::string> findNamesake(std::string_view path) const;
  /// A file that it has, to be mounted in its turn. It is read whole only if there is no other way.
  [[nodiscard]] ArchiveFile open(const std::string& path) const;

 private:
  /// Between the paths of the file system and those of `files_`.
  [[nodiscard]] std::optional<std::string> toInner(std::string_view path) const;
  [[nodiscard]] std::optional<std::string> toOuter(std::string_view path) const;

  std::string name_;
  std::shared_ptr<const Mount> files_;
  /// `files_`, if it is one.
  const ArchiveMount* archive_;
  /// The folder of `files_` that shows at the mount point.
  std::string root_;
  std::string mountPoint_;
  bool ignoreCase_;
  std::string identityPrefix_;
};

}  // namespace marsh
