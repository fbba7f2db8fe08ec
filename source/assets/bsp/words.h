#pragma once

#include <algorithm>
#include <optional>
#include <string_view>

#include "assets/bsp/level_file.h"
#include "core/text.h"

namespace marsh::bsp {

/// Splits entities and shader scripts into words, quoted texts and braces, and skips their comments.
class Words {
 public:
  explicit Words(std::string_view text) : rest_(skipByteOrderMark(text)) {}

  /// A quoted text keeps its opening quote, so that it is never taken for a brace. Empty at the end.
  std::string_view next() {
    skipBlanks(true);
    return take();
  }

  /// The next word of this statement, unquoted. Empty at the end of the line or at a brace.
  std::string_view nextArgument() {
    skipBlanks(false);
    return rest_.empty() || isBrace(rest_[0]) || isLineEnd(rest_[0]) ? std::string_view() : unquote(take());
  }

  /// Brackets are passed over. The result is within `kMaxCoordinate`.
  float nextNumber(float fallback = 0.0f) {
    std::string_view word = nextArgument();
    if (word == "(") word = nextArgument();
    if (word.starts_with('(')) word.remove_prefix(1);
    if (word.ends_with(')')) word.remove_suffix(1);
    return std::clamp(parseFloat(word).value_or(fallback), -kMaxCoordinate, kMaxCoordinate);
  }

  glm::vec3 nextVector() { return {nextNumber(), nextNumber(), nextNumber()}; }

  void skipArguments() {
    while (!nextArgument().empty()) {
    }
  }

  static std::string_view unquote(std::string_view word) { return word.starts_with('"') ? word.substr(1) : word; }

 private:
  static bool isBrace(char letter) { return letter == '{' || letter == '}'; }
  static bool isLineEnd(char letter) { return letter == '\n' || letter == '\r'; }
  static bool isBlank(char letter) { return static_cast<unsigned char>(letter) <= ' '; }

  void skipTo(std::size_t position) { rest_.remove_prefix(std::min(position, rest_.size())); }

  void skipBlanks(bool crossesLines) {
    while (!rest_.empty()) {
      if (isBlank(rest_[0]) && (crossesLines || !isLineEnd(rest_[0]))) {
        rest_.remove_prefix(1);
      } else if (rest_.starts_with("//")) {
        skipTo(rest_.find_first_of("\r\n"));
      } else if (rest_.starts_with("/*")) {
        skipTo(std::min(rest_.find("*/", 2), rest_.size()) + 2);
      } else {
        return;
      }
    }
  }

  std::string_view take() {
    const bool isQuoted = rest_.starts_with('"');
    std::size_t size = isQuoted ? rest_.find('"', 1) : 1;
    if (!isQuoted && !rest_.empty() && !isBrace(rest_[0])) {
      while (size < rest_.size() && !isBlank(rest_[size]) && !isBrace(rest_[size])) ++size;
    }
    const std::string_view word = rest_.substr(0, size);
    skipTo(word.size() + (isQuoted ? 1 : 0));
    return word;
  }

  std::string_view rest_;
};

}  // namespace marsh::bsp
