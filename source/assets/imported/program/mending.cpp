#include <algorithm>
#include <charconv>
#include <cstring>
#include <pugixml.hpp>
#include <sstream>

#include "assets/imported/program/conversion.h"
#include "assets/imported/program/mending.h"
#include "core/fail.h"

namespace marsh::imported {
namespace {

constexpr std::string_view kSeparators = " \t\r\n,;";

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

std::vector<Token> scanText(std::string_view file, std::size_t position, std::string_view commentMarks,
                            std::vector<std::uint32_t>* numbers) {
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
      const bool startsAsNumber = first == '-' || first == '.' || (first >= '0' && first <= '9');
      if (numbers != nullptr && startsAsNumber)
        std::from_chars(word.data(), word.data() + word.size(), numbers->emplace_back());
      const bool isNumber = startsAsNumber && word.find_first_not_of("0123456789.-+eE") == std::string_view::npos;
      // Data ends in a comma or a semicolon, so digits in front of a brace are a name.
      const std::size_t next = file.find_first_not_of(" \t\r\n", end);
      const bool isAtBrace = next < file.size() && (file[next] == '{' || file[next] == '}');
      if (!isNumber || isAtBrace) tokens.push_back({position, end, word});
    }
    position = end;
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
