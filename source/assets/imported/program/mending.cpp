#include <zlib.h>

#include <algorithm>
#include <cstring>
#include <pugixml.hpp>
#include <sstream>

#include "assets/imported/program/conversion.h"
#include "core/byte_reader.h"
#include "core/fail.h"

namespace marsh::imported {
namespace {

constexpr std::size_t kXHeaderSize = 16;
constexpr std::string_view kSeparators = " \t\r\n,;";

ByteReader makeReader(std::string_view file, std::string_view what) {
  return {{reinterpret_cast<const std::uint8_t*>(file.data()), file.size()}, what};
}

/// A brace or a name, as bytes of the file.
struct Token {
  std::size_t start = 0;
  std::size_t end = 0;
  std::string_view text{};
};

/// Leaves out strings, numbers and the comments that start with one of `commentMarks`.
std::vector<Token> scanText(std::string_view file, std::size_t position, std::string_view commentMarks) {
  std::vector<Token> tokens;
  while (position < file.size()) {
    const char first = file[position];
    std::size_t end = position + 1;
    if (first == '"') {
      end = std::min(file.find('"', end), file.size()) + 1;
    } else if (commentMarks.find(first) != std::string_view::npos) {
      end = file.find_first_of("\r\n", end);
    } else if (first == '{' || first == '}') {
      tokens.push_back({position, end, file.substr(position, 1)});
    } else if (kSeparators.find(first) == std::string_view::npos) {
      const auto endsWord = [](char letter) {
        return letter == ',' || letter == ';' || letter == '"' || letter == '{' || letter == '}' ||
               (letter >= 0 && letter <= ' ');
      };
      end = std::find_if(file.begin() + end, file.end(), endsWord) - file.begin();
      const std::string_view word = file.substr(position, end - position);
      const bool isNumber = (first == '-' || (first >= '0' && first <= '9')) &&
                            word.find_first_not_of("0123456789.-+eE") == std::string_view::npos;
      if (!isNumber) tokens.push_back({position, end, word});
    }
    position = end;
  }
  return tokens;
}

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

void checkBracesClose(const std::vector<Token>& tokens) {
  int depth = 0;
  for (const Token& token : tokens) {
    if (token.text == "{") ++depth;
    if (token.text == "}" && depth > 0) --depth;
  }
  if (depth > 0) fail("it is cut short, since a brace is never closed");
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

void mendX(std::string& file) {
  if (asText(makeReader(file, "its header").readBytes(kXHeaderSize)).substr(9, 3) == "zip") file = unpackX(file);
  const bool isBinary = file[8] == 'b';
  if (!isBinary) file = separateIntegers(file);
  const std::vector<Token> tokens = isBinary ? scanBinaryX(file) : scanText(file, kXHeaderSize, "#/");
  checkBracesClose(tokens);
  file = inlineXMaterials(file, tokens);
}

/// The records at the top each say where they end, and an empty one follows the last.
void checkBinaryFbx(std::string_view file) {
  constexpr std::size_t kVersionOffset = 23;
  constexpr std::uint32_t kFirstWideVersion = 7500;
  const ByteReader whole = makeReader(file, "its data");
  ByteReader reader = whole.at(kVersionOffset, "its header");
  const bool isWide = reader.read<std::uint32_t>() >= kFirstWideVersion;
  while (const std::uint64_t end = isWide ? reader.read<std::uint64_t>() : reader.read<std::uint32_t>()) {
    if (end < reader.getPosition()) fail("a record ends before it starts");
    reader = whole.at(end, "a record");
  }
}

/// assimp reads only UTF-8.
void convertUtf16Xml(std::string& file) {
  pugi::xml_document document;
  const pugi::xml_parse_result parsed = document.load_buffer(file.data(), file.size());
  if (!parsed) fail("its XML is damaged: {}", parsed.description());
  std::ostringstream converted;
  document.save(converted, "", pugi::format_raw, pugi::encoding_utf8);
  file = std::move(converted).str();
}

/// assimp skips a camera that has no name, needs an aspect ratio beside a `yfov`, and takes an orthographic size for an
/// angle.
std::string mendCamera(std::string camera) {
  constexpr std::size_t kAbsent = std::string::npos;
  if (camera.substr(0, camera.find('>')).find("name=") == kAbsent) camera.insert(camera.find(' '), " name=\"\"");
  const std::size_t angle = camera.find("<yfov");
  if (angle != kAbsent && camera.find("<aspect_ratio") == kAbsent && camera.find("<xfov") == kAbsent) {
    camera.insert(angle, "<aspect_ratio>1</aspect_ratio>");
  }
  if (camera.find("<orthographic") != kAbsent) camera.erase(camera.find('>') + 1);
  return camera;
}

void mendCameras(std::string& file) {
  std::string mended;
  std::size_t copied = 0;
  for (std::size_t start = 0; (start = file.find("<camera ", copied)) != std::string::npos;) {
    const std::size_t end = file.find("</camera>", start);
    if (end == std::string::npos) break;
    mended.append(file, copied, start - copied).append(mendCamera(file.substr(start, end - start)));
    copied = end;
  }
  file.replace(0, copied, mended);
}

/// assimp cannot read a colour or a number that has a space in front of it.
void mendCollada(std::string& file) {
  if (file.starts_with("\xff\xfe") || file.starts_with("\xfe\xff")) convertUtf16Xml(file);
  if (file.starts_with("PK")) return;
  std::size_t size = 0;
  for (std::size_t start = 0; start < file.size();) {
    const std::size_t end = std::min(file.find('>', start), file.size() - 1) + 1;
    std::memmove(&file[size], &file[start], end - start);
    size += end - start;
    start = file.find_first_not_of(" \t\r\n", end);
  }
  file.resize(size);
  mendCameras(file);
}

/// The bodies of the 3DS chunks with this id among those that `outer` has left.
std::vector<ByteReader> findChunks(ByteReader outer, std::uint16_t id) {
  constexpr std::uint32_t kHeaderSize = 6;
  std::vector<ByteReader> found;
  while (outer.getRemaining() >= kHeaderSize) {
    const bool matches = outer.read<std::uint16_t>() == id;
    const std::size_t size = std::max(outer.read<std::uint32_t>(), kHeaderSize) - kHeaderSize;
    const ByteSpan body = outer.readBytes(std::min(size, outer.getRemaining()));
    if (matches) found.emplace_back(body, "a chunk");
  }
  return found;
}

}  // namespace

void mendFile(std::string& file, Format format) {
  constexpr std::size_t kMs3dVersionOffset = 10;
  if (file.starts_with("\xef\xbb\xbf")) file.erase(0, 3);
  if (format == Format::X) mendX(file);
  if (format == Format::Fbx && file.starts_with("Kaydara")) checkBinaryFbx(file);
  if (format == Format::Fbx && !file.starts_with("Kaydara")) checkBracesClose(scanText(file, 0, ";"));
  if (format == Format::Collada) mendCollada(file);
  // assimp refuses version 3, which is laid out as version 4 is.
  if (format == Format::Ms3d && file.size() > kMs3dVersionOffset && file[kMs3dVersionOffset] == 3) {
    file[kMs3dVersionOffset] = 4;
  }
}

std::map<std::string, Aim, std::less<>> read3dsAims(std::string_view file) {
  enum : std::uint16_t {
    Main = 0x4d4d,
    Editor = 0x3d3d,
    Object = 0x4000,
    Light = 0x4600,
    Spot = 0x4610,
    Camera = 0x4700
  };
  std::map<std::string, Aim, std::less<>> aims;
  for (const ByteReader& editor : findChunks(findChunks(makeReader(file, "its data"), Main).at(0), Editor)) {
    for (ByteReader object : findChunks(editor, Object)) {
      std::string name;
      while (const char letter = object.read<char>()) name += letter;
      for (ByteReader camera : findChunks(object, Camera)) aims[name] = camera.read<Aim>();
      for (ByteReader light : findChunks(object, Light)) {
        Aim& aim = aims[name];
        aim.position = light.read<glm::vec3>();
        for (ByteReader spot : findChunks(light, Spot)) aim.target = spot.read<glm::vec3>();
      }
    }
  }
  return aims;
}

}  // namespace marsh::imported
