#pragma once

#include <cstdint>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

namespace marsh::ply {

enum class Encoding : std::uint8_t { Text, LittleEndian, BigEndian };
enum class Type : std::uint8_t { Int8, Uint8, Int16, Uint16, Int32, Uint32, Int64, Uint64, Float, Double };

struct Property {
  /// In lower case, as is an element's.
  std::string name{};
  Type type = Type::Float;
  /// Only a list has one.
  std::optional<Type> countType{};
};

struct Element {
  std::string name{};
  std::uint64_t count = 0;
  std::vector<Property> properties{};
};

struct Header {
  Encoding encoding = Encoding::Text;
  std::vector<Element> elements{};
  /// From the `TextureFile` comments.
  std::vector<std::string> textureFiles{};
  /// Where the elements start.
  std::size_t size = 0;
};

bool startsAsPly(std::string_view file);
Header readHeader(std::string_view file);

}  // namespace marsh::ply
