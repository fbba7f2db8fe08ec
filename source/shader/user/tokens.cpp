#include "shader/user/tokens.h"

#include <algorithm>
#include <filesystem>

namespace marsh::shader {
namespace {

constexpr std::size_t kMaxFiles = 64;

bool isDigit(char letter) {
  return letter >= '0' && letter <= '9';
}

bool startsName(char letter) {
  return (letter >= 'a' && letter <= 'z') || (letter >= 'A' && letter <= 'Z') || letter == '_';
}

std::size_t measureToken(std::string_view text) {
  if (text[0] == '"') {
    const std::size_t end = text.find_first_of("\"\n", 1);
    return end != std::string_view::npos && text[end] == '"' ? end + 1 : 1;
  }
  const bool isNumber = isDigit(text[0]) || (text[0] == '.' && text.size() > 1 && isDigit(text[1]));
  if (!isNumber && !startsName(text[0])) return 1;
  std::size_t length = 1;
  for (; length < text.size(); ++length) {
    const char letter = text[length];
    const bool signsExponent = (letter == '-' || letter == '+') && (text[length - 1] == 'e' || text[length - 1] == 'E');
    if (!startsName(letter) && !isDigit(letter) && !(isNumber && (letter == '.' || signsExponent))) break;
  }
  return length;
}

/// The length of the blank, comment or line continuation that starts `text`, or 0.
std::size_t measureSpace(std::string_view text, const Token& place) {
  if (text.starts_with("//")) return std::min(text.find('\n'), text.size());
  if (text.starts_with("/*")) {
    const std::size_t end = text.find("*/", 2);
    if (end == std::string_view::npos) failAt(place, "this comment never ends");
    return end + 2;
  }
  if (text.starts_with("\\\n") || text.starts_with("\\\r\n")) return text.find('\n') + 1;
  return std::string_view(" \t\r\n\f\v").find(text[0]) == std::string_view::npos ? 0 : 1;
}

/// `path` as seen from the folder of `includer`.
std::string resolve(std::string_view includer, std::string_view path) {
  const auto toPath = [](std::string_view text) {
    return std::filesystem::path(std::u8string(text.begin(), text.end()));
  };
  const std::u8string joined = (toPath(includer).parent_path() / toPath(path)).lexically_normal().generic_u8string();
  return {joined.begin(), joined.end()};
}

}  // namespace

bool Token::isName() const {
  return !text.empty() && startsName(text[0]);
}

std::vector<Token> tokenize(std::string_view file, std::string_view text) {
  if (text.starts_with("\xef\xbb\xbf")) text.remove_prefix(3);
  std::vector<Token> tokens;
  Token next{.text = {}, .file = file, .line = 1};
  int line = 1;
  bool startsLine = true;
  while (!text.empty()) {
    if (!next.inDirective) next.line = line;
    if (const std::size_t length = measureSpace(text, next)) {
      if (text[0] == '\n') {
        startsLine = true;
        next.inDirective = false;
      }
      line += static_cast<int>(std::ranges::count(text.substr(0, length), '\n'));
      next.followsSpace = true;
      text.remove_prefix(length);
      continue;
    }
    if (text[0] < ' ' || text[0] > '~') failAt(next, "outside comments, GLSL takes only printable ASCII");
    next.text = text.substr(0, measureToken(text));
    next.startsDirective = std::exchange(startsLine, false) && next == "#";
    next.inDirective = next.inDirective || next.startsDirective;
    tokens.push_back(next);
    next.followsSpace = false;
    text.remove_prefix(next.text.size());
  }
  return tokens;
}

Tokens firstDirective(Tokens tokens) {
  std::size_t length = 1;
  while (length < tokens.size() && tokens[length].inDirective && !tokens[length].startsDirective) ++length;
  return tokens.first(length);
}

Source::Source(const std::string& name, std::string_view text, const FileReader& readInclude) {
  add(name, std::string(text), readInclude);
}

void Source::add(const std::string& name, std::string text, const FileReader& readInclude) {
  byteCount_ += text.size();
  if (byteCount_ > kMaxSourceBytes) fail("{}: a shader may have at most {} bytes", name, kMaxSourceBytes);
  files_.push_back({name, std::move(text)});
  const std::vector<Token> tokens = tokenize(files_.back().name, files_.back().text);
  for (Tokens rest = tokens; !rest.empty();) {
    const Tokens taken = rest[0].startsDirective ? firstDirective(rest) : rest.first(1);
    rest = rest.subspan(taken.size());
    const std::string_view command = taken.size() > 1 ? taken[1].text : "";
    if (command == "version" || command == "extension" || command == "line") {
      failAt(taken[0], "leave out #{}: the engine writes that part", command);
    }
    if (command == "include") {
      include(taken, readInclude);
    } else {
      tokens_.insert(tokens_.end(), taken.begin(), taken.end());
    }
  }
}

void Source::include(Tokens directive, const FileReader& readInclude) {
  const std::string_view quoted = directive.back().text;
  if (directive.size() != 3 || quoted.size() < 3 || quoted[0] != '"') failAt(directive[0], "write #include \"file\"");
  std::string path;
  std::string text;
  try {
    path = resolve(directive[0].file, quoted.substr(1, quoted.size() - 2));
    if (std::ranges::find(files_, path, &File::name) != files_.end()) return;
    if (files_.size() == kMaxFiles) fail("a shader may have at most {} files", kMaxFiles);
    text = readInclude(path);
  } catch (const std::runtime_error& error) {
    failAt(directive[0], "cannot include {}: {}", quoted, error.what());
  }
  add(path, std::move(text), readInclude);
}

}  // namespace marsh::shader
