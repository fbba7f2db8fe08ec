#pragma once

#include <marshlight/core/geometry.h>

#include <pugixml.hpp>

#include <string>
#include <string_view>
#include <vector>

#include "core/bytes.h"
#include "io/reference_kind.h"

namespace marsh {
class LoadContext;
}

namespace marsh::irrlicht {

/// The start of an XML file from its root element on, in any encoding, without the letters beyond ASCII.
std::string peekAtRoot(ByteSpan bytes);

/// Parses the context's file into `document`. Throws `Error` if it is damaged or its root has another name.
pugi::xml_node readRoot(pugi::xml_document& document, LoadContext& context, const char* name);

/// `reference`, or if that is not found the longest of its last few tails that is. Irrlicht's paths start at the
/// program's working directory or at the root of the disk, not at the file.
std::string_view shortenToFind(LoadContext& context, std::string_view reference, ReferenceKind kind);

/// Takes the next word off `text`. It is empty at the end.
std::string_view takeWord(std::string_view& text, bool endsAtComma = false);

/// Within a billion either way. What a C library prints for infinity or NaN is 0, as Irrlicht reads it.
/// Throws `Error` for any other word that is not a number.
float readNumber(std::string_view word);
/// Throws `Error` unless `word` is AARRGGBB in hexadecimal. The result runs from 0 to 1, and is not linear light.
glm::vec4 readPackedColor(std::string_view word);

/// Irrlicht works on colours as they are shown.
glm::vec4 toLinearLight(const glm::vec4& shown);

/// From Irrlicht's left-handed space to ours.
inline glm::vec3 mirror(const glm::vec3& vector) {
  return {vector.x, vector.y, 0.0f - vector.z};
}

/// The named values in an element such as `<attributes>`. One that is absent gives the fallback, and one that cannot be
/// read throws `Error`. The document must outlive this.
class Attributes {
 public:
  struct Entry {
    std::string_view name;
    std::string_view value;
  };

  Attributes() = default;
  explicit Attributes(pugi::xml_node element);
  explicit Attributes(std::vector<Entry> entries) : entries_(std::move(entries)) {}

  [[nodiscard]] const std::vector<Entry>& getEntries() const { return entries_; }
  [[nodiscard]] bool has(std::string_view name) const { return !getText(name).empty(); }
  [[nodiscard]] std::string_view getText(std::string_view name) const;
  [[nodiscard]] bool getBool(std::string_view name, bool fallback) const { return getNumber(name, fallback) != 0.0f; }
  [[nodiscard]] float getNumber(std::string_view name, float fallback) const;
  /// Clamped.
  [[nodiscard]] int getInt(std::string_view name, int fallback, int least, int most) const;
  [[nodiscard]] glm::vec3 getTriple(std::string_view name, const glm::vec3& fallback = glm::vec3(0.0f)) const;
  /// A point or direction, in our space. The fallback is in Irrlicht's.
  [[nodiscard]] glm::vec3 getVector(std::string_view name, const glm::vec3& fallback = glm::vec3(0.0f)) const {
    return mirror(getTriple(name, fallback));
  }
  /// As it is shown.
  [[nodiscard]] glm::vec4 getColor(std::string_view name, const glm::vec4& fallback) const;

 private:
  /// Up to four.
  [[nodiscard]] glm::vec4 getNumbers(std::string_view name, std::size_t count) const;

  std::vector<Entry> entries_;
};

/// The `<attributes>` in a node's child of this name, such as "materials".
std::vector<Attributes> readAttributeList(pugi::xml_node node, const char* name);

}  // namespace marsh::irrlicht
