#pragma once

#include <marshlight/io/file_system.h>

#include <limits>
#include <mutex>

#include "io/archives/archive.h"

namespace marsh {

/// The entries of an archive of any format, as a tree that none of them can leave.
class ArchiveMount final : public Mount {
 public:
  /// Throws `Error`, which names `path`, if the file is no archive, is damaged or is past a limit.
  ArchiveMount(std::string_view path, const ArchiveFile& file, std::span<const ArchiveType> userTypes,
               const MountOptions& options);

  [[nodiscard]] bool hasFile(const std::string& path) const override { return find(path) != nullptr; }
  [[nodiscard]] std::vector<std::uint8_t> read(const std::string& path) const override;
  [[nodiscard]] std::vector<std::string> list(const std::string& folder) const override;
  [[nodiscard]] std::string identify(const std::string& path) const override;

  /// The files that `path` may stand for, in another letter case or, if paths are ignored, by its name alone.
  [[nodiscard]] std::vector<std::string> findOtherSpellings(std::string_view path, bool ignoreCase) const;
  /// The path of the first file of this name, in any folder and letter case. It looks at every entry.
  [[nodiscard]] std::optional<std::string> findNamed(std::string_view name) const;
  /// A file that it has, to be mounted in its turn.
  [[nodiscard]] ArchiveFile open(const std::string& path) const;

 private:
  void takeMembers();
  void applyUnpackedLimit();
  /// Lists the links to files, and the files' bare names if paths are ignored, as files of their own.
  void addAliases();

  [[nodiscard]] std::vector<ArchiveMember>::const_iterator findFirstFrom(std::string_view path) const;
  /// Null if `path` leads to no file.
  [[nodiscard]] const ArchiveMember* find(std::string_view path) const;
  /// `path` with the link that it goes through replaced by its target. Nothing if there is no such link.
  [[nodiscard]] std::optional<std::string> followLink(std::string_view path) const;
  [[nodiscard]] std::vector<std::string> findIgnoringCase(std::string_view path) const;
  /// Checks that the file at `path` may be read, and names it in any error of `use`.
  template <class Use>
  auto useFile(const std::string& path, const Use& use) const;

  std::string name_;
  int depth_;
  std::uint64_t outermostSize_;
  std::uint64_t unpackedLimit_;
  bool ignorePaths_;
  std::unique_ptr<Archive> archive_;
  /// Files and folders, sorted by path. A folder's ends in a slash. An alias has its file's path as its link.
  std::vector<ArchiveMember> members_;
  /// Sorted by path, which ends in a slash. None lies under another, and each leads to a path from the root.
  std::vector<ArchiveMember> links_;
  /// How tightly a file may be packed, so that all of them together keep to the limit.
  std::uint64_t maxRatio_ = std::numeric_limits<std::uint64_t>::max();

  mutable std::once_flag caselessOnce_;
  /// The paths of the files, sorted without regard to case.
  mutable std::vector<std::string_view> caseless_;
};

}  // namespace marsh
