#include "assets/gltf/container.h"

#include "core/fail.h"

namespace marsh::gltf {
namespace {

constexpr std::size_t kHeaderSize = 12;
constexpr std::size_t kChunkHeaderSize = 8;
constexpr int kMaxJsonDepth = 256;
constexpr std::size_t kMaxJsonValues = 32'000'000;

Container splitBinary(ByteSpan file) {
  if (file.size() < kHeaderSize) fail("the file is cut short in its header");
  const auto version = readLittleEndian<std::uint32_t>(&file[4]);
  const auto length = readLittleEndian<std::uint32_t>(&file[8]);
  if (version != 2) fail("binary glTF version {} is not supported, only version 2", version);
  if (length > file.size()) fail("the file is cut short: it has {} of its {} bytes", file.size(), length);

  Container container;
  for (std::size_t offset = kHeaderSize; offset + kChunkHeaderSize <= length && !container.binary;) {
    const std::size_t size = readLittleEndian<std::uint32_t>(&file[offset]);
    const std::string_view type = asText(file.subspan(offset + 4, 4));
    offset += kChunkHeaderSize;
    if (size > length - offset) fail("a chunk of {} bytes runs past the end of the file", size);
    if (type == "JSON" && container.json.empty()) container.json = asText(file.subspan(offset, size));
    if (type == std::string_view("BIN\0", 4)) container.binary = file.subspan(offset, size);
    offset += size;
  }
  if (container.json.empty()) fail("it does not start with a JSON chunk");
  return container;
}

/// The index of the quote that ends the string which starts at `start`, or the end of `json`.
std::size_t skipString(std::string_view json, std::size_t start) {
  for (std::size_t end = json.find('"', start + 1); end != std::string_view::npos; end = json.find('"', end + 1)) {
    const std::size_t backslashes = end - 1 - json.find_last_not_of('\\', end - 1);
    if (backslashes % 2 == 0) return end;
  }
  return json.size();
}

/// Parsed JSON takes many times its size, so this comes first.
void checkLimits(std::string_view json) {
  std::int64_t depth = 0;
  std::size_t values = 0;
  for (std::size_t i = 0; i < json.size(); ++i) {
    const char letter = json[i];
    const bool opens = letter == '{' || letter == '[';
    if (letter == '"') i = skipString(json, i);
    if (letter == '}' || letter == ']') --depth;
    if (opens && ++depth > kMaxJsonDepth) fail("its JSON nests deeper than the limit of {} levels", kMaxJsonDepth);
    if ((opens || letter == ',') && ++values > kMaxJsonValues) {
      fail("its JSON is above the limit of {} values", kMaxJsonValues);
    }
  }
}

}  // namespace

Container openContainer(ByteSpan file) {
  const std::string_view text = asText(file);
  if (text.empty()) fail("the file is empty");
  if (text.starts_with("\xff\xfe") || text.starts_with("\xfe\xff"))
    fail("it is saved as UTF-16, but glTF must be UTF-8");
  const bool isBinary = text.starts_with("glTF");
  const std::size_t start = text.find_first_not_of("\xef\xbb\xbf \t\r\n");
  if (!isBinary && (start == std::string_view::npos || text[start] != '{'))
    fail("it is not a glTF file (.gltf or .glb)");
  const Container container = isBinary ? splitBinary(file) : Container{.json = text};
  checkLimits(container.json);
  return container;
}

}  // namespace marsh::gltf
