#pragma once

#include <string>
#include <string_view>

namespace marsh::cli {

/// `text` as valid UTF-8 on one line, with each control character spelled out so that a terminal does not obey it.
std::string toPrintable(std::string_view text);

/// Prints a line on standard error, after the tool's name.
void complain(std::string_view message);

}  // namespace marsh::cli
