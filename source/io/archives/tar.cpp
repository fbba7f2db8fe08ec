#include <algorithm>
#include <array>
#include <charconv>
#include <utility>

#include "core/bytes.h"
#include "core/fail.h"
#include "io/archives/archive.h"
#include "io/path.h"

// The format is POSIX's ustar and pax, with GNU's long names and large numbers.
namespace marsh {
namespace {

constexpr std::size_t kTarBlockSize = 512;
constexpr std::uint64_t kMaxExtensionSize = 16 << 20;
/// Far above any file, and far below an overflow.
constexpr std::uint64_t kMaxTarNumber = std::uint64_t{1} << 56;

std::optional<std::uint64_t> parseWhole(std::string_view digits, int base) {
  std::uint64_t value = 0;
  const auto [end, error] = std::from_chars(digits.data(), digits.data() + digits.size(), value, base);
  if (error != std::errc() || end != digits.data() + digits.size() || value > kMaxTarNumber) return {};
  return value;
}

std::string_view cutAtZero(std::string_view text) {
  return text.substr(0, text.find('\0'));
}

struct TarHeader {
  std::array<std::uint8_t, kTarBlockSize> block{};

  [[nodiscard]] std::string_view getText(std::size_t offset, std::size_t size) const {
    return cutAtZero(asText(block).substr(offset, size));
  }

  /// Octal between spaces, or big-endian binary after a first byte of 128.
  [[nodiscard]] std::optional<std::uint64_t> getNumber(std::size_t offset, std::size_t size) const {
    if (block[offset] == 0x80) {
      std::uint64_t value = 0;
      for (const std::uint8_t byte : ByteSpan(block).subspan(offset + 1, size - 1)) {
        if (value >= kMaxTarNumber >> 8) return {};
        value = value << 8 | byte;
      }
      return value;
    }
    std::string_view digits = getText(offset, size);
    digits.remove_prefix(std::min(digits.find_first_not_of(' '), digits.size()));
    return digits.empty() ? 0 : parseWhole(digits.substr(0, digits.find(' ')), 8);
  }

  [[nodiscard]] bool hasRightChecksum() const {
    constexpr std::size_t kOffset = 148;
    constexpr std::size_t kSize = 8;
    std::array<std::uint8_t, kTarBlockSize> summed = block;
    std::fill_n(&summed[kOffset], kSize, ' ');
    std::uint32_t sum = 0;
    std::uint32_t highBytes = 0;
    for (const std::uint8_t byte : summed) {
      sum += byte;
      highBytes += byte >> 7;
    }
    // Some old tools add the bytes as signed.
    const std::optional<std::uint64_t> stated = getNumber(kOffset, kSize);
    return stated && (*stated == sum || (*stated != 0 && *stated + 256 * highBytes == sum));
  }

  [[nodiscard]] bool isEnd() const { return block == decltype(block){}; }
  [[nodiscard]] char getType() const { return static_cast<char>(block[156]); }

  [[nodiscard]] std::string getPath() const {
    // GNU's own format keeps other things where ustar has the front of the path.
    return joinPaths(getText(257, 6) == "ustar" ? getText(345, 155) : "", getText(0, 100));
  }
};

/// What the entries before a header say in its place.
struct TarOverrides {
  std::optional<std::string> path{};
  std::optional<std::string> link{};
  std::optional<std::uint64_t> size{};
  bool isSparse = false;
};

/// Each record is "LENGTH KEY=VALUE\n".
void applyPaxRecords(std::string_view records, TarOverrides& overrides) {
  std::optional<std::string> sparsePath;
  while (!records.empty() && records.front() != '\0') {
    const std::size_t space = records.find(' ');
    const std::size_t equals = records.find('=', space);
    const std::uint64_t length = parseWhole(records.substr(0, space), 10).value_or(0);
    if (length == 0 || length > records.size() || equals >= length - 1)
      fail("it is damaged: a pax record is unreadable");
    const std::string_view key = records.substr(space + 1, equals - space - 1);
    const std::string_view value = records.substr(equals + 1, length - equals - 2);
    if (key == "path") overrides.path = value;
    if (key == "linkpath") overrides.link = value;
    if (key == "size") overrides.size = parseWhole(value, 10);
    if (key == "GNU.sparse.name") sparsePath = value;
    if (key.starts_with("GNU.sparse.")) overrides.isSparse = true;
    records.remove_prefix(length);
  }
  if (sparsePath) overrides.path = sparsePath;
}

class TarReader {
 public:
  TarReader(Archive& archive, const std::function<void(std::uint64_t)>& prepare)
      : archive_(archive), prepare_(prepare) {}

  void readAll() {
    for (TarHeader header = readBlock(); !header.isEnd(); header = readBlock()) {
      const std::optional<std::uint64_t> size = header.getNumber(124, 12);
      if (!size || !header.hasRightChecksum()) {
        fail("it is damaged: the tar header at byte {} is unreadable", position_ - kTarBlockSize);
      }
      switch (header.getType()) {
        case 'x':
        case 'X':
          applyPaxRecords(readExtension(*size), overrides_);
          break;
        case 'L':
          overrides_.path = cutAtZero(readExtension(*size));
          break;
        case 'K':
          overrides_.link = cutAtZero(readExtension(*size));
          break;
        case 'g':
        case 'V':
          skip(*size);
          break;
        default:
          readEntry(header, *size);
      }
    }
  }

 private:
  TarHeader readBlock() {
    TarHeader header;
    prepare_(position_ + kTarBlockSize);
    archive_.bytes->readInto(position_, header.block);
    position_ += kTarBlockSize;
    return header;
  }

  std::string readExtension(std::uint64_t size) {
    if (size > kMaxExtensionSize) fail("a tar header in it is above the limit of {} MiB", kMaxExtensionSize >> 20);
    return std::string(asText(archive_.bytes->read(skip(size), size)));
  }

  /// Returns where the skipped bytes start.
  std::uint64_t skip(std::uint64_t size) {
    prepare_(position_ + size);
    return std::exchange(position_, position_ + (size + kTarBlockSize - 1) / kTarBlockSize * kTarBlockSize);
  }

  void readEntry(const TarHeader& header, std::uint64_t statedSize) {
    const TarOverrides overrides = std::exchange(overrides_, {});
    std::string path = overrides.path.value_or(header.getPath());
    const char type = header.getType();
    if (type == '1' || type == '2') {
      archive_.add({.path = std::move(path),
                    .link = overrides.link.value_or(std::string(header.getText(157, 100))),
                    .kind = type == '1' ? MemberKind::HardLink : MemberKind::SymbolicLink});
    } else if (type == '5') {
      archive_.add({.path = std::move(path), .kind = MemberKind::Folder});
    } else if (const bool isDeviceOrPipe = type == '3' || type == '4' || type == '6'; !isDeviceOrPipe) {
      // The map of a sparse file may go on in further blocks.
      for (bool goesOn = type == 'S' && header.block[482] != 0; goesOn;) goesOn = readBlock().block[504] != 0;
      const std::uint64_t size = overrides.size.value_or(statedSize);
      archive_.addRange(std::move(path), skip(size), size);
      ArchiveMember& member = archive_.members.back();
      if (member.path.ends_with('/')) member.kind = MemberKind::Folder;
      if (type == 'S' || overrides.isSparse) member.fault = "it is stored as a sparse file, which is not read";
    }
  }

  Archive& archive_;
  const std::function<void(std::uint64_t)>& prepare_;
  std::uint64_t position_ = 0;
  TarOverrides overrides_;
};

}  // namespace

bool isTar(const ByteSource& bytes) {
  // The oldest form has no signature.
  TarHeader header;
  if (bytes.getSize() < kTarBlockSize) return false;
  bytes.readInto(0, header.block);
  return header.hasRightChecksum();
}

std::unique_ptr<Archive> readTar(const std::shared_ptr<const ByteSource>& bytes,
                                 const std::function<void(std::uint64_t)>& prepare) {
  auto archive = std::make_unique<Archive>(bytes);
  TarReader(*archive, prepare).readAll();
  return archive;
}

}  // namespace marsh
