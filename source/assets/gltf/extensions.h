#pragma once

#include <tiny_gltf.h>

// tinygltf leaves extensions as trees of values. They have passed the schema, so what is there has the right type.

namespace marsh::gltf {

using tinygltf::Value;

/// A null value if there is none, or if `object` is itself null.
inline const Value& getMember(const Value& object, const std::string& key) {
  static const Value kNull;
  return object.Has(key) ? object.Get(key) : kNull;
}

inline const Value& getExtension(const tinygltf::ExtensionMap& extensions, const std::string& name) {
  static const Value kNull;
  const auto found = extensions.find(name);
  return found == extensions.end() ? kNull : found->second;
}

inline double getNumber(const Value& object, const std::string& key, double fallback) {
  return object.Has(key) ? object.Get(key).GetNumberAsDouble() : fallback;
}

inline int getInteger(const Value& object, const std::string& key, int fallback) {
  return object.Has(key) ? object.Get(key).GetNumberAsInt() : fallback;
}

}  // namespace marsh::gltf
