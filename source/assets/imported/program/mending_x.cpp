#include <zlib.h>

#include <algorithm>
#include <map>

#include "assets/imported/program/mending.h"
#include "core/fail.h"

namespace marsh::imported {
namespace {

constexpr std::size_t kXHeaderSize = 16;

std::vector<Token> scanBinaryX(std::string_view file) {
  enum : std::uint16_t { Name = 1, String, Integer, Guid = 5, Integers, Floats, Open = 10, Close };
  ByteReader reader = makeReader(file, "its data");
  const std::size_t floatSize = asText(reader.readBytes(kXHeaderSize)).ends_with("64") ? 8 : 4;
  std::vector<Token> tokens;
  while (reader.getRemaining() >= 2) {
    const std::size_t start = reader.getPosition();
    const auto kind = reader.read<std::uint16_t>();
    std::string_view text;
    if (kind == Name) text = asText(reader.readBytes(reader.read<std::uint32_t>()));
    if (kind == Open || kind == Close) text = kind == Open ? "{" : "}";
    if (kind == String || kind == Integers) reader.readBytes(reader.read<std::uint32_t>(), kind == String ? 1 : 4);
    if (kind == Floats) reader.readBytes(reader.read<std::uint32_t>(), floatSize);
    if (kind == Integer || kind == Guid) reader.readBytes(kind == Guid ? 16 : 4);
    if (!text.empty()) tokens.push_back({start, reader.getPosition(), text});
  }
  return tokens;
}

/// assimp gives a mesh's nth reference to a material the file's nth material, whatever its name. So each reference
/// becomes a copy of what it names.
std::string inlineXMaterials(std::string_view file, const std::vector<Token>& tokens) {
  std::map<std::string_view, std::string_view> materials;
  std::string mended;
  std::size_t copied = 0;
  // The first token of each object that is open.
  std::vector<std::size_t> open;
  std::size_t head = 0;
  for (std::size_t i = 0; i < tokens.size(); ++i) {
    if (tokens[i].text == "{") {
      open.push_back(std::max(head, i - std::min<std::size_t>(i, 2)));
      head = i + 1;
    }
    if (tokens[i].text != "}" || open.empty()) continue;
    const std::size_t first = open.back();
    open.pop_back();
    head = i + 1;
    const std::string_view name = tokens[first + 1].text;
    if (tokens[first].text == "Material") {
      materials[name] = file.substr(tokens[first].start, tokens[i].end - tokens[first].start);
    }
    const bool isInList = !open.empty() && tokens[open.back()].text == "MeshMaterialList";
    if (isInList && tokens[first].text == "{" && materials.contains(name) && tokens[first].start >= copied) {
      mended.append(file.substr(copied, tokens[first].start - copied)).append(materials[name]);
      copied = tokens[i].end;
    }
  }
  return mended.append(file.substr(copied));
}

/// assimp would read "1,0" as one number with a decimal comma.
std::string separateIntegers(std::string_view file) {
  std::string mended;
  mended.reserve(file.size());
  bool isInString = false;
  for (const char letter : file) {
    mended += letter;
    if (letter == '"' || letter == '\n') isInString = letter == '"' && !isInString;
    if (letter == ',' && !isInString) mended += ' ';
  }
  return mended;
}

/// MSZIP: blocks that are each deflated with the ones before as their dictionary.
std::string unpackX(std::string_view file) {
  constexpr std::size_t kWindowSize = 32768;
  ByteReader reader = makeReader(file, "its compressed data");
  std::string plain(asText(reader.readBytes(kXHeaderSize)));
  plain.replace(8, 4, plain[8] == 'b' ? "bin " : "txt ");
  for (const auto size = reader.read<std::uint32_t>(); plain.size() < size;) {
    const std::size_t start = plain.size();
    plain.resize(start + reader.read<std::uint16_t>());
    ByteReader block(reader.readBytes(reader.read<std::uint16_t>()), "a compressed block");
    block.readBytes(2);  // "CK"
    const ByteSpan packed = block.readBytes(block.getRemaining());
    const std::size_t known = std::min(start - kXHeaderSize, kWindowSize);
    z_stream stream{};
    inflateInit2(&stream, -MAX_WBITS);
    stream.next_in = const_cast<Bytef*>(packed.data());
    stream.avail_in = static_cast<uInt>(packed.size());
    stream.next_out = reinterpret_cast<Bytef*>(plain.data() + start);
    stream.avail_out = static_cast<uInt>(plain.size() - start);
    inflateSetDictionary(&stream, stream.next_out - known, static_cast<uInt>(known));
    inflate(&stream, Z_FINISH);
    inflateEnd(&stream);
    if (stream.avail_out != 0) fail("a compressed block is damaged");
  }
  return plain;
}

}  // namespace

void mendX(std::string& file) {
  if (asText(makeReader(file, "its header").readBytes(kXHeaderSize)).substr(9, 3) == "zip") file = unpackX(file);
  const bool isBinary = file[8] == 'b';
  if (!isBinary) file = separateIntegers(file);
  const std::vector<Token> tokens = isBinary ? scanBinaryX(file) : scanText(file, kXHeaderSize, "#/");
  checkBracesClose(tokens);
  file = inlineXMaterials(file, tokens);
}

}  // namespace marsh::imported
