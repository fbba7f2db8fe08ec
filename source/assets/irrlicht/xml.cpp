#include "assets/irrlicht/xml.h"

#include <marshlight/core/color.h>

#include <glm/common.hpp>

#include <algorithm>
#include <charconv>

#include "assets/load_context.h"
#include "core/fail.h"
#include "core/text.h"

namespace marsh::irrlicht {
namespace {

constexpr float kLargestNumber = 1e9f;
/// Each costs another pass over the file.
constexpr int kMaxDamagedValues = 8;

bool isBlank(char letter) {
  return letter == ' ' || letter == '\n' || letter == '\t' || letter == '\r';
}

/// A file as a row of code units, to find the place that pugixml reports as an offset into UTF-8.
class CodeUnits {
 public:
  CodeUnits(ByteSpan bytes, pugi::xml_encoding encoding)
      : bytes_(bytes),
        isBigEndian_(encoding == pugi::encoding_utf16_be || encoding == pugi::encoding_utf32_be),
        isUtf8_(encoding == pugi::encoding_utf8) {
    if (encoding == pugi::encoding_utf16_le || encoding == pugi::encoding_utf16_be) width_ = 2;
    if (encoding == pugi::encoding_utf32_le || encoding == pugi::encoding_utf32_be) width_ = 4;
  }

  [[nodiscard]] std::size_t getCount() const { return bytes_.size() / width_; }
  [[nodiscard]] std::uint32_t get(std::size_t index) const {
    std::uint32_t unit = 0;
    for (std::size_t byte = 0; byte < width_; ++byte) {
      unit = unit << 8 | bytes_[index * width_ + (isBigEndian_ ? byte : width_ - 1 - byte)];
    }
    return unit;
  }
  [[nodiscard]] std::size_t find(std::ptrdiff_t utf8Offset) const {
    std::size_t index = 0;
    for (; index < getCount() && utf8Offset > 0; ++index) utf8Offset -= getUtf8Length(get(index));
    return index;
  }
  [[nodiscard]] std::size_t getLine(std::size_t end) const {
    std::size_t line = 1;
    for (std::size_t index = 0; index < end; ++index) line += get(index) == '\n' ? 1 : 0;
    return line;
  }
  /// The file without the tag around `index`, or nothing unless that has the form `<.../>` and is on one line.
  [[nodiscard]] std::vector<std::uint8_t> cutEmptyElement(std::size_t index) const {
    if (index >= getCount()) return {};
    std::size_t first = index;
    std::size_t last = index;
    while (first > 0 && get(first) != '<' && get(first) != '\n') --first;
    while (last + 1 < getCount() && get(last) != '>' && get(last) != '\n') ++last;
    if (get(first) != '<' || get(last) != '>' || get(last - 1) != '/') return {};
    std::vector<std::uint8_t> rest(bytes_.data(), bytes_.data() + first * width_);
    rest.insert(rest.end(), bytes_.data() + (last + 1) * width_, bytes_.data() + bytes_.size());
    return rest;
  }

 private:
  [[nodiscard]] int getUtf8Length(std::uint32_t unit) const {
    if (isUtf8_ || unit < 0x80) return 1;
    if (unit < 0x800 || (width_ == 2 && unit >= 0xd800 && unit < 0xe000)) return 2;
    return unit < 0x10000 ? 3 : 4;
  }

  ByteSpan bytes_;
  bool isBigEndian_;
  bool isUtf8_;
  std::size_t width_ = 1;
};

}  // namespace

std::string peekAtRoot(ByteSpan bytes) {
  std::string start;
  for (const std::uint8_t byte : bytes.first(std::min<std::size_t>(bytes.size(), 4096))) {
    if (byte != 0 && byte < 0x80 && !isBlank(static_cast<char>(byte))) start += static_cast<char>(byte);
  }
  while (start.starts_with("<?") || start.starts_with("<!--")) {
    const std::string_view closer = start[1] == '?' ? "?>" : "-->";
    const std::size_t end = start.find(closer);
    start.erase(0, end == std::string::npos ? end : end + closer.size());
  }
  return start;
}

pugi::xml_node readRoot(pugi::xml_document& document, LoadContext& context, const char* name) {
  ByteSpan bytes = context.getBytes();
  std::vector<std::uint8_t> mended;
  for (int damaged = 0;; ++damaged) {
    const pugi::xml_parse_result result =
        document.load_buffer(bytes.data(), bytes.size(), pugi::parse_escapes | pugi::parse_cdata);
    if (result) break;
    const CodeUnits units(bytes, result.encoding);
    const std::size_t place = units.find(result.offset);
    const std::string cause = fmt::format("the XML is damaged in line {}", units.getLine(place));
    // Irrlicht reads on past a stray quotation mark, so scenes that were edited by hand have them.
    const bool isInTag = result.status == pugi::status_bad_attribute || result.status == pugi::status_bad_start_element;
    mended = isInTag && damaged < kMaxDamagedValues ? units.cutEmptyElement(place) : std::vector<std::uint8_t>();
    if (mended.empty()) fail("{}, or cut short: {}", cause, toLowerCase(result.description()));
    context.warn(cause + ", whose value is left out");
    bytes = mended;
  }
  const pugi::xml_node root = document.document_element();
  if (root.name() != std::string_view(name)) fail("its root element is <{:.40}>, not <{}>", root.name(), name);
  return root;
}

std::string_view shortenToFind(LoadContext& context, std::string_view reference, ReferenceKind kind) {
  constexpr int kMostFolders = 4;
  const auto isSlash = [](char letter) { return letter == '/' || letter == '\\'; };
  auto folders = std::ranges::count_if(reference, isSlash);
  if (folders < 2 || context.hasReference(reference, kind)) return reference;
  for (std::string_view tail = reference; --folders > 0;) {
    tail.remove_prefix(tail.find_first_of("/\\") + 1);
    if (folders <= kMostFolders && context.hasReference(tail, kind)) return tail;
  }
  return reference;
}

std::string_view takeWord(std::string_view& text, bool endsAtComma) {
  const auto isGap = [=](char letter) { return isBlank(letter) || (endsAtComma && letter == ','); };
  text.remove_prefix(std::ranges::find_if_not(text, isGap) - text.begin());
  const std::string_view word(text.begin(), std::ranges::find_if(text, isGap));
  text.remove_prefix(word.size());
  return word;
}

float readNumber(std::string_view word) {
  if (const std::optional<float> number = parseFloat(word)) return std::clamp(*number, -kLargestNumber, kLargestNumber);
  const std::string lower = toLowerCase(word.substr(word.starts_with('-') ? 1 : 0, 3));
  if (lower == "nan" || lower == "inf" || lower == "1.#") return 0.0f;
  // Irrlicht writes numbers in the program's locale.
  std::string dotted(word);
  std::ranges::replace(dotted, ',', '.');
  if (dotted != word && parseFloat(dotted)) return readNumber(dotted);
  fail("\"{}\" is not a number", word.substr(0, 40));
}

glm::vec4 readPackedColor(std::string_view word) {
  std::uint32_t bits = 0;
  const auto [stop, error] = std::from_chars(word.data(), word.data() + word.size(), bits, 16);
  if (error != std::errc() || stop != word.data() + word.size()) fail("\"{}\" is not a colour", word.substr(0, 40));
  return glm::vec4(bits >> 16 & 0xff, bits >> 8 & 0xff, bits & 0xff, bits >> 24) / 255.0f;
}

glm::vec4 toLinearLight(const glm::vec4& shown) {
  return {srgbToLinear(shown.r), srgbToLinear(shown.g), srgbToLinear(shown.b), shown.a};
}

Attributes::Attributes(pugi::xml_node element) {
  for (const pugi::xml_node child : element.children()) {
    const std::string_view value = child.attribute("value").value();
    // This is how a mesh file says that a layer has no texture.
    if (value == "0" && child.name() == std::string_view("texture")) continue;
    entries_.push_back({child.attribute("name").value(), value});
  }
}

std::string_view Attributes::getText(std::string_view name) const {
  const auto found = std::ranges::find(entries_, name, &Entry::name);
  return found == entries_.end() ? std::string_view() : found->value;
}

glm::vec4 Attributes::getNumbers(std::string_view name, std::size_t count) const try {
  const std::string_view value = getText(name);
  // Where there are spaces, a comma within a word is a decimal comma.
  for (const bool endsAtComma : {false, true}) {
    std::string_view rest = value;
    glm::vec4 numbers(0.0f);
    std::vector<std::string_view> words;
    for (std::string_view word; words.size() <= count && !(word = takeWord(rest, endsAtComma)).empty();) {
      words.push_back(word.substr(0, word.size() - (word.ends_with(',') ? 1 : 0)));
    }
    if (words.size() != count) continue;
    for (std::size_t index = 0; index < count; ++index) numbers[static_cast<int>(index)] = readNumber(words[index]);
    return numbers;
  }
  fail("\"{}\" is not {}", value.substr(0, 80), count == 1 ? "a number" : fmt::format("{} numbers", count));
} catch (const Error& error) {
  fail("{}: {}", name, error.what());
}

float Attributes::getNumber(std::string_view name, float fallback) const {
  const std::string value = toLowerCase(getText(name));
  if (value.empty()) return fallback;
  if (value == "true" || value == "false") return value == "true" ? 1.0f : 0.0f;
  return getNumbers(name, 1).x;
}

int Attributes::getInt(std::string_view name, int fallback, int least, int most) const {
  return std::clamp(static_cast<int>(getNumber(name, static_cast<float>(fallback))), least, most);
}

glm::vec3 Attributes::getTriple(std::string_view name, const glm::vec3& fallback) const {
  return has(name) ? glm::vec3(getNumbers(name, 3)) : fallback;
}

glm::vec4 Attributes::getColor(std::string_view name, const glm::vec4& fallback) const {
  const std::string_view value = getText(name);
  if (value.empty()) return fallback;
  constexpr float kBrightest = 1000.0f;
  if (value.find(',') != std::string_view::npos) return glm::clamp(getNumbers(name, 4), 0.0f, kBrightest);
  try {
    return readPackedColor(value);
  } catch (const Error& error) {
    fail("{}: {}", name, error.what());
  }
}

std::vector<Attributes> readAttributeList(pugi::xml_node node, const char* name) {
  std::vector<Attributes> list;
  for (const pugi::xml_node child : node.child(name).children("attributes")) list.emplace_back(child);
  return list;
}

}  // namespace marsh::irrlicht
