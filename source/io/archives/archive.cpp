#include "io/archives/archive.h"

#include <algorithm>
#include <limits>

#include "core/byte_reader.h"
#include "core/fail.h"
#include "core/text.h"
#include "io/archives/inflate.h"
#include "io/byte_sources.h"

namespace marsh {
namespace {

bool isGzip(const ByteSource& bytes) {
  return bytes.hasSignature(0, "\x1f\x8b\x08");
}

std::unique_ptr<Archive> readGzip(const std::shared_ptr<const ByteSource>& bytes, std::string_view fileName,
                                  std::uint64_t unpackedLimit) {
  const auto unpacked = std::make_shared<GzipBytes>(bytes, unpackedLimit);
  unpacked->extendTo(1);
  std::unique_ptr<Archive> archive;
  if (isTar(*unpacked)) archive = readTar(unpacked, [&](std::uint64_t size) { unpacked->extendTo(size); });
  // The checksum is at the end.
  unpacked->extendTo(std::numeric_limits<std::uint64_t>::max());
  if (archive) return archive;

  if (fileName.size() > 3 && getFileExtension(fileName) == "gz") fileName.remove_suffix(3);
  archive = std::make_unique<Archive>(unpacked);
  archive->addRange(std::string(fileName), 0, unpacked->getSize());
  return archive;
}

constexpr std::size_t kPakNameSize = 56;
constexpr std::size_t kPakEntrySize = kPakNameSize + 8;

bool isPak(const ByteSource& bytes) {
  // A text may start with that word too, but goes on with no table of whole entries.
  return bytes.hasSignature(0, "PACK") && bytes.getSize() >= 12 && bytes.read(8, 1)[0] % kPakEntrySize == 0;
}

std::unique_ptr<Archive> readPak(const std::shared_ptr<const ByteSource>& bytes) {
  const std::vector<std::uint8_t> header = bytes->read(4, 8);
  const auto tableOffset = readLittleEndian<std::uint32_t>(header.data());
  const auto tableSize = readLittleEndian<std::uint32_t>(&header[4]);
  checkEntryCount(tableSize / kPakEntrySize);

  auto archive = std::make_unique<Archive>(bytes);
  const std::vector<std::uint8_t> table = bytes->read(tableOffset, tableSize);
  for (ByteReader reader(table, "its table"); reader.getRemaining() > 0;) {
    const std::string_view path = reader.readText(kPakNameSize);
    const auto offset = reader.read<std::uint32_t>();
    archive->addRange(std::string(path), offset, reader.read<std::uint32_t>());
  }
  return archive;
}

/// A member's method is the number of its entry.
class UserArchive final : public Archive {
 public:
  UserArchive(const std::shared_ptr<const ByteSource>& source, const ArchiveType& type)
      : Archive(source), entries_(type.listEntries(*source)) {
    for (std::size_t i = 0; i < entries_.size(); ++i) {
      addRange(std::move(entries_[i].path), entries_[i].offset, entries_[i].size);
      members.back().method = static_cast<std::uint32_t>(i);
    }
  }

  [[nodiscard]] std::vector<std::uint8_t> read(const ArchiveMember& member) const override {
    const auto& unpack = entries_[member.method].unpack;
    return unpack ? unpack(Archive::read(member)) : Archive::read(member);
  }

  [[nodiscard]] std::optional<std::uint64_t> findPlainBytes(const ArchiveMember& member) const override {
    return entries_[member.method].unpack ? std::nullopt : Archive::findPlainBytes(member);
  }

 private:
  std::vector<ArchiveEntry> entries_;
};

[[noreturn]] void failAsNoArchive(const ByteSource& bytes) {
  constexpr std::pair<std::string_view, std::string_view> kOthers[] = {
      {"7z\xbc\xaf", "7z"}, {"Rar!", "RAR"}, {"\3757zXZ", "xz"}, {"BZh", "bzip2"}, {"\x28\xb5\x2f\xfd", "Zstandard"}};
  for (const auto& [signature, name] : kOthers) {
    if (bytes.hasSignature(0, signature)) fail("{} archives are not read; pack it as zip or tar.gz", name);
  }
  fail("it is not a folder, nor a zip, tar, gzip or pak archive");
}

}  // namespace

void Archive::add(ArchiveMember member) {
  checkEntryCount(members.size() + 1);
  if (const std::size_t length = std::max(member.path.size(), member.link.size()); length > kMaxEntryPathLength) {
    fail("a path in it has {} bytes, above the limit of {}", length, kMaxEntryPathLength);
  }
  members.push_back(std::move(member));
}

void Archive::addRange(std::string path, std::uint64_t offset, std::uint64_t size) {
  add({.path = std::move(path), .offset = offset, .storedSize = size, .size = size});
  if (!liesWithin(offset, size, bytes->getSize())) {
    fail("it is cut short or damaged: \"{}\" runs past its end", members.back().path);
  }
}

std::vector<std::uint8_t> Archive::read(const ArchiveMember& member) const {
  return bytes->read(member.offset, member.size);
}

std::optional<std::uint64_t> Archive::findPlainBytes(const ArchiveMember& member) const {
  return member.offset;
}

void checkEntryCount(std::uint64_t count) {
  if (count > kMaxArchiveEntries) fail("it has more entries than the limit of {}", kMaxArchiveEntries);
}

void failAsBomb(std::uint64_t unpackedLimit) {
  fail("the archive unpacks to more than {} MiB, the limit for one of its size", unpackedLimit >> 20);
}

bool hasArchiveType(const ByteSource& bytes, std::span<const ArchiveType> userTypes) {
  return std::ranges::any_of(userTypes, [&](const ArchiveType& type) { return type.recognize(bytes); }) ||
         isTar(bytes) || isGzip(bytes) || isPak(bytes) || isZip(bytes);
}

std::unique_ptr<Archive> readArchive(const std::shared_ptr<const ByteSource>& bytes, std::string_view fileName,
                                     std::span<const ArchiveType> userTypes, std::uint64_t unpackedLimit) {
  for (const ArchiveType& type : userTypes) {
    if (type.recognize(*bytes)) return std::make_unique<UserArchive>(bytes, type);
  }
  // A tar starts with a name, which may look like any signature. A zip is known by its end, where any other archive
  // may hold one.
  if (isTar(*bytes)) return readTar(bytes, [](std::uint64_t) {});
  if (isGzip(*bytes)) return readGzip(bytes, fileName, unpackedLimit);
  if (isPak(*bytes)) return readPak(bytes);
  if (isZip(*bytes)) return readZip(bytes);
  failAsNoArchive(*bytes);
}

bool isArchive(std::span<const std::uint8_t> bytes) {
  return hasArchiveType(*viewBytes(bytes), {});
}

}  // namespace marsh
