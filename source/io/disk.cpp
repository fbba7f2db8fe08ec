#include "io/disk.h"

#include <marshlight/io/file_system.h>

#include <cerrno>
#include <cstdio>
#include <memory>
#include <random>

#include "core/fail.h"
#include "io/path.h"

#ifdef __linux__
#include <sys/mman.h>
#endif

namespace marsh {
namespace {

namespace fs = std::filesystem;

std::error_code lastError() {
  return {errno, std::generic_category()};
}

/// With small pages, most of the time to read a large file goes to page faults.
std::vector<std::uint8_t> allocateFileBytes(std::size_t size) {
  std::vector<std::uint8_t> bytes;
  bytes.reserve(size);
#ifdef __linux__
  constexpr std::size_t kHugePageBytes = std::size_t{2} << 20;
  void* start = bytes.data();
  std::size_t length = size;
  if (std::align(kHugePageBytes, kHugePageBytes, start, length) != nullptr) {
    madvise(start, length - length % kHugePageBytes, MADV_HUGEPAGE);
  }
#endif
  bytes.resize(size);
  return bytes;
}

/// Opening a pipe would wait for ever, and renaming over a device would destroy it.
void requireRegularFile(const fs::path& path, const fs::file_status& status) {
  if (fs::is_directory(status)) fail("{}: it is a folder, not a file", toUtf8(path));
  if (!fs::is_regular_file(status)) fail("{}: it is a pipe or a device, not a file", toUtf8(path));
}

std::error_code writeAndClose(File file, std::span<const std::uint8_t> bytes) {
  if (!bytes.empty() && std::fwrite(bytes.data(), 1, bytes.size(), file.get()) != bytes.size()) return lastError();
  // Otherwise the new name could reach the disk before the bytes do. Some disks tell only now that they are full.
  if (std::fflush(file.get()) != 0 || !flushToDisk(file.get())) return lastError();
  return std::fclose(file.release()) == 0 ? std::error_code() : lastError();
}

}  // namespace

bool isDiskFile(const fs::path& path) {
  std::error_code error;
  return fs::is_regular_file(path, error);
}

bool isDiskFolder(const fs::path& path) {
  std::error_code error;
  return fs::is_directory(path, error);
}

OpenedFile openDiskFile(const fs::path& path) {
  std::error_code error;
  const fs::file_status status = fs::status(path, error);
  if (status.type() == fs::file_type::not_found) fail("{}: no such file", toUtf8(path));
  if (!error) requireRegularFile(path, status);
  const std::uintmax_t size = fs::file_size(path, error);
  if (error) fail("{}: cannot read it: {}", toUtf8(path), error.message());
  File file = openFile(path, OpenMode::Read);
  if (!file) fail("{}: cannot read it: {}", toUtf8(path), lastError().message());
  return {std::move(file), size};
}

std::vector<std::uint8_t> readDiskFile(const fs::path& path) {
  const auto [file, size] = openDiskFile(path);
  if (size > kMaxFileSize) fail("{}: its {} bytes are above the limit of {}", toUtf8(path), size, kMaxFileSize);
  std::vector<std::uint8_t> bytes = allocateFileBytes(size);
  if (size > 0) bytes.resize(std::fread(bytes.data(), 1, size, file.get()));
  if (std::ferror(file.get()) != 0) fail("{}: cannot read it: {}", toUtf8(path), lastError().message());
  return bytes;
}

std::vector<FolderEntry> listDiskFolder(const fs::path& folder, std::error_code& error) {
  std::vector<FolderEntry> entries;
  for (fs::directory_iterator entry(folder, error); entry != fs::end(entry); entry.increment(error)) {
    std::error_code unknown;
    const bool isFolder = entry->is_directory(unknown);
    if (isFolder || entry->is_regular_file(unknown)) entries.push_back({toUtf8(entry->path().filename()), isFolder});
  }
  return entries;
}

void writeFile(std::string_view path, std::span<const std::uint8_t> bytes) {
  if (path.empty()) fail("writeFile: the path is empty");
  std::error_code error;
  const auto check = [&] {
    if (error) fail("{}: cannot write it: {}", path, error.message());
  };

  fs::path target = toDiskPath(path);
  const fs::file_status old = fs::status(target, error);
  if (fs::exists(old)) {
    requireRegularFile(target, old);
    // Renaming would get past a file's write protection, and would replace a link in place of the file behind it.
    if (!openFile(target, OpenMode::Append)) error = lastError();
    if (!error) target = resolveLinks(target, error);
    check();
  }

  const fs::path temporary = target.parent_path() / fmt::format(".marshlight-{:08x}.tmp", std::random_device()());
  File file = openFile(temporary, OpenMode::CreateNew);
  error = file ? std::error_code() : lastError();
  check();
  // Some file systems have no permissions to keep.
  std::error_code ignored;
  if (fs::exists(old)) fs::permissions(temporary, old.permissions(), ignored);
  error = writeAndClose(std::move(file), bytes);
  if (!error) fs::rename(temporary, target, error);
  if (error) fs::remove(temporary, ignored);
  check();
}

}  // namespace marsh
