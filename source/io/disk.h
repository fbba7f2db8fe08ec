#pragma once

#include <cstdint>
#include <filesystem>
#include <vector>

#include "io/native_file.h"

namespace marsh {

struct FolderEntry;

struct OpenedFile {
  File file{};
  std::uint64_t size = 0;
};

bool isDiskFile(const std::filesystem::path& path);
bool isDiskFolder(const std::filesystem::path& path);
/// Throws `Error` for anything but a readable, regular file.
OpenedFile openDiskFile(const std::filesystem::path& path);
/// Throws `Error` for anything but a readable, regular file of at most `kMaxFileSize` bytes.
std::vector<std::uint8_t> readDiskFile(const std::filesystem::path& path);
/// The files and folders, in any order. Pipes, devices and broken links are left out.
std::vector<FolderEntry> listDiskFolder(const std::filesystem::path& folder, std::error_code& error);

}  // namespace marsh
