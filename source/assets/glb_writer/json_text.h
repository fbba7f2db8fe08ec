#pragma once

#include <span>
#include <string>
#include <string_view>
#include <unordered_map>

#include "assets/gltf/stored_fields.h"
#include "core/fail.h"

// JSON that is written as it is built: a tree of values would take many times as long for a large scene.
namespace marsh::glb {

/// With the fewest digits that give the number back, in any locale. They throw `Error` for one that is not finite.
void appendNumber(std::string& json, float number);
void appendNumber(std::string& json, double number);
/// `text` as a JSON string. Bytes that are not UTF-8 become U+FFFD.
std::string quote(std::string_view text);

template <class T>
void appendJson(std::string& json, const T& value);

class JsonObject {
 public:
  /// Leaves out an optional, list, object or text that is empty, as glTF wants. `key` needs no escapes.
  template <class T>
  JsonObject& set(std::string_view key, const T& value) {
    if constexpr (gltf::OptionalValue<T>) {
      return value ? set(key, *value) : *this;
    } else {
      if constexpr (requires { value.empty(); }) {
        if (value.empty()) return *this;
      }
      return setEvenIfEmpty(key, value);
    }
  }

  template <class T>
  JsonObject& setEvenIfEmpty(std::string_view key, const T& value) {
    members_.append(members_.empty() ? "\"" : ",\"").append(key).append("\":");
    appendJson(members_, value);
    return *this;
  }

  template <class T>
  JsonObject& setUnless(std::string_view key, const T& value, const T& standard) {
    return value == standard ? *this : set(key, value);
  }

  /// Sets each stored field of `value`.
  template <class T>
  JsonObject& setFields(const T& value) {
    gltf::forEachField<T>([&](const auto& each) { this->set(each.key, value.*each.member); });
    return *this;
  }

  /// Sets those that differ from what a reader has already.
  template <class T>
  JsonObject& setDifferences(const T& value, const T& known) {
    gltf::forEachField<T>([&](const auto& each) { this->setUnless(each.key, value.*each.member, known.*each.member); });
    return *this;
  }

  [[nodiscard]] bool empty() const { return members_.empty(); }
  [[nodiscard]] const std::string& getMembers() const { return members_; }
  void appendTo(std::string& json) const { json.append("{").append(members_).append("}"); }

 private:
  std::string members_;
};

class JsonList {
 public:
  /// Returns its index.
  template <class T>
  std::size_t add(const T& value) {
    if (size_ > 0) entries_ += ',';
    appendJson(entries_, value);
    return size_++;
  }

  /// The same, unless an equal object was added in this way before.
  std::size_t addOnce(const JsonObject& object) {
    const auto [known, isNew] = indices_.try_emplace(object.getMembers(), size_);
    return isNew ? add(object) : known->second;
  }

  [[nodiscard]] std::size_t size() const { return size_; }
  [[nodiscard]] bool empty() const { return size_ == 0; }
  void appendTo(std::string& json) const { json.append("[").append(entries_).append("]"); }

 private:
  std::string entries_;
  std::size_t size_ = 0;
  std::unordered_map<std::string, std::size_t> indices_;
};

/// Throws `Error` for a value that has no word.
template <class T, std::size_t kCount>
const char* findWord(const std::array<gltf::Word<T>, kCount>& words, T value) {
  for (const gltf::Word<T>& word : words) {
    if (word.value == value) return word.text;
  }
  fail("it has an enumeration with the unknown value {}", static_cast<int>(value));
}

template <class T>
void appendJson(std::string& json, const T& value) {
  if constexpr (requires { value.appendTo(json); }) {
    value.appendTo(json);
  } else if constexpr (std::is_convertible_v<T, std::string_view>) {
    json += quote(value);
  } else if constexpr (std::is_same_v<T, bool>) {
    json += value ? "true" : "false";
  } else if constexpr (std::is_enum_v<T>) {
    json += quote(findWord(gltf::kWords<T>, value));
  } else if constexpr (std::is_integral_v<T>) {
    json += std::to_string(value);
  } else if constexpr (std::is_floating_point_v<T>) {
    appendNumber(json, value);
  } else if constexpr (gltf::GlmVector<T>) {
    appendJson(json, std::span(&value.x, T::length()));
  } else if constexpr (requires { value.begin(); }) {
    json += '[';
    for (const auto& entry : value) {
      if (json.back() != '[') json += ',';
      appendJson(json, entry);
    }
    json += ']';
  } else {
    JsonObject().setFields(value).appendTo(json);
  }
}

}  // namespace marsh::glb
