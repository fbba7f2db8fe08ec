#include "io/placed_mount.h"

#include <algorithm>
#include <utility>

#include "core/fail.h"
#include "core/text.h"
#include "io/archives/archive_mount.h"
#include "io/byte_sources.h"
#include "io/disk.h"
#include "io/folder_mount.h"
#include "io/path.h"

namespace marsh {
namespace {

/// What follows `folder` in `path`. Nothing unless `path` is that folder or lies under it.
std::optional<std::string_view> getPathUnder(std::string_view folder, std::string_view path) {
  if (folder.empty()) return path;
  if (path == folder) return "";
  if (!path.starts_with(folder) || path[folder.size()] != '/') return {};
  return path.substr(folder.size() + 1);
}

/// The files whose paths differ from `path` at most in letter case, found one folder at a time.
std::vector<std::string> walkIgnoringCase(const Mount& mount, std::string_view path) {
  // Links to a folder's own self would otherwise double the ways with each part.
  constexpr std::size_t kMaxWays = 16;
  std::vector<std::string> ways = {""};
  while (!path.empty() && !ways.empty()) {
    const std::string part = toLowerCase(path.substr(0, path.find('/')));
    path.remove_prefix(std::min(part.size() + 1, path.size()));
    for (const std::string& folder : std::exchange(ways, {})) {
      for (const std::string& name : mount.list(folder)) {
        if (ways.size() < kMaxWays && toLowerCase(name) == part) ways.push_back(joinPaths(folder, name));
      }
    }
  }
  std::erase_if(ways, [&](const std::string& way) { return !mount.hasFile(way); });
  std::ranges::sort(ways);
  return ways;
}

std::string checkMountPoint(std::string_view name, std::string_view mountPoint) {
  std::optional<std::string> path = toMountPath(mountPoint);
  if (!path) fail("{}: cannot mount it: the mount point \"{}\" is not a relative path", name, mountPoint);
  return std::move(*path);
}

}  // namespace

PlacedMount::PlacedMount(std::string_view name, std::shared_ptr<const Mount> files, const MountOptions& options)
    : name_(name),
      files_(std::move(files)),
      archive_(dynamic_cast<const ArchiveMount*>(files_.get())),
      mountPoint_(checkMountPoint(name, options.mountPoint)),
      ignoreCase_(options.ignoreCase) {}

PlacedMount::PlacedMount(const PlacedMount& outer, const std::string& folder, std::string_view name,
                         const MountOptions& options)
    : PlacedMount(name, outer.files_, options) {
  root_ = outer.toInner(folder).value();
  identityPrefix_ = outer.identityPrefix_;
}

void PlacedMount::setNumber(std::uint64_t number) {
  const bool isOnDisk = dynamic_cast<const FolderMount*>(files_.get()) != nullptr;
  if (!isOnDisk && identityPrefix_.empty()) identityPrefix_ = fmt::format("mount{}:{}/", number, name_);
}

bool PlacedMount::hasFile(const std::string& path) const {
  const std::optional<std::string> inner = toInner(path);
  return inner && files_->hasFile(*inner);
}

std::vector<std::uint8_t> PlacedMount::read(const std::string& path) const {
  return files_->read(toInner(path).value());
}

std::vector<std::string> PlacedMount::list(const std::string& folder) const {
  if (const std::optional<std::string> inner = toInner(folder)) return files_->list(*inner);
  if (const auto rest = getPathUnder(folder, mountPoint_)) return {std::string(rest->substr(0, rest->find('/')))};
  return {};
}

bool PlacedMount::leadsOutside(const std::string& path) const {
  const std::optional<std::string> inner = toInner(path);
  return inner && files_->leadsOutside(*inner);
}

std::string PlacedMount::identify(const std::string& path) const {
  return identityPrefix_ + files_->identify(toInner(path).value());
}

bool PlacedMount::hasFolder(const std::string& path) const {
  if (getPathUnder(path, mountPoint_) || !list(path).empty()) return true;
  // An empty folder shows only in its parent's list.
  const std::vector<std::string> siblings = list(toMountPath(joinPaths(path, "..")).value_or(""));
  return std::ranges::find(siblings, getFileName(path)) != siblings.end() && !hasFile(path);
}

std::vector<std::string> PlacedMount::findOtherSpellings(const std::string& path) const {
  if (archive_ == nullptr) return ignoreCase_ ? walkIgnoringCase(*this, path) : std::vector<std::string>();
  std::string placed = path;
  if (ignoreCase_ && toLowerCase(path).starts_with(toLowerCase(mountPoint_))) {
    placed.replace(0, mountPoint_.size(), mountPoint_);
  }
  std::vector<std::string> paths;
  if (const std::optional<std::string> inner = toInner(placed)) {
    for (const std::string& found : archive_->findOtherSpellings(*inner, ignoreCase_)) {
      if (std::optional<std::string> outer = toOuter(found)) paths.push_back(std::move(*outer));
    }
  }
  return paths;
}

std::optional<std::string> PlacedMount::findNamesake(std::string_view path) const {
  const std::optional<std::string> found = archive_ != nullptr ? archive_->findNamed(getFileName(path)) : std::nullopt;
  return found ? toOuter(*found) : std::nullopt;
}

ArchiveFile PlacedMount::open(const std::string& path) const {
  const std::string inner = toInner(path).value();
  if (archive_ != nullptr) return archive_->open(inner);
  const auto* const folder = dynamic_cast<const FolderMount*>(files_.get());
  return {folder != nullptr ? openDiskBytes(folder->getRoot() / toDiskPath(inner)) : holdBytes(files_->read(inner))};
}

std::optional<std::string> PlacedMount::toInner(std::string_view path) const {
  const std::optional<std::string_view> rest = getPathUnder(mountPoint_, path);
  // Without its mount point, a path may start with a drive letter.
  return rest && !hasDriveLetter(*rest) ? toMountPath(joinPaths(root_, *rest)) : std::nullopt;
}

std::optional<std::string> PlacedMount::toOuter(std::string_view path) const {
  const std::optional<std::string_view> rest = getPathUnder(root_, path);
  if (!rest || hasDriveLetter(*rest)) return {};
  return joinPaths(mountPoint_, *rest);
}

std::vector<MountedFile> findMeanings(MountSpan mounts, std::string_view path) {
  const std::optional<std::string> inner = toMountPath(path);
  if (!inner || mounts.empty()) return {};
  for (const auto& mount : mounts) {
    if (mount->hasFile(*inner)) return {{mount, *inner}};
  }
  if (isDiskFile(toDiskPath(path))) return {};
  std::vector<MountedFile> files;
  for (const auto& mount : mounts) {
    for (std::string& other : PlacedMount::from(*mount).findOtherSpellings(*inner)) {
      files.push_back({mount, std::move(other)});
    }
    if (!files.empty()) break;
  }
  return files;
}

std::optional<MountedFile> findInMounts(MountSpan mounts, std::string_view path) {
  std::vector<MountedFile> files = findMeanings(mounts, path);
  if (files.size() > 1) fail(R"({}: it could mean "{}" or "{}")", path, files[0].path, files[1].path);
  if (files.empty()) return {};
  return std::move(files.front());
}

}  // namespace marsh
