#include "assets/surfaces/text_scanner.h"

#include <fast_float/fast_float.h>
#include <utf8.h>

#include <algorithm>
#include <vector>

#include "core/fail.h"
#include "core/job_pool.h"
#include "core/text.h"

namespace marsh {

std::string_view readAsText(ByteSpan bytes, std::string& storage) {
  std::string_view text = asText(bytes);
  if (const bool isBigEndian = text.starts_with("\xfe\xff"); isBigEndian || text.starts_with("\xff\xfe")) {
    std::u16string units(bytes.size() / 2, u'\0');
    const std::size_t high = isBigEndian ? 0 : 1;
    for (std::size_t i = 0; i < units.size(); ++i) {
      units[i] = static_cast<char16_t>(bytes[2 * i + high] << 8 | bytes[2 * i + 1 - high]);
    }
    try {
      utf8::utf16to8(units.begin(), units.end(), std::back_inserter(storage));
    } catch (const utf8::exception&) {
      fail("it starts as UTF-16 text, but is not");
    }
    text = storage;
  }
  constexpr std::string_view kPadding("\0\x1a", 2);
  return skipByteOrderMark(text.substr(0, text.find_last_not_of(kPadding) + 1));
}

std::string quoteWord(std::string_view word) {
  constexpr std::size_t kMostShown = 60;
  return fmt::format("\"{}{}\"", word.substr(0, kMostShown), word.size() > kMostShown ? "..." : "");
}

bool equalsIgnoringCase(std::string_view word, std::string_view lowerCase) {
  return std::ranges::equal(word, lowerCase, [](char letter, char lower) {
    return letter == lower || (lower >= 'a' && lower <= 'z' && letter == lower - 'a' + 'A');
  });
}

void forEachPiece(JobPool& jobs, std::size_t count, const std::function<void(std::size_t)>& job) {
  // Jobs start in order, so all those before one that throws have started, and will finish.
  std::vector<std::exception_ptr> errors(count);
  try {
    jobs.forEach(count, [&](std::size_t piece, int /*thread*/) {
      try {
        job(piece);
      } catch (...) {
        errors[piece] = std::current_exception();
        throw;
      }
    });
  } catch (...) {
    for (const std::exception_ptr& error : errors) {
      if (error) std::rethrow_exception(error);
    }
    throw;
  }
}

bool TextScanner::hasWordAfterOddBlanks() {
  while (at_ != end_) {
    if (isBlank(*at_)) {
      ++at_;
    } else if (const char* const joined = *at_ == '\\' ? findJoin() : nullptr) {
      at_ = joined;
    } else {
      return !isLineEnd(*at_);
    }
  }
  return false;
}

const char* TextScanner::findJoin() const {
  if (!joinsLines_) return nullptr;
  const char* const next = std::find_if_not(at_ + 1, end_, isBlank);
  return next == end_ || isLineEnd(*next) ? skipLineEnd(next) : nullptr;
}

const char* TextScanner::findLineEnd() const {
  constexpr std::uint64_t kOnes = 0x0101010101010101;
  const char* next = at_;
  // Eight letters at a time: the lowest bit of `found` marks the first that is no higher than a carriage return.
  while (end_ - next >= 8) {
    const auto letters = readLittleEndian<std::uint64_t>(reinterpret_cast<const std::uint8_t*>(next));
    const std::uint64_t found = (letters - kOnes * ('\r' + 1)) & ~letters & (kOnes * 0x80);
    if (found == 0) {
      next += 8;
      continue;
    }
    next += std::countr_zero(found) / 8;
    if (isLineEnd(*next)) return next;
    ++next;
  }
  return std::find_if(next, end_, isLineEnd);
}

const char* TextScanner::skipLineEnd(const char* lineEnd) const {
  if (lineEnd == end_) return end_;
  return lineEnd + (*lineEnd == '\r' && lineEnd + 1 != end_ && lineEnd[1] == '\n' ? 2 : 1);
}

void TextScanner::skipLine() {
  for (;;) {
    const char* last = findLineEnd();
    at_ = skipLineEnd(last);
    if (!joinsLines_ || at_ == end_) return;
    while (last != text_ && isBlank(last[-1])) --last;
    if (last == text_ || last[-1] != '\\') return;
  }
}

void TextScanner::skipComment() {
  at_ = skipLineEnd(findLineEnd());
}

std::string TextScanner::readName() {
  std::string name;
  for (;;) {
    const char* const gapStart = at_;
    const std::string_view word = readWord();
    if (word.empty() || (word == "#" && !name.empty())) return name;
    const std::string_view gap(gapStart, &word.front());
    if (!name.empty()) name += gap.find('\\') == std::string_view::npos ? gap : " ";
    name += word;
  }
}

[[gnu::flatten]] bool TextScanner::parseNumber(double& value) {
  if (!hasWord()) return false;
  const auto [next, error] = fast_float::from_chars(at_ + (*at_ == '+' ? 1 : 0), end_, value);
  if (error == std::errc::invalid_argument) return false;
  const char* const start = at_;
  at_ = next;
  if (next == end_ || isSpace(*next)) return true;
  // Old Windows programs print NaN and infinity as 1.#QNAN, -1.#IND00 and 1.#INF.
  if (*next == '#' && next[-1] == '.') {
    at_ = std::find_if(next, end_, [](char letter) { return isSpace(letter) || letter == '\\'; });
    value = std::numeric_limits<double>::quiet_NaN();
    return true;
  }
  if (isAtWordEnd()) return true;
  at_ = start;
  return false;
}

std::string TextScanner::describe(std::string_view cause) const {
  std::size_t line = 1;
  for (TextScanner lines = slice(0, getOffset()); lines.findLineEnd() != at_; lines.skipComment()) ++line;
  return fmt::format("line {}: {}", line, cause);
}

void TextScanner::failHere(std::string_view cause) const {
  throw Error(describe(cause));
}

std::string TextScanner::describeNoNumber() const {
  TextScanner rest = *this;
  if (!rest.hasValue()) return rest.describe("it has too few numbers");
  const std::string word = quoteWord(rest.readWord());
  return rest.describe(word + " is not a finite number");
}

void TextScanner::failAsNoNumber() const {
  throw Error(describeNoNumber());
}

}  // namespace marsh
