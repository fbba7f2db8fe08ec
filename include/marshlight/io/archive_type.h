#pragma once

#include <cstdint>
#include <functional>
#include <span>
#include <string>
#include <string_view>
#include <vector>

namespace marsh {

/// The bytes of an archive, read in pieces from the disk, from memory or from another archive.
class ByteSource {
 public:
  ByteSource() = default;
  ByteSource(const ByteSource&) = delete;
  ByteSource& operator=(const ByteSource&) = delete;
  virtual ~ByteSource() = default;

  /// In bytes.
  [[nodiscard]] virtual std::uint64_t getSize() const = 0;
  /// Throws `Error`, before it takes any memory, if the bytes run past the end or are more than `kMaxFileSize`.
  [[nodiscard]] std::vector<std::uint8_t> read(std::uint64_t offset, std::uint64_t size) const;
  /// Fills `bytes`. Throws `Error` if they run past the end.
  void readInto(std::uint64_t offset, std::span<std::uint8_t> bytes) const;
  /// Whether `signature` stands at `offset`. False past the end.
  [[nodiscard]] bool hasSignature(std::uint64_t offset, std::string_view signature) const;

 private:
  /// The range is not empty, and lies inside.
  virtual void fetch(std::uint64_t offset, std::span<std::uint8_t> bytes) const = 0;
};

/// One file of an `ArchiveType`.
struct ArchiveEntry {
  std::string path{};
  /// Where its bytes are stored in the archive.
  std::uint64_t offset = 0;
  std::uint64_t size = 0;
  /// Turns the stored bytes into the file, if they are packed. Several threads may call it at once.
  std::function<std::vector<std::uint8_t>(std::vector<std::uint8_t> stored)> unpack{};
};

/// A format of archive, for `FileSystem::addArchiveType`. It only lists the files: the engine checks their paths and
/// ranges, and finds and reads them.
struct ArchiveType {
  /// Whether a file is of this type.
  std::function<bool(const ByteSource&)> recognize{};
  /// Throws `Error`, with the cause alone, if the archive is damaged.
  std::function<std::vector<ArchiveEntry>(const ByteSource&)> listEntries{};
};

/// Whether `bytes`, a whole file, are a zip, tar, gzip or pak archive, even a damaged one.
[[nodiscard]] bool isArchive(std::span<const std::uint8_t> bytes);

}  // namespace marsh
