#include "terminal.h"

#include <fmt/core.h>

#include <cstdio>
#include <system_error>

#include "json_reports.h"

namespace marsh::cli {

std::string toPrintable(std::string_view text) {
  const std::string valid = toValidUtf8(text);
  std::string printable;
  for (std::size_t index = 0; index < valid.size(); ++index) {
    const auto byteAt = [&](std::size_t at) { return static_cast<unsigned char>(valid[at]); };
    // U+0080 to U+009F are controls too, and are stored as C2 and then their own number.
    const bool isWideControl = byteAt(index) == 0xc2 && byteAt(index + 1) < 0xa0;
    if (isWideControl) ++index;
    if (isWideControl || byteAt(index) < 0x20 || byteAt(index) == 0x7f) {
      printable += fmt::format("\\x{:02x}", byteAt(index));
    } else {
      printable += valid[index];
    }
  }
  return printable;
}

void complain(std::string_view message) {
  try {
    fmt::print(stderr, "marshlight: {}\n", toPrintable(message));
  } catch (const std::system_error&) {  // NOLINT(bugprone-empty-catch): there is nowhere left to say it.
  }
}

}  // namespace marsh::cli
