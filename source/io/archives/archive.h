#pragma once

#include <marshlight/io/archive_type.h>

#include <memory>
#include <optional>

// The readers of the formats. Their errors give the cause alone.
namespace marsh {

inline constexpr std::size_t kMaxArchiveEntries = 1'000'000;
inline constexpr std::size_t kMaxEntryPathLength = 4096;

/// A file that is about to be mounted.
struct ArchiveFile {
  std::shared_ptr<const ByteSource> bytes{};
  /// How many archives it lies in.
  int depth = 0;
  /// The size of the outermost of those, if any.
  std::optional<std::uint64_t> outermostSize{};
};

enum class MemberKind : std::uint8_t { File, Folder, SymbolicLink, HardLink };

/// An entry as its archive states it.
struct ArchiveMember {
  std::string path{};
  /// Where a link leads.
  std::string link{};
  std::uint64_t offset = 0;
  std::uint64_t storedSize = 0;
  std::uint64_t size = 0;
  /// Why it cannot be read, if that is known already.
  const char* fault = nullptr;
  /// These two are the format's own.
  std::uint32_t method = 0;
  std::uint32_t crc = 0;
  MemberKind kind = MemberKind::File;
};

/// The entries of an archive, and how to read them. As it is, it serves a format that packs nothing.
class Archive {
 public:
  explicit Archive(std::shared_ptr<const ByteSource> source) : bytes(std::move(source)) {}
  Archive(const Archive&) = delete;
  Archive& operator=(const Archive&) = delete;
  virtual ~Archive() = default;

  /// Throws `Error` if it is one too many, or its path is too long.
  void add(ArchiveMember member);
  /// Adds a file that takes `size` bytes from `offset` on. Throws `Error` if the archive ends before that.
  void addRange(std::string path, std::uint64_t offset, std::uint64_t size);

  [[nodiscard]] virtual std::vector<std::uint8_t> read(const ArchiveMember& member) const;
  /// Where the file starts, if it is stored as it is.
  [[nodiscard]] virtual std::optional<std::uint64_t> findPlainBytes(const ArchiveMember& member) const;

  std::shared_ptr<const ByteSource> bytes;
  std::vector<ArchiveMember> members;
};

/// Throws `Error` if `count` is above `kMaxArchiveEntries`.
void checkEntryCount(std::uint64_t count);
[[noreturn]] void failAsBomb(std::uint64_t unpackedLimit);

bool hasArchiveType(const ByteSource& bytes, std::span<const ArchiveType> userTypes);
/// Tells the format from the contents. `fileName` names the one file of a gzip archive.
std::unique_ptr<Archive> readArchive(const std::shared_ptr<const ByteSource>& bytes, std::string_view fileName,
                                     std::span<const ArchiveType> userTypes, std::uint64_t unpackedLimit);

bool isZip(const ByteSource& bytes);
std::unique_ptr<Archive> readZip(const std::shared_ptr<const ByteSource>& bytes);

bool isTar(const ByteSource& bytes);
/// `prepare` is told how many bytes are about to be needed, so that they can be unpacked in the same pass.
std::unique_ptr<Archive> readTar(const std::shared_ptr<const ByteSource>& bytes,
                                 const std::function<void(std::uint64_t)>& prepare);

}  // namespace marsh
