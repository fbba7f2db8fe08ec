#pragma once

#include <marshlight/io/archive_type.h>
#include <marshlight/io/mount.h>

#include <cstddef>
#include <cstdint>
#include <memory>
#include <mutex>
#include <span>
#include <string>
#include <string_view>
#include <vector>

namespace marsh {

class MemoryMount;
class PlacedMount;

/// The largest file that is read, in bytes.
inline constexpr std::uint64_t kMaxFileSize = std::uint64_t{1} << 32;

struct MountOptions {
  /// The relative folder that the files appear in. By default it is the root.
  std::string mountPoint{};
  /// Whether a path that matches no file exactly may match one here in another case of its ASCII letters.
  bool ignoreCase = true;
  /// Whether an archive's files are also found by their names alone, whatever their folders.
  bool ignorePaths = false;
  /// An archive may unpack to this many bytes, plus 100 times its size.
  std::uint64_t baseUnpackedLimit = std::uint64_t{512} << 20;
};

struct FolderEntry {
  /// Without its folder.
  std::string name{};
  bool isFolder = false;
  /// False if it is only on the disk, in no mount.
  bool isMounted = false;

  bool operator==(const FolderEntry&) const = default;
};

/// Finds and reads files. A path is looked for in the mounts, the newest first, then on the disk as it is, and last in
/// the mounts that ignore letter case. Paths are UTF-8. Any thread may use any call.
class FileSystem {
 public:
  /// Makes the files of a folder or of an archive (zip, pk3, tar, gzip, pak or an added type) readable by their paths
  /// in it. `path` may itself be in a mount. Throws `Error`, and changes nothing, if it is neither or is damaged.
  void mount(std::string_view path, const MountOptions& options = {});
  /// Mounts a folder on the disk, with letter case kept apart. Throws `Error` if it is not a folder.
  void mountFolder(std::string_view folder);
  /// Mounts the program's own tree of files, which `unmount` knows as `name`.
  void addMount(std::string_view name, std::shared_ptr<const Mount> files, const MountOptions& options = {});
  /// Makes `bytes` readable as the relative path `path`, as if by a new mount.
  void addMemoryFile(std::string_view path, std::vector<std::uint8_t> bytes);
  /// Removes the newest mount that was made with this path or name. False if there is none. Reads that have begun go
  /// on, and so does an archive that was mounted from inside it.
  bool unmount(std::string_view name);
  /// The paths and names that `unmount` takes, the newest first.
  [[nodiscard]] std::vector<std::string> getMountNames() const;
  /// Lets `mount` read another format. Added types are tried first, the newest first.
  void addArchiveType(ArchiveType type);

  /// Whether `path` names a file. A folder does not count.
  [[nodiscard]] bool exists(std::string_view path) const;
  /// Whether `path` names a folder in a mount or on the disk.
  [[nodiscard]] bool isFolder(std::string_view path) const;
  /// Whether `path` names a file of a type that `mount` reads.
  [[nodiscard]] bool isArchive(std::string_view path) const;
  /// Throws `Error` if the file is missing, unreadable, above `kMaxFileSize`, or a folder, pipe or device.
  [[nodiscard]] std::vector<std::uint8_t> readFile(std::string_view path) const;
  /// What the mounts and the disk hold in `folder`, each name once: folders first, then by name, ignoring case. "" is
  /// the root of the mounts and the working directory. Throws `Error` if there is no such folder or it is unreadable.
  [[nodiscard]] std::vector<FolderEntry> list(std::string_view folder) const;

  /// A name that all paths to one file share: its full path if it is on the disk, and else never an absolute path.
  /// Empty if there is no such file.
  [[nodiscard]] std::string identify(std::string_view path) const;
  /// Goes up whenever the mounts, the memory files or the archive types change.
  [[nodiscard]] std::uint64_t getRevision() const;

 private:
  friend class ReferenceFinder;

  /// The newest first. Each is a `PlacedMount`.
  [[nodiscard]] std::vector<std::shared_ptr<const Mount>> getMounts() const;
  [[nodiscard]] std::vector<ArchiveType> getArchiveTypes() const;
  void add(std::shared_ptr<PlacedMount> placed);

  mutable std::mutex mutex_;
  std::vector<std::shared_ptr<const Mount>> mounts_;
  /// The newest mount, while that is one of memory files.
  std::shared_ptr<MemoryMount> openMemory_;
  /// The newest first.
  std::vector<ArchiveType> archiveTypes_;
  std::uint64_t revision_ = 0;
};

/// Writes a file on the disk, all or nothing: if it throws `Error` or the power fails, a file that was at `path` is
/// still whole.
void writeFile(std::string_view path, std::span<const std::uint8_t> bytes);

}  // namespace marsh
