#pragma once

#include <cstdint>
#include <filesystem>
#include <vector>

namespace marsh {

bool isDiskFile(const std::filesystem::path& path);
/// Throws `Error` for anything but a readable, regular file of at most `kMaxFileSize` bytes.
std::vector<std::uint8_t> readDiskFile(const std::filesystem::path& path);

}  // namespace marsh
