#pragma once

#include <cstdint>
#include <cstdio>
#include <filesystem>
#include <memory>
#include <span>

// What the standard library does not do alike on every system.
namespace marsh {

struct CloseFile {
  void operator()(std::FILE* file) const { std::fclose(file); }
};
using File = std::unique_ptr<std::FILE, CloseFile>;

enum class OpenMode { Read, Append, CreateNew };

/// Opens in binary mode. Null on failure, with the cause in `errno`.
File openFile(const std::filesystem::path& path, OpenMode mode);

/// Reads some or all of `bytes`, and returns how many: 0 at the end of the file. Threads may share `file`.
std::size_t readAt(std::FILE* file, std::uint64_t offset, std::span<std::uint8_t> bytes, std::error_code& error);

/// Waits until what the system was given is on the disk. False on failure, with the cause in `errno`.
bool flushToDisk(std::FILE* file);

/// The absolute path of something that exists, with every link followed.
std::filesystem::path resolveLinks(const std::filesystem::path& path, std::error_code& error);

}  // namespace marsh
