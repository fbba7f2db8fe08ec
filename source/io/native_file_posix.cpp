#include <unistd.h>

#include <cerrno>

#include "io/native_file.h"

namespace marsh {

File openFile(const std::filesystem::path& path, OpenMode mode) {
  // With "e", a program that this one starts does not inherit the file.
  constexpr const char* kModes[] = {"rbe", "abe", "wbxe"};
  return File(std::fopen(path.c_str(), kModes[static_cast<int>(mode)]));
}

std::size_t readAt(std::FILE* file, std::uint64_t offset, std::span<std::uint8_t> bytes, std::error_code& error) {
  while (true) {
    const ssize_t count = pread(fileno(file), bytes.data(), bytes.size(), static_cast<off_t>(offset));
    if (count >= 0) return static_cast<std::size_t>(count);
    if (errno == EINTR) continue;
    error.assign(errno, std::generic_category());
    return 0;
  }
}

bool flushToDisk(std::FILE* file) {
  // Some file systems have no such call.
  return fsync(fileno(file)) == 0 || errno == EINVAL || errno == ENOTSUP;
}

std::filesystem::path resolveLinks(const std::filesystem::path& path, std::error_code& error) {
  return std::filesystem::canonical(path, error);
}

}  // namespace marsh
