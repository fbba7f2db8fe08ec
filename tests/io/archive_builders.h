#pragma once

#include <fmt/core.h>
#include <zlib.h>

#include <cstdint>
#include <optional>
#include <string>
#include <vector>

// Archives as their specifications lay them out, with room for what tools and damage do to them.
namespace marsh::test {

inline std::string littleEndian(std::uint64_t value, int size) {
  std::string bytes;
  for (int i = 0; i < size; ++i) bytes += static_cast<char>(value >> (8 * i));
  return bytes;
}

inline std::uint32_t crcOf(const std::string& text) {
  return static_cast<std::uint32_t>(crc32_z(0, reinterpret_cast<const Bytef*>(text.data()), text.size()));
}

inline std::string deflateText(std::string text, int windowBits = -MAX_WBITS) {
  z_stream stream{};
  deflateInit2(&stream, 1, Z_DEFLATED, windowBits, 8, Z_DEFAULT_STRATEGY);
  std::string packed(deflateBound(&stream, text.size()), '\0');
  stream.next_in = reinterpret_cast<Bytef*>(text.data());
  stream.avail_in = static_cast<uInt>(text.size());
  stream.next_out = reinterpret_cast<Bytef*>(packed.data());
  stream.avail_out = static_cast<uInt>(packed.size());
  deflate(&stream, Z_FINISH);
  packed.resize(stream.total_out);
  deflateEnd(&stream);
  return packed;
}

inline std::string makeGzip(const std::string& text) {
  return deflateText(text, MAX_WBITS + 16);
}

struct ZipEntry {
  std::string name{};
  std::string text{};
  int method = 8;
  /// 1 is encrypted, 8 streamed and 0x800 UTF-8.
  int flags = 0;
  /// 0 is DOS and 3 Unix.
  int host = 3;
  std::uint32_t attributes = 0;
  std::string extra{};
  /// What the directory states in place of the truth.
  std::optional<std::uint64_t> size{};
  std::optional<std::uint64_t> offset{};
};

struct ZipLayout {
  bool isZip64 = false;
  std::string comment{};
  /// Added to every offset.
  std::uint64_t start = 0;
  std::optional<std::uint64_t> count{};
};

inline std::string makeZip(const std::vector<ZipEntry>& entries, const ZipLayout& layout = {}) {
  const auto narrow = [&](std::uint64_t value, int size) { return littleEndian(layout.isZip64 ? ~0ull : value, size); };
  std::string body;
  std::string directory;
  for (const ZipEntry& entry : entries) {
    const std::string data = entry.method == 8 ? deflateText(entry.text) : entry.text;
    const std::uint64_t size = entry.size.value_or(entry.text.size());
    const std::uint64_t offset = entry.offset.value_or(layout.start + body.size());
    const std::string head =
        littleEndian(45, 2) + littleEndian(entry.flags, 2) + littleEndian(entry.method, 2) + littleEndian(0, 4);
    const std::string sums = littleEndian(crcOf(entry.text), 4) + narrow(data.size(), 4) + narrow(size, 4);
    const std::string nameSize = littleEndian(entry.name.size(), 2);
    const bool isStreamed = (entry.flags & 8) != 0;
    // The two headers need not have the same extra fields.
    body +=
        fmt::format("PK\3\4{}{}{}{}{}{}{}{}", head, isStreamed ? std::string(12, '\0') : sums, nameSize,
                    littleEndian(4, 2), entry.name, littleEndian(0xcafe, 4), data, isStreamed ? "PK\7\10" + sums : "");
    std::string extra = entry.extra;
    if (layout.isZip64) {
      extra +=
          littleEndian(0x180001, 4) + littleEndian(size, 8) + littleEndian(data.size(), 8) + littleEndian(offset, 8);
    }
    directory += fmt::format("PK\1\2{}{}{}{}{}{}{}{}{}{}hi", littleEndian(entry.host << 8, 2), head, sums, nameSize,
                             littleEndian(extra.size(), 2), littleEndian(2, 6), littleEndian(entry.attributes, 4),
                             narrow(offset, 4), entry.name, extra);
  }
  const std::uint64_t count = layout.count.value_or(entries.size());
  const std::uint64_t offset = layout.start + body.size();
  std::string zip = body + directory;
  if (layout.isZip64) {
    zip += "PK\6\6" + littleEndian(44, 8) + littleEndian(45, 4) + littleEndian(0, 8) + littleEndian(count, 8) +
           littleEndian(count, 8) + littleEndian(directory.size(), 8) + littleEndian(offset, 8);
    zip += "PK\6\7" + littleEndian(0, 4) + littleEndian(offset + directory.size(), 8) + littleEndian(1, 4);
  }
  return zip + "PK\5\6" + littleEndian(0, 4) + narrow(count, 2) + narrow(count, 2) + narrow(directory.size(), 4) +
         narrow(offset, 4) + littleEndian(layout.comment.size(), 2) + layout.comment;
}

struct TarEntry {
  std::string name{};
  std::string text{};
  char type = '0';
  std::string link{};
  std::string prefix{};
  /// In place of the text's size in octal.
  std::string sizeField{};
};

inline std::string makeTar(const std::vector<TarEntry>& entries) {
  std::string tar;
  for (const TarEntry& entry : entries) {
    std::string header(512, '\0');
    const auto put = [&](std::size_t offset, const std::string& text) { header.replace(offset, text.size(), text); };
    put(0, entry.name);
    put(124, entry.sizeField.empty() ? fmt::format("{:011o}", entry.text.size()) : entry.sizeField);
    put(148, "        ");
    header[156] = entry.type;
    put(157, entry.link);
    put(257, "ustar");
    put(345, entry.prefix);
    unsigned sum = 0;
    for (const char byte : header) sum += static_cast<unsigned char>(byte);
    put(148, fmt::format("{:06o}", sum) + '\0');
    tar += header;
    tar += entry.text;
    tar.resize((tar.size() + 511) / 512 * 512);
  }
  return tar + std::string(1024, '\0');
}

inline std::string makePak(const std::vector<std::pair<std::string, std::string>>& files) {
  std::string body;
  std::string table;
  for (const auto& [name, text] : files) {
    table += name;
    table += std::string(56 - name.size(), '\0') + littleEndian(12 + body.size(), 4) + littleEndian(text.size(), 4);
    body += text;
  }
  return "PACK" + littleEndian(12 + body.size(), 4) + littleEndian(table.size(), 4) + body + table;
}

}  // namespace marsh::test
