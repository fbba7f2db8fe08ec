#include "core/text.h"

#include <charconv>
#include <cmath>
#include <limits>

namespace marsh {

std::string toLowerCase(std::string_view text) {
  std::string lower(text);
  for (char& letter : lower) {
    if (letter >= 'A' && letter <= 'Z') letter = static_cast<char>(letter - 'A' + 'a');
  }
  return lower;
}

std::string_view skipByteOrderMark(std::string_view text) {
  constexpr std::string_view kMark = "\xef\xbb\xbf";
  return text.starts_with(kMark) ? text.substr(kMark.size()) : text;
}

std::string getFileExtension(std::string_view path) {
  const std::size_t dot = path.find_last_of("./\\");
  return dot != std::string_view::npos && path[dot] == '.' ? toLowerCase(path.substr(dot + 1)) : "";
}

std::optional<float> parseFloat(std::string_view word) {
  if (word.starts_with('+')) word.remove_prefix(1);
  // As a float, 1e-50 would be out of range rather than 0.
  double value = 0.0;
  const auto [end, error] = std::from_chars(word.data(), word.data() + word.size(), value);
  const bool fits = std::abs(value) <= std::numeric_limits<float>::max();
  if (error != std::errc() || end != word.data() + word.size() || !fits) return {};
  return static_cast<float>(value);
}

}  // namespace marsh
