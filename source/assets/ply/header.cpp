#include "assets/ply/header.h"

#include <algorithm>
#include <array>

#include "assets/surfaces/text_scanner.h"
#include "core/fail.h"
#include "core/text.h"

namespace marsh::ply {
namespace {

constexpr std::size_t kMaxDeclarations = 100'000;

Type parseType(std::string_view word, const TextScanner& text) {
  // The old and the new name of each type, in its order.
  constexpr auto kNames = std::to_array<std::string_view>(
      {"char", "int8",   "uchar", "uint8", "short", "int16",  "ushort", "uint16",  "int",    "int32",
       "uint", "uint32", "long",  "int64", "ulong", "uint64", "float",  "float32", "double", "float64"});
  const auto* const found = std::ranges::find(kNames, toLowerCase(word));
  if (found == kNames.end()) text.failHere(quoteWord(word) + " is not a type of PLY");
  return static_cast<Type>((found - kNames.begin()) / 2);
}

Encoding readEncoding(TextScanner& text) {
  const std::string word = toLowerCase(text.readWord());
  if (word == "ascii") return Encoding::Text;
  if (word == "binary_little_endian") return Encoding::LittleEndian;
  if (word != "binary_big_endian") text.failHere(quoteWord(word) + " is not a format of PLY");
  return Encoding::BigEndian;
}

Element declareElement(TextScanner& text) {
  Element element{.name = toLowerCase(text.readWord())};
  text.hasWord();
  const std::int64_t count = text.tryReadInteger().value_or(-1);
  if (count < 0 || !text.isAtWordEnd()) text.failHere("an element needs a name and a count");
  element.count = static_cast<std::uint64_t>(count);
  return element;
}

Property declareProperty(TextScanner& text) {
  Property property;
  std::string_view word = text.readWord();
  if (equalsIgnoringCase(word, "list")) {
    property.countType = parseType(text.readWord(), text);
    word = text.readWord();
  }
  property.type = parseType(word, text);
  property.name = toLowerCase(text.readWord());
  return property;
}

/// A binary body may start with the byte of a line feed, which is not part of a lone carriage return before it.
std::size_t findBodyStart(std::string_view file, TextScanner text, Encoding encoding) {
  text.hasWord();
  const std::size_t firstEnd = file.find_first_of("\r\n", file.find_first_not_of(" \t\r\n"));
  const bool usesLoneReturns = file[firstEnd] == '\r' && !file.substr(firstEnd).starts_with("\r\n");
  if (encoding == Encoding::Text || !usesLoneReturns || !text.skip('\r')) text.skipLine();
  return text.getOffset();
}

}  // namespace

bool startsAsPly(std::string_view file) {
  TextScanner text(file.substr(0, 64));
  return text.findWord() && equalsIgnoringCase(text.readWord(), "ply") && !text.hasWord();
}

Header readHeader(std::string_view file) {
  if (!startsAsPly(file)) fail("it does not start with the line \"ply\"");
  Header header;
  std::optional<Encoding> encoding;
  std::size_t declarations = 0;
  for (TextScanner text(file); text.findWord(); text.skipLine()) {
    // Exporters write lines of their own here, so any other word starts a comment.
    const std::string keyword = toLowerCase(text.readWord());
    if (keyword == "end_header") {
      if (!encoding) fail("its header has no \"format\" line");
      header.encoding = *encoding;
      header.size = findBodyStart(file, text, *encoding);
      return header;
    }
    if (keyword == "format") {
      encoding = readEncoding(text);
    } else if (keyword == "element") {
      header.elements.push_back(declareElement(text));
    } else if (keyword == "property") {
      if (header.elements.empty()) text.failHere("a property comes before any element");
      header.elements.back().properties.push_back(declareProperty(text));
    } else if (keyword == "comment" && equalsIgnoringCase(text.readWord(), "texturefile")) {
      header.textureFiles.push_back(text.readName());
    } else {
      continue;
    }
    if (++declarations > kMaxDeclarations)
      fail("its header declares more than the limit of {} things", kMaxDeclarations);
  }
  fail("it is cut short, with no \"end_header\"");
}

}  // namespace marsh::ply
