#pragma once

#include <cstdio>
#include <filesystem>
#include <memory>

// What the standard library does not do alike on every system.
namespace marsh {

struct CloseFile {
  void operator()(std::FILE* file) const { std::fclose(file); }
};
using File = std::unique_ptr<std::FILE, CloseFile>;

enum class OpenMode { Read, Append, CreateNew };

/// Opens in binary mode. Null on failure, with the cause in `errno`.
File openFile(const std::filesystem::path& path, OpenMode mode);

/// The absolute path of something that exists, with every link followed.
std::filesystem::path resolveLinks(const std::filesystem::path& path, std::error_code& error);

}  // namespace marsh
