#pragma once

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
class Mount;

/// The largest file that is read, in bytes.
inline constexpr std::uint64_t kMaxFileSize = std::uint64_t{1} << 32;

/// Finds and reads files. A path is looked for in the mounts, the newest first, and then on the disk as it is.
/// Paths are UTF-8. Any thread may use any call.
class FileSystem {
 public:
  /// Makes the files under `folder` readable by their paths from it. Throws `Error` if it is not a folder.
  void mountFolder(std::string_view folder);
  /// Makes `bytes` readable as the relative path `path`, as if by a new mount.
  void addMemoryFile(std::string_view path, std::vector<std::uint8_t> bytes);

  /// Whether `path` names a file. A folder does not count.
  [[nodiscard]] bool exists(std::string_view path) const;
  /// Throws `Error` if the file is missing, unreadable, above `kMaxFileSize`, or a folder, pipe or device.
  [[nodiscard]] std::vector<std::uint8_t> readFile(std::string_view path) const;

  /// A name that all paths to one file share: its full path if it is on the disk. Empty if there is no such file.
  [[nodiscard]] std::string identify(std::string_view path) const;
  /// Goes up whenever the mounts or the memory files change.
  [[nodiscard]] std::uint64_t getRevision() const;

 private:
  friend class ReferenceFinder;

  /// The newest first.
  [[nodiscard]] std::vector<std::shared_ptr<const Mount>> getMounts() const;

  mutable std::mutex mutex_;
  std::vector<std::shared_ptr<const Mount>> mounts_;
  /// The newest mount, while that is one of memory files.
  std::shared_ptr<MemoryMount> openMemory_;
  std::uint64_t revision_ = 0;
};

/// Writes a file on the disk, all or nothing: if it throws `Error`, a file that was at `path` is still whole.
void writeFile(std::string_view path, std::span<const std::uint8_t> bytes);

}  // namespace marsh
