#pragma once

#include <deque>
#include <functional>
#include <span>
#include <string>
#include <string_view>
#include <vector>

#include "core/fail.h"

namespace marsh::shader {

/// The most text in a shader and its includes.
inline constexpr std::size_t kMaxSourceBytes = std::size_t{256} * 1024;

/// A name, a number, a quoted string or one sign.
struct Token {
  std::string_view text;
  std::string_view file;
  int line = 0;
  bool followsSpace = false;
  /// All tokens of a directive have the line on which it starts.
  bool inDirective = false;
  bool startsDirective = false;

  [[nodiscard]] bool isName() const;
  bool operator==(std::string_view other) const { return text == other; }
};
using Tokens = std::span<const Token>;

template <class... Arguments>
[[noreturn]] void failAt(const Token& token, fmt::format_string<Arguments...> format, Arguments&&... arguments) {
  fail("{}:{}: {}", token.file, token.line, fmt::format(format, std::forward<Arguments>(arguments)...));
}

/// Leaves out comments. The tokens point into `file` and `text`.
std::vector<Token> tokenize(std::string_view file, std::string_view text);

/// Throws Error if it cannot read the file.
using FileReader = std::function<std::string(const std::string& path)>;

/// The tokens of a user's shader, with each included file in the place of its first #include.
class Source {
 public:
  Source(const std::string& name, std::string_view text, const FileReader& readInclude);
  Source(const Source&) = delete;
  Source& operator=(const Source&) = delete;

  [[nodiscard]] const std::string& getName() const { return files_.front().name; }
  [[nodiscard]] Tokens getTokens() const { return tokens_; }

 private:
  struct File {
    std::string name;
    std::string text;
  };

  void add(const std::string& name, std::string text, const FileReader& readInclude);
  void include(Tokens directive, const FileReader& readInclude);

  std::deque<File> files_;
  std::size_t byteCount_ = 0;
  std::vector<Token> tokens_;
};

/// The directive at the start of `tokens`.
Tokens firstDirective(Tokens tokens);

}  // namespace marsh::shader
