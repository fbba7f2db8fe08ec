#include "io/folder_mount.h"

#include <marshlight/io/file_system.h>

#include <algorithm>

#include "core/fail.h"
#include "io/disk.h"
#include "io/native_file.h"
#include "io/path.h"

namespace marsh {

namespace fs = std::filesystem;

FolderMount::FolderMount(const fs::path& folder) {
  std::error_code error;
  root_ = resolveLinks(folder, error);
  if (error) fail("{}: cannot mount it: {}", toUtf8(folder), error.message());
  if (!fs::is_directory(root_, error)) fail("{}: cannot mount it: it is not a folder", toUtf8(folder));
}

bool FolderMount::holds(const fs::path& path) const {
  return std::ranges::mismatch(root_, path).in1 == root_.end();
}

bool FolderMount::hasFile(const std::string& path) const try {
  return isDiskFile(root_ / toDiskPath(path));
} catch (const Error&) {
  // Windows can have no file of this name, but an archive may.
  return false;
}

std::vector<std::uint8_t> FolderMount::read(const std::string& path) const {
  return readDiskFile(root_ / toDiskPath(path));
}

std::vector<std::string> FolderMount::list(const std::string& folder) const {
  std::vector<std::string> names;
  std::error_code error;
  for (FolderEntry& entry : listDiskFolder(root_ / toDiskPath(folder), error)) names.push_back(std::move(entry.name));
  return names;
}

bool FolderMount::leadsOutside(const std::string& path) const {
  return !holds(followLinks(path));
}

std::string FolderMount::identify(const std::string& path) const {
  return toUtf8(followLinks(path));
}

fs::path FolderMount::followLinks(const std::string& path) const {
  std::error_code error;
  return resolveLinks(root_ / toDiskPath(path), error);
}

}  // namespace marsh
