#pragma once

#include <optional>
#include <string>
#include <string_view>

// None of this depends on the locale.
namespace marsh {

/// Changes ASCII letters alone.
std::string toLowerCase(std::string_view text);

std::string_view skipByteOrderMark(std::string_view text);

/// What follows the last dot of a file's name, in lower case.
std::string getFileExtension(std::string_view path);

/// Nothing unless all of `word` is one finite number.
std::optional<float> parseFloat(std::string_view word);

}  // namespace marsh
