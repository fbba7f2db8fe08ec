#include <algorithm>

#include "core/byte_reader.h"
#include "core/fail.h"
#include "io/archives/archive.h"
#include "io/archives/inflate.h"
#include "io/byte_sources.h"
#include "io/path.h"

// The format is PKWARE's APPNOTE.TXT. Sizes and checksums come from the directory at the end, so it does not matter
// whether a streamed entry's own header has them.
namespace marsh {
namespace {

constexpr std::string_view kLocalSignature = "PK\3\4";
constexpr std::string_view kDirectorySignature = "PK\1\2";
constexpr std::string_view kEndSignature = "PK\5\6";
constexpr std::string_view kEnd64Signature = "PK\6\6";
constexpr std::string_view kLocatorSignature = "PK\6\7";
constexpr std::size_t kLocalSize = 30;
constexpr std::size_t kDirectoryEntrySize = 46;
constexpr std::size_t kEndSize = 22;
constexpr std::size_t kEnd64Size = 56;
constexpr std::size_t kLocatorSize = 20;

constexpr std::uint16_t kStored = 0;
constexpr std::uint16_t kDeflated = 8;
constexpr std::uint64_t kMaxDirectorySize = 512 << 20;
/// Deflate spends at least two bits on 258 bytes.
constexpr std::uint64_t kBestDeflateRatio = 1032;

struct ZipDirectory {
  /// In the file.
  std::uint64_t position = 0;
  std::uint64_t size = 0;
  std::uint64_t count = 0;
  /// The size of a program in front, which the offsets leave out.
  std::uint64_t shift = 0;
  bool isSplit = false;
};

/// The directory that the end record at `end` describes, if it is there.
std::optional<ZipDirectory> locateDirectory(const ByteSource& bytes, std::uint64_t end, const std::uint8_t* record) {
  std::uint32_t disk = readLittleEndian<std::uint16_t>(record + 4);
  std::uint64_t count = readLittleEndian<std::uint16_t>(record + 10);
  std::uint64_t size = readLittleEndian<std::uint32_t>(record + 12);
  std::uint64_t offset = readLittleEndian<std::uint32_t>(record + 16);
  if (end >= kLocatorSize + kEnd64Size && bytes.hasSignature(end - kLocatorSize, kLocatorSignature)) {
    const std::uint64_t usual = end - kLocatorSize - kEnd64Size;
    const auto stated = readLittleEndian<std::uint64_t>(bytes.read(end - kLocatorSize + 8, 8).data());
    end = bytes.hasSignature(usual, kEnd64Signature) ? usual : stated;
    if (end > usual || !bytes.hasSignature(end, kEnd64Signature)) return {};
    const std::vector<std::uint8_t> wide = bytes.read(end, kEnd64Size);
    disk = readLittleEndian<std::uint32_t>(&wide[16]);
    count = readLittleEndian<std::uint64_t>(&wide[32]);
    size = readLittleEndian<std::uint64_t>(&wide[40]);
    offset = readLittleEndian<std::uint64_t>(&wide[48]);
  }
  if (end == 0 && size == 0) return ZipDirectory();
  if (size == 0 || !liesWithin(offset, size, end)) return {};
  // The second place is for tools that leave a gap before the end record.
  for (const std::uint64_t position : {end - size, offset}) {
    if (bytes.hasSignature(position, kDirectorySignature)) {
      return ZipDirectory{position, size, count, position - offset, disk != 0};
    }
  }
  return {};
}

/// A comment follows the end record, and may hold its signature too.
std::optional<ZipDirectory> findDirectory(const ByteSource& bytes) {
  const std::uint64_t start = bytes.getSize() - std::min<std::uint64_t>(bytes.getSize(), kEndSize + 0xffff);
  const std::vector<std::uint8_t> tail = bytes.read(start, bytes.getSize() - start);
  if (tail.size() < kEndSize) return {};
  for (std::size_t at = tail.size() - kEndSize + 1; at-- > 0;) {
    if (!asText(tail).substr(at).starts_with(kEndSignature)) continue;
    if (const auto directory = locateDirectory(bytes, start + at, &tail[at])) return directory;
  }
  return {};
}

std::string decodeCodePage437(ByteSpan name) {
  constexpr std::u16string_view kUpperHalf =
      u"ÇüéâäàåçêëèïîìÄÅÉæÆôöòûùÿÖÜ¢£¥₧ƒáíóúñÑªº¿⌐¬½¼¡«»░▒▓│┤╡╢╖╕╣║╗╝╜╛┐"
      u"└┴┬├─┼╞╟╚╔╩╦╠═╬╧╨╤╥╙╘╒╓╫╪┘┌█▄▌▐▀αßΓπΣσµτΦΘΩδ∞φε∩≡±≥≤⌠⌡÷≈°∙·√ⁿ²■\u00a0";
  static_assert(kUpperHalf.size() == 128);
  if (std::ranges::all_of(name, [](std::uint8_t byte) { return byte < 0x80; })) return std::string(asText(name));
  std::u16string text;
  for (const std::uint8_t byte : name) text += byte < 0x80 ? char16_t{byte} : kUpperHalf[byte - 0x80];
  return toUtf8(text);
}

std::uint32_t computeCrc(ByteSpan bytes) {
  return static_cast<std::uint32_t>(crc32_z(0, bytes.data(), bytes.size()));
}

/// Takes the numbers that needed 64 bits, and the name in UTF-8.
void applyExtraFields(ByteSpan fields, ByteSpan rawName, ArchiveMember& member) {
  constexpr std::uint16_t kZip64 = 0x0001;
  constexpr std::uint16_t kUnicodePath = 0x7075;
  for (ByteReader reader(fields, "an extra field"); reader.getRemaining() >= 4;) {
    const auto id = reader.read<std::uint16_t>();
    const auto size = reader.read<std::uint16_t>();
    // Some tools pad the fields with any bytes.
    if (size > reader.getRemaining()) return;
    ByteReader field(reader.readBytes(size), "an extra field");
    if (id == kZip64) {
      for (std::uint64_t* number : {&member.size, &member.storedSize, &member.offset}) {
        if (*number == 0xffffffff) *number = field.read<std::uint64_t>();
      }
    } else if (id == kUnicodePath && size > 5 && field.read<std::uint8_t>() == 1) {
      // If the checksum differs, a tool that does not know this field has renamed the entry.
      if (field.read<std::uint32_t>() == computeCrc(rawName)) member.path = asText(field.readBytes(size - 5));
    }
  }
}

const char* findFault(const ArchiveMember& member, bool isEncrypted) {
  if (isEncrypted) return "it is encrypted; pack it without a password";
  constexpr const char* kWrongSize = "it is damaged: its packed data cannot have the size that it states";
  switch (member.method) {
    case kStored:
      return member.size != member.storedSize ? kWrongSize : nullptr;
    case kDeflated:
      return member.size / kBestDeflateRatio > member.storedSize ? kWrongSize : nullptr;
    case 9:
      return "it is packed with Deflate64, but only deflate is read";
    case 12:
      return "it is packed with bzip2, but only deflate is read";
    case 14:
      return "it is packed with LZMA, but only deflate is read";
    case 93:
      return "it is packed with Zstandard, but only deflate is read";
    default:
      return "it is packed with an unusual method, but only deflate is read";
  }
}

ArchiveMember readDirectoryEntry(ByteReader& reader) {
  const ByteSpan fixed = reader.readBytes(kDirectoryEntrySize);
  if (!asText(fixed).starts_with(kDirectorySignature)) fail("it is damaged: its directory holds something else");
  const auto read16 = [&](std::size_t at) { return readLittleEndian<std::uint16_t>(&fixed[at]); };
  const auto read32 = [&](std::size_t at) { return readLittleEndian<std::uint32_t>(&fixed[at]); };
  const bool isEncrypted = (read16(8) & 1) != 0;
  // Tools on Unix (3) and macOS (19) write the system's own bytes, which are UTF-8, whether or not they say so.
  const bool isFromUnix = fixed[5] == 3 || fixed[5] == 19;
  const bool isUtf8 = (read16(8) & 0x800) != 0 || isFromUnix;
  const ByteSpan name = reader.readBytes(read16(28));
  ArchiveMember member{.path = isUtf8 ? std::string(asText(name)) : decodeCodePage437(name),
                       .offset = read32(42),
                       .storedSize = read32(20),
                       .size = read32(24),
                       .method = read16(10),
                       .crc = read32(16)};
  applyExtraFields(reader.readBytes(read16(30)), name, member);
  reader.readBytes(read16(32));
  member.fault = findFault(member, isEncrypted);

  const bool hasFolderAttribute = (fixed[38] & 0x10) != 0 && member.size == 0;
  if (member.path.ends_with('/') || member.path.ends_with('\\') || hasFolderAttribute) {
    member.kind = MemberKind::Folder;
  } else if (isFromUnix && read16(40) >> 12 == 0xa && member.fault == nullptr && member.size <= kMaxEntryPathLength) {
    member.kind = MemberKind::SymbolicLink;
  }
  return member;
}

class ZipArchive final : public Archive {
 public:
  ZipArchive(const std::shared_ptr<const ByteSource>& source, const ZipDirectory& directory) : Archive(source) {
    const std::vector<std::uint8_t> table = bytes->read(directory.position, directory.size);
    members.reserve(std::min<std::uint64_t>(directory.count, table.size() / kDirectoryEntrySize));
    for (ByteReader reader(table, "its directory"); reader.getRemaining() > 0;) add(readDirectoryEntry(reader));
    // Tools that lack ZIP64 let the count wrap around, or stop at its largest value.
    if (members.size() % 0x10000 != directory.count % 0x10000 && directory.count != 0xffff) {
      fail("it is damaged: it states {} entries, but has {}", directory.count, members.size());
    }
    checkLayout(directory.position - directory.shift);
    for (ArchiveMember& member : members) {
      member.offset += directory.shift;
      if (member.kind == MemberKind::SymbolicLink) member.link = asText(unpack(member));
    }
  }

  [[nodiscard]] std::vector<std::uint8_t> read(const ArchiveMember& member) const override { return unpack(member); }

  [[nodiscard]] std::optional<std::uint64_t> findPlainBytes(const ArchiveMember& member) const override {
    return member.method == kStored ? std::optional(findData(member)) : std::nullopt;
  }

 private:
  /// Entries that share their bytes are how a small zip unpacks to terabytes.
  void checkLayout(std::uint64_t end) const {
    std::vector<std::pair<std::uint64_t, const ArchiveMember*>> order;
    order.reserve(members.size());
    for (const ArchiveMember& member : members) order.emplace_back(member.offset, &member);
    if (!std::ranges::is_sorted(order)) std::ranges::sort(order);
    std::uint64_t used = 0;
    for (const auto& [offset, member] : order) {
      if (offset < used) fail("it is damaged: \"{}\" overlaps another entry", member->path);
      if (!liesWithin(offset, kLocalSize, end) || !liesWithin(offset + kLocalSize, member->storedSize, end)) {
        fail("it is cut short or damaged: \"{}\" runs past its end", member->path);
      }
      used = offset + kLocalSize + member->storedSize;
    }
  }

  [[nodiscard]] std::uint64_t findData(const ArchiveMember& member) const {
    std::array<std::uint8_t, kLocalSize> header{};
    bytes->readInto(member.offset, header);
    if (!asText(header).starts_with(kLocalSignature)) fail("it is damaged: an entry's header is not in its place");
    return member.offset + kLocalSize + readLittleEndian<std::uint16_t>(&header[26]) +
           readLittleEndian<std::uint16_t>(&header[28]);
  }

  [[nodiscard]] std::vector<std::uint8_t> unpack(const ArchiveMember& member) const {
    const std::uint64_t start = findData(member);
    std::vector<std::uint8_t> file;
    if (member.method == kStored || member.size == 0) {
      file = bytes->read(start, member.size);
    } else {
      checkFileSize(member.size);
      file.resize(member.size);
      Inflater inflater(*bytes, start, member.storedSize, Inflater::Wrapping::None);
      std::array<std::uint8_t, 1> more{};
      if (inflater.read(file) != file.size() || inflater.read(more) != 0) {
        fail("it is damaged: it does not unpack to the {} bytes that it states", member.size);
      }
    }
    if (computeCrc(file) != member.crc) fail("it is damaged: its checksum is wrong");
    return file;
  }
};

/// The first part of a split zip has a mark of its own.
bool startsAsSplitZip(const ByteSource& bytes) {
  return bytes.hasSignature(0, "PK\7\10");
}

}  // namespace

bool isZip(const ByteSource& bytes) {
  return bytes.hasSignature(0, kLocalSignature) || startsAsSplitZip(bytes) || findDirectory(bytes).has_value();
}

std::unique_ptr<Archive> readZip(const std::shared_ptr<const ByteSource>& bytes) {
  const std::optional<ZipDirectory> directory = findDirectory(*bytes);
  if (directory ? directory->isSplit : startsAsSplitZip(*bytes)) fail("it is one part of a split zip; join the parts");
  // What is left of a zip may end with a smaller one that was stored in it.
  if (!directory || (directory->shift != 0 && bytes->hasSignature(0, kLocalSignature))) {
    fail("it is cut short or damaged: the directory at the end of the zip is missing");
  }
  checkEntryCount(directory->count);
  if (directory->size > kMaxDirectorySize) fail("its directory is above the limit of {} MiB", kMaxDirectorySize >> 20);
  return std::make_unique<ZipArchive>(bytes, *directory);
}

}  // namespace marsh
