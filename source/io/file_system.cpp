#include <marshlight/io/file_system.h>

#include "core/fail.h"
#include "io/disk.h"
#include "io/folder_mount.h"
#include "io/memory_mount.h"
#include "io/native_file.h"
#include "io/path.h"

namespace marsh {

void FileSystem::mountFolder(std::string_view folder) {
  auto mount = std::make_shared<FolderMount>(toDiskPath(folder));
  const std::scoped_lock lock(mutex_);
  mounts_.insert(mounts_.begin(), std::move(mount));
  openMemory_ = nullptr;
  ++revision_;
}

void FileSystem::addMemoryFile(std::string_view path, std::vector<std::uint8_t> bytes) {
  const std::string inner = toMountPath(path).value_or("");
  if (inner.empty()) fail("addMemoryFile: \"{}\" is not a relative path to a file", path);
  const std::scoped_lock lock(mutex_);
  if (!openMemory_) {
    openMemory_ = std::make_shared<MemoryMount>();
    mounts_.insert(mounts_.begin(), openMemory_);
  }
  openMemory_->add(inner, std::move(bytes));
  ++revision_;
}

bool FileSystem::exists(std::string_view path) const {
  return findInMounts(getMounts(), path) || isDiskFile(toDiskPath(path));
}

std::vector<std::uint8_t> FileSystem::readFile(std::string_view path) const {
  if (path.empty()) fail("readFile: the path is empty");
  const std::optional<MountedFile> file = findInMounts(getMounts(), path);
  return file ? file->read() : readDiskFile(toDiskPath(path));
}

std::string FileSystem::identify(std::string_view path) const {
  if (const std::optional<MountedFile> file = findInMounts(getMounts(), path)) return file->identify();
  std::error_code error;
  return isDiskFile(toDiskPath(path)) ? toUtf8(resolveLinks(toDiskPath(path), error)) : "";
}

std::uint64_t FileSystem::getRevision() const {
  const std::scoped_lock lock(mutex_);
  return revision_;
}

std::vector<std::shared_ptr<const Mount>> FileSystem::getMounts() const {
  const std::scoped_lock lock(mutex_);
  return mounts_;
}

}  // namespace marsh
