#pragma once

#include <atomic>
#include <filesystem>
#include <map>
#include <tuple>

#include "io/reference_finder.h"

namespace marsh {

/// Notes what one load looked for and read, so that a cache can tell whether loading again would give the same.
class FileRecord {
 public:
  FileRecord(const FileSystem& files, std::string_view path);

  /// Reads the file that was asked for.
  std::vector<std::uint8_t> readFirst(const FileSystem& files);
  std::vector<std::uint8_t> read(const MountedFile& file);
  std::optional<MountedFile> find(ReferenceFinder& finder, std::string_view reference, ReferenceKind kind,
                                  const MountedFile* from);
  std::vector<std::string> listFiles(ReferenceFinder& finder, std::string_view folder);

  /// Whether every search still finds the same file, and every file holds the same.
  [[nodiscard]] bool isCurrent(const FileSystem& files) const;

 private:
  /// Of a file on the disk. The others change only with the file system's revision.
  struct Version {
    std::filesystem::path path;
    std::uintmax_t size = 0;
    std::filesystem::file_time_type time{};
    /// Set while the file is so new that another change could leave its time as it is.
    std::unique_ptr<std::atomic<bool>> needsHash = std::make_unique<std::atomic<bool>>();
    std::size_t hash = 0;

    [[nodiscard]] bool isCurrent() const;
  };

  struct Search {
    /// That of the nested model. It is not held, so that unmounting an archive closes it.
    std::weak_ptr<const Mount> mount{};
    /// Holds `mount` if that is the outer model's folder, which belongs to no file system.
    std::shared_ptr<const FolderMount> folder{};
    /// Empty if it found nothing.
    std::string identity{};
  };

  template <class Read>
  std::vector<std::uint8_t> readAndNote(const std::string& identity, const Read& read);

  std::string path_;
  std::uint64_t revision_;
  std::string identity_;
  std::vector<Version> versions_;
  /// By the reference, its kind and the path of the nested model that it is from.
  std::map<std::tuple<std::string, ReferenceKind, std::string>, Search> searches_;
  std::map<std::string, std::vector<std::string>> listings_;
};

}  // namespace marsh
