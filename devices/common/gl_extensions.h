#pragma once

#include <string>

namespace marsh {

/// Whether `name` is a whole word of an EGL or GLX extension list, which may be null.
inline bool hasExtension(const char* list, const std::string& name) {
  return list && (' ' + std::string(list) + ' ').find(' ' + name + ' ') != std::string::npos;
}

}  // namespace marsh
