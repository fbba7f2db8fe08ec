#include "shader/user/declarations.h"

#include <algorithm>
#include <array>
#include <bit>
#include <charconv>
#include <optional>

#include "shaders/user_interface.h"

namespace marsh::shader {
namespace {

constexpr std::size_t kMaxWords = kMaxShaderParameterBytes / sizeof(std::uint32_t);
/// For each ParameterType.
constexpr std::array<std::uint32_t, 7> kWordCounts{1, 1, 1, 2, 3, 4, 16};

struct Entry {
  std::string_view name;
  /// Without the argument's name.
  std::string_view signature;
};
constexpr std::array kEntries{Entry{"vertex", "void vertex(inout Vertex"},
                              Entry{"surface", "void surface(inout Surface"}, Entry{"effect", "vec4 effect(vec2"}};

std::uint32_t roundUp(std::size_t value, std::uint32_t step) {
  return static_cast<std::uint32_t>((value + step - 1) / step * step);
}

template <class T>
std::optional<T> parseNumber(std::string_view text) {
  T value{};
  const char* const end = text.data() + text.size();
  const auto [stop, error] = std::from_chars(text.data(), end, value);  // NOLINT(*-stringview-data-usage)
  return error == std::errc() && stop == end ? std::optional(value) : std::nullopt;
}

/// Walks one declaration, and never past its last token.
class Cursor {
 public:
  explicit Cursor(Tokens tokens) : rest_(tokens) {}

  [[nodiscard]] const Token& peek() const { return rest_[0]; }
  const Token& take() {
    const Token& token = rest_[0];
    if (rest_.size() > 1) rest_ = rest_.subspan(1);
    return token;
  }
  bool accept(std::string_view text) {
    if (peek() != text) return false;
    take();
    return true;
  }
  void expect(std::string_view text) {
    if (!accept(text)) failAt(peek(), "expected '{}', not '{}'", text, peek().text);
  }

 private:
  Tokens rest_;
};

std::uint32_t readScalar(Cursor& cursor, ParameterType type) {
  const std::string sign = cursor.accept("-") ? "-" : "";
  const Token& token = cursor.take();
  std::string text = sign + std::string(token.text);
  if (type == ParameterType::Boolean) {
    if (text == "true" || text == "false") return text == "true" ? 1 : 0;
  } else if (type == ParameterType::Int) {
    if (const auto value = parseNumber<std::int32_t>(text)) return static_cast<std::uint32_t>(*value);
  } else if (!token.isName()) {
    if (text.ends_with('f')) text.pop_back();
    if (const auto value = parseNumber<float>(text)) return std::bit_cast<std::uint32_t>(*value);
  }
  failAt(token, "the default of this {} must be written with plain values, not '{}'", toString(type), token.text);
}

void readValue(Cursor& cursor, ParameterType type, std::span<std::uint32_t> words) {
  if (words.size() == 1) {
    words[0] = readScalar(cursor, type);
    return;
  }
  cursor.expect(toString(type));
  cursor.expect("(");
  words[0] = readScalar(cursor, type);
  // One number fills a vector, or the diagonal of a matrix.
  const bool isAlone = cursor.peek() == ")";
  for (std::size_t index = 1; index < words.size(); ++index) {
    if (isAlone) {
      if (type != ParameterType::Mat4 || index % 5 == 0) words[index] = words[0];
    } else {
      cursor.expect(",");
      words[index] = readScalar(cursor, type);
    }
  }
  cursor.expect(")");
}

class Reader {
 public:
  explicit Reader(const std::string& name) { result_.declared.name = name; }

  void read(const Item& item) {
    Cursor cursor(item.tokens);
    const Token& first = cursor.take();
    if (first == "uniform") {
      readUniform(cursor);
    } else if (first == "attribute") {
      readStageVariable(cursor, first, result_.attributes, shaders::kUserAttributeCount);
      result_.declared.attributes.emplace_back(result_.attributes.back().name);
    } else if (first == "varying") {
      readStageVariable(cursor, first, result_.varyings, kMaxShaderVaryings);
    } else if (first == "shading") {
      readShading(cursor);
    } else {
      readCode(item);
      return;
    }
    cursor.expect(";");
  }

  Declarations finish() {
    ShaderInterface& declared = result_.declared;
    if (result_.entries.empty()) fail("{}: a shader needs a function named surface, vertex or effect", declared.name);
    if (result_.entries.contains("effect")) {
      if (surfaceOnly_) failAt(*surfaceOnly_, "a post effect cannot have '{}'", surfaceOnly_->text);
      declared.kind = ShaderKind::Effect;
    }
    declared.defaults.resize(roundUp(declared.defaults.size(), 4));
    return std::move(result_);
  }

 private:
  std::string_view readName(Cursor& cursor) {
    const Token& name = cursor.take();
    if (!name.isName()) failAt(name, "expected a name, not '{}'", name.text);
    if (!result_.names.insert(name.text).second) failAt(name, "'{}' is declared twice", name.text);
    return name.text;
  }

  void readUniform(Cursor& cursor) {
    const bool isData = cursor.accept("data");
    if (!isData && cursor.peek() != "sampler2D") {
      readParameter(cursor);
      return;
    }
    std::vector<ShaderTexture>& textures = result_.declared.textures;
    if (textures.size() == kMaxShaderTextures) failAt(cursor.peek(), "a shader may have {} textures", textures.size());
    cursor.expect("sampler2D");
    textures.push_back({std::string(readName(cursor)), isData});
  }

  static ParameterType readType(Cursor& cursor) {
    for (std::size_t index = 0; index < kWordCounts.size(); ++index) {
      if (cursor.accept(toString(static_cast<ParameterType>(index)))) return static_cast<ParameterType>(index);
    }
    failAt(cursor.peek(), "a uniform must be a bool, int, float, vec2, vec3, vec4, mat4 or sampler2D, not '{}'",
           cursor.peek().text);
  }

  void readParameter(Cursor& cursor) {
    const Token& start = cursor.peek();
    ShaderParameter parameter{.type = readType(cursor)};
    Variable variable{start.text, readName(cursor)};
    parameter.name = variable.name;
    if (cursor.accept("[")) {
      variable.length = cursor.take().text;
      parameter.elementCount = parseNumber<std::uint16_t>(variable.length).value_or(0);
      if (parameter.elementCount == 0 || variable.length[0] == '0') {
        failAt(start, "the length of an array must be a plain number from 1 to {}", kMaxWords / 4);
      }
      cursor.expect("]");
    }

    // By the rules of std140.
    std::vector<std::uint32_t>& words = result_.declared.defaults;
    const std::uint32_t size = kWordCounts[static_cast<std::size_t>(parameter.type)];
    const bool isArray = !variable.length.empty();
    parameter.stride = isArray ? roundUp(size, 4) : size;
    parameter.offset = roundUp(words.size(), std::min(std::bit_ceil(parameter.stride), 4u));
    const std::size_t end = parameter.offset + parameter.elementCount * parameter.stride;
    if (end > kMaxWords) failAt(start, "the parameters take over {} bytes", kMaxShaderParameterBytes);
    words.resize(end);

    if (cursor.accept("=")) {
      if (isArray) cursor.expect("{");
      for (std::size_t element = 0; element < parameter.elementCount; ++element) {
        if (element > 0) cursor.expect(",");
        readValue(cursor, parameter.type,
                  std::span(words).subspan(parameter.offset + element * parameter.stride, size));
      }
      if (isArray) cursor.expect("}");
    }
    result_.parameters.push_back(variable);
    result_.declared.parameters.push_back(std::move(parameter));
  }

  void readStageVariable(Cursor& cursor, const Token& keyword, std::vector<Variable>& variables, std::size_t limit) {
    surfaceOnly_ = &keyword;
    if (variables.size() == limit) failAt(keyword, "a shader may have {} {}s", limit, keyword.text);
    const Token& type = cursor.take();
    if (type != "float" && type != "vec2" && type != "vec3" && type != "vec4") {
      failAt(type, "each {} must be a float, vec2, vec3 or vec4, not '{}'", keyword.text, type.text);
    }
    variables.push_back({type.text, readName(cursor)});
  }

  void readShading(Cursor& cursor) {
    // In the order of ShaderKind.
    constexpr std::array<std::string_view, 3> kNames{"pbr", "classic", "unlit"};
    surfaceOnly_ = &cursor.take();
    const auto* const found = std::ranges::find(kNames, surfaceOnly_->text);
    if (found == kNames.end()) failAt(*surfaceOnly_, "shading is pbr, classic or unlit, not '{}'", surfaceOnly_->text);
    result_.declared.kind = static_cast<ShaderKind>(found - kNames.begin());
  }

  void readCode(const Item& item) {
    constexpr std::array<std::string_view, 7> kInterfaceWords{"layout",  "in",     "out",   "flat",
                                                              "uniform", "buffer", "shared"};
    for (const Token& token : item.tokens) {
      if (token.inDirective || !token.isName() || (item.isFunction && token == item.name)) break;
      if (std::ranges::find(kInterfaceWords, token.text) != kInterfaceWords.end()) {
        failAt(token, "'{}' is not supported here; start a declaration with uniform, attribute or varying", token.text);
      }
    }
    if (const auto found = std::ranges::find(item.tokens, "discard", &Token::text); found != item.tokens.end()) {
      surfaceOnly_ = &*found;
    }
    for (const Entry& entry : kEntries) {
      if (!item.isFunction || item.name != entry.name) continue;
      const std::vector<Token> wanted = tokenize({}, entry.signature);
      if (item.tokens.size() < wanted.size() + 2 || item.tokens[wanted.size() + 1] != ")" ||
          !std::ranges::equal(wanted, item.tokens.first(wanted.size()), {}, &Token::text, &Token::text)) {
        failAt(item.tokens[0], "write this function as {} name)", entry.signature);
      }
      result_.entries.insert(entry.name);
      if (entry.name != "effect") surfaceOnly_ = &item.tokens[1];
    }
    result_.code.push_back(item);
  }

  Declarations result_;
  /// Something that a post effect cannot have.
  const Token* surfaceOnly_ = nullptr;
};

}  // namespace

Declarations readDeclarations(const Source& source) {
  Reader reader(source.getName());
  for (const Item& item : outline(source.getTokens())) reader.read(item);
  return reader.finish();
}

}  // namespace marsh::shader
