#pragma once

#include <string>
#include <string_view>

namespace marsh {

/// `text` with U+FFFD in the place of each sequence that is not UTF-8.
std::string toValidUtf8(std::string_view text);
/// The same, and with no control characters, which some platforms send as the text of Enter or Ctrl+C.
std::string toPrintable(std::string_view text);

}  // namespace marsh
