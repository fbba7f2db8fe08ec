#include "io/reference_finder.h"

#include <marshlight/io/file_system.h>

#include <algorithm>
#include <ranges>
#include <set>

#include "core/fail.h"
#include "core/text.h"
#include "io/native_file.h"
#include "io/path.h"
#include "io/uri.h"

namespace marsh {
namespace {

constexpr std::size_t kMaxReferenceLength = 4096;
/// Links such as a -> . and A -> . would otherwise double the spellings with each part of a path.
constexpr std::size_t kMaxSpellings = 16;

/// The paths that `reference` may stand for: the URI decoded, then as it is, since some tools escape nothing.
std::vector<std::string> listReadings(std::string_view reference) {
  if (reference.starts_with("file://")) reference.remove_prefix(std::string_view("file://").size());
  std::vector<std::string> readings = {decodeUriEscapes(reference)};
  if (readings.front() != reference) readings.emplace_back(reference);
  for (std::string& reading : readings) std::ranges::replace(reading, '\\', '/');
  std::erase_if(readings, [](const std::string& reading) { return reading.find('\0') != std::string::npos; });
  return readings;
}

}  // namespace

ReferenceFinder::ReferenceFinder(const FileSystem& files, std::string_view modelPath) : mounts_(files.getMounts()) {
  mountedFolder_ = toMountPath(joinPaths(modelPath, "..")).value_or("");
  if (findInMounts(mounts_, modelPath)) return;

  const std::filesystem::path model = toDiskPath(modelPath);
  ownFolder_ = std::make_shared<FolderMount>(model.has_parent_path() ? model.parent_path() : ".");
  // Under the root lies every file of the machine.
  const std::filesystem::path parent = ownFolder_->getRoot().parent_path();
  parentFolder_ = parent.has_relative_path() ? std::make_shared<FolderMount>(parent) : ownFolder_;
  std::error_code error;
  if (std::filesystem::is_symlink(model, error)) {
    linkedFolder_ = std::make_shared<FolderMount>(resolveLinks(model, error).parent_path());
  }
}

std::optional<MountedFile> ReferenceFinder::find(std::string_view reference, ReferenceKind kind,
                                                 const MountedFile* from) {
  if (reference.size() > kMaxReferenceLength) return {};
  Candidates byPath;
  Candidates byName;
  for (const std::string& path : listReadings(reference)) {
    addCandidates(path, kind, from, byPath);
    addCandidates(path.substr(path.rfind('/') + 1), kind, from, byName);
  }
  const std::optional<MountedFile> file = pick(byPath);
  return file ? file : pick(byName);
}

std::vector<std::string> ReferenceFinder::listFiles(std::string_view folder) {
  Candidates places;
  addCandidates(std::string(folder), ReferenceKind::Data, nullptr, places);
  std::set<std::string> paths;
  for (const MountedFile& place : places) {
    for (const std::string& spelling : listSpellings(place)) {
      if (place.mount->leadsOutside(spelling)) continue;
      for (const auto& [lower, name] : list(*place.mount, spelling)) {
        if (isUsable({place.mount, joinPaths(spelling, name)})) paths.insert(joinPaths(folder, name));
      }
    }
  }
  return {paths.begin(), paths.end()};
}

void ReferenceFinder::addCandidates(const std::string& path, ReferenceKind kind, const MountedFile* from,
                                    Candidates& candidates) const {
  const auto add = [&](const std::shared_ptr<const Mount>& mount, std::string_view candidate) {
    if (auto inner = toMountPath(candidate)) candidates.push_back({mount, std::move(*inner)});
  };
  const auto addOnDisk = [&](const FolderMount& start, const std::shared_ptr<const FolderMount>& limit) {
    try {
      add(limit, toUtf8((start.getRoot() / toDiskPath(path)).lexically_normal().lexically_relative(limit->getRoot())));
    } catch (const Error&) {
      // On Windows, a path that is not UTF-8 names nothing on the disk.
      return;
    }
  };
  if (from != nullptr && !path.starts_with('/')) add(from->mount, joinPaths(from->path, "../" + path));
  if (ownFolder_) addOnDisk(*ownFolder_, ownFolder_);
  if (ownFolder_ && kind == ReferenceKind::Image) addOnDisk(*ownFolder_, parentFolder_);
  if (linkedFolder_) addOnDisk(*linkedFolder_, linkedFolder_);
  if (path.starts_with('/')) return;
  for (const auto& mount : mounts_) add(mount, joinPaths(mountedFolder_, path));
  for (const auto& mount : mounts_) add(mount, path);
}

std::optional<MountedFile> ReferenceFinder::pick(const Candidates& candidates) {
  for (const MountedFile& candidate : candidates) {
    if (isUsable(candidate)) return candidate;
  }
  for (const MountedFile& candidate : candidates) {
    if (auto file = findIgnoringCase(candidate)) return file;
  }
  return {};
}

std::vector<std::string> ReferenceFinder::listSpellings(const MountedFile& candidate) {
  std::vector<std::string> paths = {""};
  const std::string lower = toLowerCase(candidate.path);
  for (const auto part : std::views::split(lower, '/')) {
    for (const std::string& folder : std::exchange(paths, {})) {
      const auto [first, last] = list(*candidate.mount, folder).equal_range(std::string(part.begin(), part.end()));
      for (auto name = first; name != last && paths.size() < kMaxSpellings; ++name) {
        paths.push_back(joinPaths(folder, name->second));
      }
    }
  }
  return paths;
}

std::optional<MountedFile> ReferenceFinder::findIgnoringCase(const MountedFile& candidate) {
  std::vector<std::string> paths = listSpellings(candidate);
  std::erase_if(paths, [&](const std::string& path) { return !isUsable({candidate.mount, path}); });
  if (paths.empty()) return {};
  std::ranges::sort(paths);
  if (paths.size() > 1) fail(R"("{}" could mean "{}" or "{}")", candidate.path, paths[0], paths[1]);
  return MountedFile{candidate.mount, paths.front()};
}

const ReferenceFinder::Listing& ReferenceFinder::list(const Mount& mount, const std::string& folder) {
  const auto [listing, isNew] = listings_.try_emplace({&mount, folder});
  if (isNew) {
    for (const std::string& name : mount.list(folder)) listing->second.emplace(toLowerCase(name), name);
  }
  return listing->second;
}

bool ReferenceFinder::isUsable(const MountedFile& file) const {
  if (!file.mount->hasFile(file.path)) return false;
  if (!file.mount->leadsOutside(file.path)) return true;
  // Caches and build tools lay a model out as links into one store.
  return linkedFolder_ && linkedFolder_->holds(toDiskPath(file.identify()));
}

}  // namespace marsh
