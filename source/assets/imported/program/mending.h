#pragma once

#include <string>
#include <vector>

#include "core/byte_reader.h"

// What the mending of X shares with that of the other formats.
namespace marsh::imported {

inline ByteReader makeReader(std::string_view file, std::string_view what) {
  return {{reinterpret_cast<const std::uint8_t*>(file.data()), file.size()}, what};
}

/// A brace or a name, as bytes of the file.
struct Token {
  std::size_t start = 0;
  std::size_t end = 0;
  std::string_view text{};
};

/// Leaves out strings, numbers and the comments that start with one of `commentMarks`. Adds each number to
/// `numbers`, where only an unsigned integer has its true value.
std::vector<Token> scanText(std::string_view file, std::size_t position, std::string_view commentMarks,
                            std::vector<std::uint32_t>* numbers = nullptr);
void checkBracesClose(const std::vector<Token>& tokens);

void mendX(std::string& file);

}  // namespace marsh::imported
