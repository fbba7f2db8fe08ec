#pragma once

#include <algorithm>
#include <array>
#include <cctype>
#include <string>

namespace marsh {

/// Whether the name that an OpenGL or Vulkan driver gives itself is that of one which draws on the CPU.
inline bool isCpuRenderer(std::string name) {
  constexpr std::array kCpuRenderers = {"llvmpipe",    "softpipe", "swrast",       "swr (",
                                        "swiftshader", "software", "basic render", "gdi generic"};
  std::ranges::transform(name, name.begin(), [](unsigned char letter) { return std::tolower(letter); });
  return std::ranges::any_of(kCpuRenderers, [&](const char* known) { return name.find(known) != std::string::npos; });
}

}  // namespace marsh
