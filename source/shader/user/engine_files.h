#pragma once

#include <span>
#include <string_view>

namespace marsh::shader {

struct EngineFile {
  std::string_view name;
  std::string_view text;
};

/// All of media/shaders.
std::span<const EngineFile> getEngineFiles();

}  // namespace marsh::shader
