#include <marshlight/io/file_system.h>

#include <algorithm>
#include <map>

#include "core/fail.h"
#include "core/text.h"
#include "io/archives/archive_mount.h"
#include "io/byte_sources.h"
#include "io/disk.h"
#include "io/folder_mount.h"
#include "io/memory_mount.h"
#include "io/native_file.h"
#include "io/path.h"
#include "io/placed_mount.h"

namespace marsh {
namespace {

ArchiveFile openForMounting(MountSpan mounts, std::string_view path) {
  const std::optional<MountedFile> file = findInMounts(mounts, path);
  return file ? PlacedMount::from(*file->mount).open(file->path) : ArchiveFile{openDiskBytes(toDiskPath(path))};
}

std::shared_ptr<PlacedMount> placeMountedFolder(MountSpan mounts, std::string_view path, const MountOptions& options) {
  if (const std::optional<std::string> folder = toMountPath(path)) {
    for (const auto& mount : mounts) {
      const PlacedMount& outer = PlacedMount::from(*mount);
      if (outer.covers(*folder) && outer.hasFolder(*folder)) {
        return std::make_shared<PlacedMount>(outer, *folder, path, options);
      }
    }
  }
  std::error_code error;
  const bool isSpecial = std::filesystem::exists(toDiskPath(path), error);
  if (error) fail("{}: cannot mount it: {}", path, error.message());
  fail("{}: cannot mount it: {}", path, isSpecial ? "it is a pipe or a device" : "no such file or folder");
}

/// Archives often hold one folder more than their user expects.
void failIfNamesakeIsMounted(MountSpan mounts, std::string_view path) {
  std::error_code error;
  if (mounts.empty() || std::filesystem::exists(toDiskPath(path), error) || error) return;
  for (const auto& mount : mounts) {
    const PlacedMount& placed = PlacedMount::from(*mount);
    if (const std::optional<std::string> other = placed.findNamesake(path)) {
      fail("{}: no such file, but {} has \"{}\"", path, placed.getName(), *other);
    }
  }
}

std::filesystem::path toDiskFolder(std::string_view folder) {
  return toDiskPath(folder.empty() ? "." : folder);
}

bool isMountedFolder(MountSpan mounts, std::string_view path) {
  const std::optional<std::string> folder = toMountPath(path);
  return folder &&
         std::ranges::any_of(mounts, [&](const auto& mount) { return PlacedMount::from(*mount).hasFolder(*folder); });
}

}  // namespace

void FileSystem::mount(std::string_view path, const MountOptions& options) {
  if (path.empty()) fail("mount: the path is empty");
  if (isDiskFolder(toDiskPath(path))) {
    add(std::make_shared<PlacedMount>(path, std::make_shared<FolderMount>(toDiskPath(path)), options));
  } else if (exists(path)) {
    const ArchiveFile file = openForMounting(getMounts(), path);
    auto archive = std::make_shared<ArchiveMount>(path, file, getArchiveTypes(), options);
    add(std::make_shared<PlacedMount>(path, std::move(archive), options));
  } else {
    add(placeMountedFolder(getMounts(), path, options));
  }
}

void FileSystem::mountFolder(std::string_view folder) {
  const MountOptions exact{.ignoreCase = false};
  add(std::make_shared<PlacedMount>(folder, std::make_shared<FolderMount>(toDiskPath(folder)), exact));
}

void FileSystem::addMount(std::string_view name, std::shared_ptr<const Mount> files, const MountOptions& options) {
  if (name.empty()) fail("addMount: the name is empty");
  if (!files) fail("addMount: the mount \"{}\" is null", name);
  add(std::make_shared<PlacedMount>(name, std::move(files), options));
}

void FileSystem::addMemoryFile(std::string_view path, std::vector<std::uint8_t> bytes) {
  const std::string inner = toMountPath(path).value_or("");
  if (inner.empty()) fail("addMemoryFile: \"{}\" is not a relative path to a file", path);
  const std::scoped_lock lock(mutex_);
  if (!openMemory_) {
    openMemory_ = std::make_shared<MemoryMount>();
    mounts_.insert(mounts_.begin(), std::make_shared<PlacedMount>("", openMemory_, MountOptions{.ignoreCase = false}));
  }
  openMemory_->add(inner, std::move(bytes));
  ++revision_;
}

bool FileSystem::unmount(std::string_view name) {
  // Outlives the lock, since a user's destructor may call the file system.
  std::shared_ptr<const Mount> removed;
  const std::scoped_lock lock(mutex_);
  const auto found =
      std::ranges::find_if(mounts_, [&](const auto& files) { return PlacedMount::from(*files).getName() == name; });
  if (name.empty() || found == mounts_.end()) return false;
  removed = std::move(*found);
  mounts_.erase(found);
  ++revision_;
  return true;
}

std::vector<std::string> FileSystem::getMountNames() const {
  std::vector<std::string> names;
  for (const auto& files : getMounts()) {
    if (const std::string& name = PlacedMount::from(*files).getName(); !name.empty()) names.push_back(name);
  }
  return names;
}

void FileSystem::addArchiveType(ArchiveType type) {
  if (!type.recognize || !type.listEntries) fail("addArchiveType: it needs both recognize and listEntries");
  const std::scoped_lock lock(mutex_);
  archiveTypes_.insert(archiveTypes_.begin(), std::move(type));
  ++revision_;
}

bool FileSystem::exists(std::string_view path) const {
  return !findMeanings(getMounts(), path).empty() || isDiskFile(toDiskPath(path));
}

bool FileSystem::isFolder(std::string_view path) const {
  return isDiskFolder(toDiskFolder(path)) || isMountedFolder(getMounts(), path);
}

bool FileSystem::isArchive(std::string_view path) const try {
  return exists(path) && hasArchiveType(*openForMounting(getMounts(), path).bytes, getArchiveTypes());
} catch (const Error&) {
  return false;
}

std::vector<std::uint8_t> FileSystem::readFile(std::string_view path) const {
  if (path.empty()) fail("readFile: the path is empty");
  const auto mounts = getMounts();
  if (const std::optional<MountedFile> file = findInMounts(mounts, path)) return file->read();
  failIfNamesakeIsMounted(mounts, path);
  return readDiskFile(toDiskPath(path));
}

std::vector<FolderEntry> FileSystem::list(std::string_view folder) const {
  const auto mounts = getMounts();
  // By the name in lower case and as it is. The first to give a name keeps it.
  std::map<std::pair<std::string, std::string>, FolderEntry> merged;
  const auto merge = [&](const FolderEntry& entry) {
    merged.try_emplace({toLowerCase(entry.name), entry.name}, entry);
  };
  if (const std::optional<std::string> inner = toMountPath(folder)) {
    for (const auto& files : mounts) {
      for (const std::string& name : files->list(*inner)) {
        merge({.name = name, .isFolder = !files->hasFile(joinPaths(*inner, name)), .isMounted = true});
      }
    }
  }
  std::error_code error;
  std::ranges::for_each(listDiskFolder(toDiskFolder(folder), error), merge);
  if (error && merged.empty() && !isMountedFolder(mounts, folder)) {
    if (isFolder(folder)) fail("{}: cannot list it: {}", folder, error.message());
    fail("{}: {}", folder, exists(folder) ? "it is a file, not a folder" : "no such folder");
  }

  std::vector<FolderEntry> entries;
  entries.reserve(merged.size());
  for (auto& [key, entry] : merged) entries.push_back(std::move(entry));
  std::ranges::stable_partition(entries, &FolderEntry::isFolder);
  return entries;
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

std::vector<ArchiveType> FileSystem::getArchiveTypes() const {
  const std::scoped_lock lock(mutex_);
  return archiveTypes_;
}

void FileSystem::add(std::shared_ptr<PlacedMount> placed) {
  const std::scoped_lock lock(mutex_);
  placed->setNumber(++revision_);
  mounts_.insert(mounts_.begin(), std::move(placed));
  openMemory_ = nullptr;
}

}  // namespace marsh
