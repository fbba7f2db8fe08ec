#pragma once

#include <algorithm>

#include "assets/gltf/extensions.h"
#include "assets/gltf/stored_fields.h"

namespace marsh::gltf {

/// The engine's own extension of one of the file's objects, or a null value.
template <class Object>
const Value& getStored(const Object& object) {
  return getExtension(object.extensions, kOwnExtension);
}

/// Changes as much of `out` as `value` speaks of.
template <class T>
void readStored(const Value& value, T& out) {
  if (value.Type() == tinygltf::NULL_TYPE) return;
  if constexpr (std::is_same_v<T, bool>) {
    out = value.Get<bool>();
  } else if constexpr (std::is_enum_v<T>) {
    for (const Word<T>& word : kWords<T>) {
      if (value.Get<std::string>() == word.text) out = word.value;
    }
  } else if constexpr (std::is_arithmetic_v<T>) {
    out = static_cast<T>(value.GetNumberAsDouble());
  } else if constexpr (GlmVector<T>) {
    for (int i = 0; i < T::length(); ++i) readStored(value.Get(i), out[i]);
  } else if constexpr (OptionalValue<T>) {
    out = typename T::value_type();
    readStored(value, *out);
  } else if constexpr (ValueList<T>) {
    for (const Value& entry : value.Get<Value::Array>()) readStored(entry, out.emplace_back());
  } else {
    forEachField<T>([&](const auto& each) { readStored(getMember(value, each.key), out.*each.member); });
  }
}

}  // namespace marsh::gltf
