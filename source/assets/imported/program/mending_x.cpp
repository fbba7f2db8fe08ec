#include <fmt/ranges.h>
#include <zlib.h>

#include <algorithm>
#include <array>
#include <cstring>
#include <map>
#include <optional>

#include "assets/imported/program/mending.h"
#include "core/fail.h"

namespace marsh::imported {
namespace {

constexpr std::size_t kXHeaderSize = 16;

/// What each piece of a binary file starts with.
enum class XPiece : std::uint16_t {
  Name = 1,
  String = 2,
  Integer = 3,
  Guid = 5,
  Integers = 6,
  Floats = 7,
  Open = 10,
  Close = 11
};

using Numbers = std::vector<std::uint32_t>;

bool isBinaryX(std::string_view file) {
  return file[8] == 'b';
}

bool hasDoubles(std::string_view file) {
  return file.substr(0, kXHeaderSize).ends_with("64");
}

/// As `scanText`, for a file of either form.
std::vector<Token> scanX(std::string_view file, std::size_t position, Numbers* numbers = nullptr) {
  if (!isBinaryX(file)) return scanText(file, position, "#/", numbers);
  using enum XPiece;
  ByteReader reader = makeReader(file, "its data");
  reader.readBytes(position);
  std::vector<Token> tokens;
  while (reader.getRemaining() >= 2) {
    const std::size_t start = reader.getPosition();
    const auto kind = static_cast<XPiece>(reader.read<std::uint16_t>());
    std::string_view text;
    if (kind == Name) text = asText(reader.readBytes(reader.read<std::uint32_t>()));
    if (kind == Open || kind == Close) text = kind == Open ? "{" : "}";
    if (kind == String) reader.readBytes(reader.read<std::uint32_t>());
    if (kind == Guid) reader.readBytes(16);
    if (kind == Integer || kind == Integers || kind == Floats) {
      const std::size_t size = kind == Floats && hasDoubles(file) ? 8 : 4;
      const ByteSpan list = reader.readBytes(kind == Integer ? 1 : reader.read<std::uint32_t>(), size);
      for (std::size_t offset = 0; numbers != nullptr && offset < list.size(); offset += size) {
        numbers->push_back(readLittleEndian<std::uint32_t>(&list[offset]));
      }
    }
    if (!text.empty()) tokens.push_back({start, reader.getPosition(), text});
  }
  return tokens;
}

/// The numbers from the opening brace `tokens[brace]` to the next brace, which there must be.
Numbers readXNumbers(std::string_view file, const std::vector<Token>& tokens, std::size_t brace) {
  std::size_t next = brace + 1;
  while (tokens[next].text != "{" && tokens[next].text != "}") ++next;
  Numbers numbers;
  scanX(file.substr(0, tokens[next].start), tokens[brace].end, &numbers);
  return numbers;
}

/// An object in the file's form, that holds the count of some vectors, their floats and then `faces`.
std::string writeXObject(std::string_view file, std::string_view type, std::uint32_t count,
                         const std::vector<float>& floats, const Numbers& faces) {
  if (!isBinaryX(file)) {
    return fmt::format("\n{} {{ {};{};{}{} }}\n", type, count, fmt::join(floats, ";"), fmt::join(faces, ";"),
                       faces.empty() ? "" : ";");
  }
  std::string bytes;
  const auto put = [&](auto... values) { (bytes.append(reinterpret_cast<const char*>(&values), sizeof values), ...); };
  const auto startList = [&](XPiece kind, std::size_t size) { put(kind, static_cast<std::uint32_t>(size)); };
  startList(XPiece::Name, type.size());
  bytes += type;
  put(XPiece::Open, XPiece::Integer, count);
  startList(XPiece::Floats, floats.size());
  for (const float value : floats) {
    if (hasDoubles(file)) {
      put(double{value});
    } else {
      put(value);
    }
  }
  if (!faces.empty()) startList(XPiece::Integers, faces.size());
  for (const std::uint32_t number : faces) put(number);
  put(XPiece::Close);
  return bytes;
}

/// The vectors of `width` floats that a `DeclData` holds for a `D3DDECLUSAGE` and its index. Empty if it has no such
/// floats, or is not laid out for `count` vertices.
std::vector<float> findDeclared(const Numbers& declData, std::uint32_t count, std::uint32_t usage, std::uint32_t index,
                                std::size_t width) {
  // The 32-bit words of each D3DDECLTYPE. The first four are floats.
  constexpr std::array<std::uint8_t, 18> kWords = {1, 2, 3, 4, 1, 1, 1, 2, 1, 1, 2, 1, 2, 1, 1, 1, 2, 0};
  if (declData.empty()) return {};
  // The count of elements; the type, method, usage and index of each; the count of words; the words.
  const std::uint64_t firstWord = 1 + std::uint64_t{declData[0]} * 4 + 1;
  if (firstWord > declData.size()) return {};
  std::optional<std::size_t> offset;
  std::size_t stride = 0;
  for (std::size_t element = 1; element + 1 < firstWord; element += 4) {
    const std::uint32_t type = declData[element];
    if (type >= kWords.size()) return {};
    if (type < 4 && kWords[type] >= width && declData[element + 2] == usage && declData[element + 3] == index)
      offset = stride;
    stride += kWords[type];
  }
  if (!offset || (declData.size() - firstWord) / stride != count) return {};
  std::vector<float> floats(count * width);
  for (std::size_t vertex = 0; vertex < count; ++vertex) {
    std::memcpy(&floats[vertex * width], &declData[firstWord + vertex * stride + *offset], width * sizeof(float));
  }
  return floats;
}

/// The count of a mesh's faces, and then each one's count of corners and their vertices. Empty if some are missing.
Numbers findXFaces(const Numbers& mesh) {
  const std::uint64_t first = 1 + std::uint64_t{mesh[0]} * 3;
  if (first >= mesh.size()) return {};
  std::uint64_t end = first + 1;
  std::uint32_t left = mesh[first];
  for (; left > 0 && end < mesh.size(); --left) end += std::uint64_t{mesh[end]} + 1;
  return left == 0 && end <= mesh.size() ? Numbers(mesh.data() + first, mesh.data() + end) : Numbers();
}

/// An object whose closing brace is still to come. It counts in tokens.
struct OpenObject {
  std::size_t first = 0;
  std::size_t brace = 0;
  /// The opening brace of its `DeclData`.
  std::optional<std::size_t> declData{};
  bool hasNormals = false;
  std::uint32_t texCoordSets = 0;
};

/// assimp skips `DeclData`. This gives the normals and texture coordinates that only it holds as objects of their own.
std::string spellOutDeclData(std::string_view file, const std::vector<Token>& tokens, const OpenObject& mesh) {
  constexpr std::uint32_t kNormalUsage = 3;
  constexpr std::uint32_t kTexCoordUsage = 5;
  if (tokens[mesh.first].text != "Mesh" || !mesh.declData) return {};
  const Numbers own = readXNumbers(file, tokens, mesh.brace);
  const Numbers declData = readXNumbers(file, tokens, *mesh.declData);
  if (own.empty()) return {};
  const std::uint32_t count = own[0];
  std::string objects;
  if (!mesh.hasNormals) {
    const std::vector<float> normals = findDeclared(declData, count, kNormalUsage, 0, 3);
    const Numbers faces = findXFaces(own);
    if (!normals.empty() && !faces.empty()) objects = writeXObject(file, "MeshNormals", count, normals, faces);
  }
  for (std::uint32_t set = mesh.texCoordSets; set < 2; ++set) {
    const std::vector<float> texCoords = findDeclared(declData, count, kTexCoordUsage, set, 2);
    if (texCoords.empty()) break;
    objects += writeXObject(file, "MeshTextureCoords", count, texCoords, {});
  }
  return objects;
}

/// The definitions of materials, by name.
struct XMaterials {
  std::map<std::string_view, std::string_view> known{};
  /// Whether a mesh has named one that was not known.
  bool wasMissed = false;
};

/// assimp gives a mesh's nth reference to a material the file's nth material, whatever its name. So each reference
/// becomes a copy of what it names. Each mesh also gets its `DeclData` spelled out.
std::string rewriteXObjects(std::string_view file, const std::vector<Token>& tokens, XMaterials& materials) {
  std::string mended;
  std::size_t copied = 0;
  const auto replace = [&](std::size_t start, std::size_t end, std::string_view text) {
    if (start < copied) return;
    mended.append(file.substr(copied, start - copied)).append(text);
    copied = end;
  };
  std::vector<OpenObject> open;
  std::size_t head = 0;
  for (std::size_t i = 0; i < tokens.size(); ++i) {
    if (tokens[i].text == "{") {
      open.push_back({std::max(head, i - std::min<std::size_t>(i, 2)), i});
      head = i + 1;
    }
    if (tokens[i].text != "}" || open.empty()) continue;
    const OpenObject object = open.back();
    open.pop_back();
    head = i + 1;
    const Token& type = tokens[object.first];
    const std::string_view name = tokens[object.first + 1].text;
    if (type.text == "Material") materials.known[name] = file.substr(type.start, tokens[i].end - type.start);
    if (object.declData) replace(tokens[i].start, tokens[i].start, spellOutDeclData(file, tokens, object));
    if (open.empty()) continue;
    OpenObject& parent = open.back();
    if (type.text == "DeclData") parent.declData = object.brace;
    if (type.text == "MeshNormals") parent.hasNormals = true;
    if (type.text == "MeshTextureCoords") ++parent.texCoordSets;
    if (type.text == "{" && tokens[parent.first].text == "MeshMaterialList") {
      if (const auto found = materials.known.find(name); found != materials.known.end()) {
        replace(type.start, tokens[i].end, found->second);
      } else {
        materials.wasMissed = true;
      }
    }
  }
  return mended.append(file.substr(copied));
}

/// assimp would read "1,0" as one number with a decimal comma, and allows no space between a string and its semicolon.
std::string mendXSpacing(std::string_view file) {
  std::string mended;
  mended.reserve(file.size());
  bool isInString = false;
  for (const char letter : file) {
    if (letter == ';' && !isInString) {
      const std::size_t last = mended.find_last_not_of(" \t");
      if (last != std::string::npos && mended[last] == '"') mended.resize(last + 1);
    }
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
  plain.replace(8, 4, isBinaryX(plain) ? "bin " : "txt ");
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
  if (!isBinaryX(file)) {
    // assimp would take padding or a last semicolon for the start of an object.
    using namespace std::string_view_literals;
    file = mendXSpacing(file.substr(0, std::max(file.find_last_not_of(" \t\r\n;\x1a\0"sv) + 1, kXHeaderSize))) + "\n";
  }
  const std::vector<Token> tokens = scanX(file, kXHeaderSize);
  checkBracesClose(tokens);
  XMaterials materials;
  std::string mended = rewriteXObjects(file, tokens, materials);
  // Now those that come after their meshes are known too.
  if (materials.wasMissed) mended = rewriteXObjects(file, tokens, materials);
  file = std::move(mended);
}

}  // namespace marsh::imported
