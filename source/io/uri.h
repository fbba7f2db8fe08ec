#pragma once

#include <cstdint>
#include <string>
#include <string_view>
#include <vector>

namespace marsh {

/// Turns each %XX into its byte. Any other percent sign stays.
std::string decodeUriEscapes(std::string_view uri);

bool isDataUri(std::string_view uri);
/// The bytes that a data URI holds, whatever its media type. Throws `Error`, with the cause alone, if it is damaged.
std::vector<std::uint8_t> decodeDataUri(std::string_view uri);

}  // namespace marsh
