#pragma once

#include <cmath>
#include <cstdint>
#include <functional>
#include <limits>
#include <optional>
#include <string>
#include <string_view>

#include "core/bytes.h"

namespace marsh {

class JobPool;

/// A file's text as UTF-8, without a byte order mark or padding at its end. UTF-16 is converted into `storage`.
std::string_view readAsText(ByteSpan bytes, std::string& storage);

/// `word` in quotes for a message, cut short if it is long.
std::string quoteWord(std::string_view word);

/// `lowerCase` has no capitals.
bool equalsIgnoringCase(std::string_view word, std::string_view lowerCase);

/// NaN if `value` is not a finite float.
inline float narrowToFloat(double value) {
  using Limits = std::numeric_limits<float>;
  return std::abs(value) <= Limits::max() ? static_cast<float>(value) : Limits::quiet_NaN();
}

/// Calls `job` for each index on the pool's threads. Of several errors, it throws the one with the lowest index, so a
/// message does not depend on timing.
void forEachPiece(JobPool& jobs, std::size_t count, const std::function<void(std::size_t)>& job);

/// Reads words and numbers from lines that end in LF, CRLF or CR, whatever the locale. Only the calls that say so move
/// on to another line.
class TextScanner {
 public:
  /// With `joinsLines`, a backslash at the end of a line continues it.
  explicit TextScanner(std::string_view text, bool joinsLines = false)
      : text_(text.data()), at_(text_), end_(text_ + text.size()), joinsLines_(joinsLines) {}

  /// Reads only from one offset to another. Offsets and line numbers stay those of the whole text.
  [[nodiscard]] TextScanner slice(std::size_t begin, std::size_t end) const {
    TextScanner result = *this;
    result.at_ = text_ + begin;
    result.end_ = text_ + end;
    return result;
  }

  [[nodiscard]] TextScanner from(std::size_t offset) const { return slice(offset, end_ - text_); }

  [[nodiscard]] std::size_t getOffset() const { return static_cast<std::size_t>(at_ - text_); }
  [[nodiscard]] bool isAtEnd() const { return at_ == end_; }

  /// Skips blanks, and tells whether the line has more.
  bool hasWord() {
    for (; at_ != end_; ++at_) {
      if (*at_ == ' ') continue;
      if (*at_ > ' ' && *at_ != '\\') return true;
      return hasWordAfterOddBlanks();
    }
    return false;
  }

  /// The same, but a `#` ends the line.
  bool hasValue() { return hasWord() && *at_ != '#'; }

  /// Moves to the next word on this or a later line, if there is one.
  bool findWord() {
    while (at_ != end_ && isSpace(*at_)) ++at_;
    return at_ != end_;
  }

  /// Empty at the end of the line.
  std::string_view readWord() {
    hasWord();
    const char* const start = at_;
    while (at_ != end_ && !isSpace(*at_) && !(*at_ == '\\' && findJoin() != nullptr)) ++at_;
    return {start, at_};
  }

  /// The rest of the line, without blanks at its ends or a comment. A `#` that touches a word is part of it.
  std::string readName();

  /// Nothing, and no move, unless the next word is a number. That may be infinite or NaN.
  std::optional<double> tryReadNumber() {
    double value = 0.0;
    return parseNumber(value) ? std::optional(value) : std::nullopt;
  }
  double readNumber() {
    double value = 0.0;
    if (!parseNumber(value)) failAsNoNumber();
    return value;
  }
  float readFiniteFloat() {
    const std::size_t start = getOffset();
    const float value = narrowToFloat(readNumber());
    if (std::isnan(value)) from(start).failAsNoNumber();
    return value;
  }

  /// Digits right here, with any sign, which need not be a whole word. Nothing if there are none or too many.
  std::optional<std::int64_t> tryReadInteger() {
    constexpr int kMaxDigits = 18;
    const bool isNegative = skip('-');
    if (!isNegative) skip('+');
    const char* next = at_;
    std::uint64_t value = 0;
    for (; next != end_ && *next >= '0' && *next <= '9'; ++next) value = value * 10 + (*next - '0');
    if (next == at_ || next - at_ > kMaxDigits) return {};
    at_ = next;
    return isNegative ? -static_cast<std::int64_t>(value) : static_cast<std::int64_t>(value);
  }

  /// Moves past `letter` if it is right here.
  bool skip(char letter) {
    if (at_ == end_ || *at_ != letter) return false;
    ++at_;
    return true;
  }

  [[nodiscard]] bool isAtWordEnd() const {
    return at_ == end_ || isSpace(*at_) || *at_ == '#' || (*at_ == '\\' && findJoin() != nullptr);
  }

  /// Moves to the start of the next line.
  void skipLine();
  /// The same, but a backslash at its end means nothing.
  void skipComment();

  /// `cause` after the number of the line. It counts the lines, so it is slow.
  [[nodiscard]] std::string describe(std::string_view cause) const;
  [[noreturn]] void failHere(std::string_view cause) const;
  /// Says what is here in place of a number.
  [[nodiscard]] std::string describeNoNumber() const;
  [[noreturn]] void failAsNoNumber() const;

 private:
  static bool isSpace(char letter) { return letter == ' ' || (letter >= '\t' && letter <= '\r'); }
  static bool isLineEnd(char letter) { return letter == '\n' || letter == '\r'; }
  static bool isBlank(char letter) { return isSpace(letter) && !isLineEnd(letter); }

  /// Returning a `std::optional` from it would cost a third of its time, in a stalled load.
  bool parseNumber(double& value);
  bool hasWordAfterOddBlanks();
  /// At a backslash: the start of the line that it joins to this one, or null.
  [[nodiscard]] const char* findJoin() const;
  [[nodiscard]] const char* findLineEnd() const;
  [[nodiscard]] const char* skipLineEnd(const char* lineEnd) const;

  const char* text_;
  const char* at_;
  const char* end_;
  bool joinsLines_;
};

}  // namespace marsh
