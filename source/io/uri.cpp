#include "io/uri.h"

#include <array>
#include <charconv>

#include "core/fail.h"

namespace marsh {
namespace {

constexpr std::uint8_t kNotBase64 = 0xff;

constexpr std::array<std::uint8_t, 256> kBase64Values = [] {
  constexpr std::string_view kDigits = "ABCDEFGHIJKLMNOPQRSTUVWXYZabcdefghijklmnopqrstuvwxyz0123456789+/";
  std::array<std::uint8_t, 256> values{};
  values.fill(kNotBase64);
  for (std::size_t i = 0; i < kDigits.size(); ++i) {
    values[static_cast<std::uint8_t>(kDigits[i])] = static_cast<std::uint8_t>(i);
  }
  return values;
}();

std::vector<std::uint8_t> decodeBase64(std::string_view text) {
  text = text.substr(0, text.find_last_not_of("=\r\n ") + 1);
  std::vector<std::uint8_t> bytes(text.size() * 3 / 4);
  std::uint8_t* out = bytes.data();
  std::uint32_t bits = 0;
  int bitCount = 0;
  for (const char digit : text) {
    const std::uint8_t value = kBase64Values[static_cast<std::uint8_t>(digit)];
    if (value == kNotBase64) {
      if (digit == '\r' || digit == '\n' || digit == ' ') continue;
      fail("its data URI holds a character that is not base64");
    }
    bits = bits << 6 | value;
    bitCount += 6;
    if (bitCount >= 8) {
      bitCount -= 8;
      *out++ = static_cast<std::uint8_t>(bits >> bitCount);
    }
  }
  bytes.resize(static_cast<std::size_t>(out - bytes.data()));
  return bytes;
}

}  // namespace

std::string decodeUriEscapes(std::string_view uri) {
  std::string text;
  for (std::size_t i = 0; i < uri.size(); ++i) {
    std::uint8_t byte = 0;
    const char* at = uri.data() + i;
    const bool isEscape = *at == '%' && i + 2 < uri.size() && std::from_chars(at + 1, at + 3, byte, 16).ptr == at + 3;
    text += isEscape ? static_cast<char>(byte) : *at;
    if (isEscape) i += 2;
  }
  return text;
}

bool isDataUri(std::string_view uri) {
  return uri.starts_with("data:");
}

std::vector<std::uint8_t> decodeDataUri(std::string_view uri) {
  const std::size_t comma = uri.find(',');
  if (comma == std::string_view::npos || !uri.substr(0, comma).ends_with(";base64")) {
    fail("its data URI does not state base64");
  }
  const std::string_view data = uri.substr(comma + 1);
  return data.find('%') == std::string_view::npos ? decodeBase64(data) : decodeBase64(decodeUriEscapes(data));
}

}  // namespace marsh
