#include "io/archives/archive_mount.h"

#include <algorithm>

#include "core/fail.h"
#include "io/byte_sources.h"
#include "io/path.h"

namespace marsh {
namespace {

constexpr int kMaxArchiveDepth = 8;
constexpr int kMaxLinksInPath = 16;
constexpr std::uint64_t kUnpackedBytesForEachByte = 100;

std::uint64_t addWithoutWrapping(std::uint64_t first, std::uint64_t second) {
  return first + std::min(second, std::numeric_limits<std::uint64_t>::max() - first);
}

bool isBeforeIgnoringCase(std::string_view first, std::string_view second) {
  const auto lower = [](char letter) { return letter >= 'A' && letter <= 'Z' ? letter - 'A' + 'a' : letter; };
  return std::ranges::lexicographical_compare(first, second, {}, lower, lower);
}

/// As `unzip` and `tar` do, it puts an absolute path under the root. Nothing if it climbs out.
std::optional<std::string> toEntryPath(std::string_view path) {
  if (hasDriveLetter(path)) path.remove_prefix(2);
  path.remove_prefix(std::min(path.find_first_not_of("/\\"), path.size()));
  return toMountPath(path);
}

/// The path from the root that a link at `path` leads to. Nothing if that is outside.
std::optional<std::string> findLinkTarget(const ArchiveMember& link, std::string_view path) {
  if (link.kind == MemberKind::HardLink) return toEntryPath(link.link);
  if (hasDriveLetter(link.link) || link.link.find_first_of("/\\") == 0) return {};
  return toMountPath(joinPaths(path, "../" + link.link));
}

/// macOS keeps a file's attributes in a second entry, which would pass for a damaged file of the same type.
bool isMacAttributes(std::string_view path) {
  return path == "__MACOSX" || path.starts_with("__MACOSX/") || getFileName(path).starts_with("._");
}

/// Of those with one path, the last stays: it is the update that was appended.
void sortByPath(std::vector<ArchiveMember>& members) {
  // Moving members about would take longer than comparing them.
  std::vector<std::pair<std::string_view, ArchiveMember*>> order;
  order.reserve(members.size());
  for (ArchiveMember& member : members) order.emplace_back(member.path, &member);
  std::ranges::stable_sort(order, {}, &decltype(order)::value_type::first);
  std::vector<ArchiveMember> sorted;
  sorted.reserve(members.size());
  for (std::size_t i = 0; i < order.size(); ++i) {
    if (i + 1 == order.size() || order[i].first != order[i + 1].first) sorted.push_back(std::move(*order[i].second));
  }
  members = std::move(sorted);
}

ArchiveMember makeAlias(const ArchiveMember& file, std::string_view path) {
  ArchiveMember alias = file;
  alias.path = path;
  alias.link = file.path;
  return alias;
}

}  // namespace

ArchiveMount::ArchiveMount(std::string_view path, const ArchiveFile& file, std::span<const ArchiveType> userTypes,
                           const MountOptions& options)
    : name_(path),
      depth_(file.depth + 1),
      outermostSize_(file.outermostSize.value_or(file.bytes->getSize())),
      unpackedLimit_(addWithoutWrapping(options.baseUnpackedLimit, outermostSize_ * kUnpackedBytesForEachByte)),
      ignorePaths_(options.ignorePaths) {
  try {
    if (depth_ > kMaxArchiveDepth) fail("archives lie in one another deeper than the limit of {}", kMaxArchiveDepth);
    archive_ = readArchive(file.bytes, getFileName(path), userTypes, unpackedLimit_);
    takeMembers();
    applyUnpackedLimit();
    addAliases();
  } catch (const Error& error) {
    fail("{}: cannot mount it: {}", path, error.what());
  }
}

template <class Use>
auto ArchiveMount::useFile(const std::string& path, const Use& use) const {
  try {
    const ArchiveMember* const file = find(path);
    if (file == nullptr) fail("no such file");
    if (file->fault != nullptr) fail("{}", file->fault);
    if (file->size > file->storedSize && file->size / std::max<std::uint64_t>(file->storedSize, 1) >= maxRatio_) {
      failAsBomb(unpackedLimit_);
    }
    return use(*file);
  } catch (const Error& error) {
    fail("{} in {}: {}", path, name_, error.what());
  }
}

std::vector<std::uint8_t> ArchiveMount::read(const std::string& path) const {
  return useFile(path, [&](const ArchiveMember& file) { return archive_->read(file); });
}

ArchiveFile ArchiveMount::open(const std::string& path) const {
  const auto openBytes = [&](const ArchiveMember& file) {
    const std::optional<std::uint64_t> start = archive_->findPlainBytes(file);
    return start ? sliceBytes(archive_->bytes, *start, file.size) : holdBytes(archive_->read(file));
  };
  return {useFile(path, openBytes), depth_, outermostSize_};
}

std::vector<std::string> ArchiveMount::list(const std::string& folder) const {
  const std::string prefix = joinPaths(folder, "");
  std::vector<std::string> names;
  for (auto member = findFirstFrom(prefix); member != members_.end() && member->path.starts_with(prefix);) {
    const std::size_t slash = member->path.find('/', prefix.size());
    if (member->path != prefix) names.push_back(member->path.substr(prefix.size(), slash - prefix.size()));
    // The character after the slash sorts behind all that a folder holds.
    member = slash == std::string::npos ? member + 1 : findFirstFrom(member->path.substr(0, slash) + char{'/' + 1});
  }
  return names;
}

std::string ArchiveMount::identify(const std::string& path) const {
  const ArchiveMember* const file = find(path);
  if (file == nullptr) return path;
  return file->link.empty() ? file->path : file->link;
}

std::vector<std::string> ArchiveMount::findOtherSpellings(std::string_view path, bool ignoreCase) const {
  std::vector<std::string> paths = ignoreCase ? findIgnoringCase(path) : std::vector<std::string>();
  if (!paths.empty() || !ignorePaths_) return paths;
  const std::string_view name = getFileName(path);
  if (find(name) != nullptr) return {std::string(name)};
  return ignoreCase ? findIgnoringCase(name) : paths;
}

std::optional<std::string> ArchiveMount::findNamed(std::string_view name) const {
  const auto found = std::ranges::find_if(members_, [&](const ArchiveMember& member) {
    const std::string_view other = getFileName(member.path);
    return other.size() == name.size() && !isBeforeIgnoringCase(name, other) && !isBeforeIgnoringCase(other, name);
  });
  return found != members_.end() && !name.empty() ? std::optional(found->path) : std::nullopt;
}

void ArchiveMount::takeMembers() {
  members_ = std::move(archive_->members);
  std::vector<ArchiveMember> links;
  for (ArchiveMember& member : members_) {
    member.path = toEntryPath(member.path).value_or("");
    if (isMacAttributes(member.path)) member.path.clear();
    if (member.path.empty() || member.kind == MemberKind::File) continue;
    if (member.kind == MemberKind::Folder) {
      member.path += '/';
      continue;
    }
    if (auto target = findLinkTarget(member, member.path)) links.push_back({member.path + '/', std::move(*target)});
    member.path.clear();
  }
  std::erase_if(members_, [](const ArchiveMember& member) { return member.path.empty(); });
  sortByPath(members_);
  sortByPath(links);
  for (ArchiveMember& link : links) {
    if (links_.empty() || !link.path.starts_with(links_.back().path)) links_.push_back(std::move(link));
  }
}

void ArchiveMount::applyUnpackedLimit() {
  std::uint64_t stored = 0;
  std::uint64_t unpacked = 0;
  for (const ArchiveMember& member : members_) {
    if (member.fault != nullptr) continue;
    stored = addWithoutWrapping(stored, member.storedSize);
    unpacked = addWithoutWrapping(unpacked, member.size);
  }
  if (stored > unpackedLimit_) failAsBomb(unpackedLimit_);
  // One huge file of zeros need not cost the user the others.
  if (unpacked > unpackedLimit_) maxRatio_ = unpackedLimit_ / std::max<std::uint64_t>(stored, 1);
}

void ArchiveMount::addAliases() {
  // Later ones win: of the files with one name the first, over that a link, and over that a real file.
  std::vector<ArchiveMember> all;
  for (auto file = members_.rbegin(); ignorePaths_ && file != members_.rend(); ++file) {
    const std::string_view name = getFileName(file->path);
    if (file->kind == MemberKind::File && !hasDriveLetter(name)) all.push_back(makeAlias(*file, name));
  }
  for (const ArchiveMember& link : links_) {
    const std::string_view path(link.path.data(), link.path.size() - 1);
    if (const ArchiveMember* const file = find(path)) all.push_back(makeAlias(*file, path));
  }
  if (all.empty()) return;
  std::ranges::move(members_, std::back_inserter(all));
  members_ = std::move(all);
  sortByPath(members_);
}

std::vector<ArchiveMember>::const_iterator ArchiveMount::findFirstFrom(std::string_view path) const {
  return std::ranges::partition_point(members_, [&](const ArchiveMember& member) { return member.path < path; });
}

const ArchiveMember* ArchiveMount::find(std::string_view path) const {
  std::optional<std::string> followed;
  for (int links = 0; links <= kMaxLinksInPath; ++links) {
    const auto member = findFirstFrom(path);
    if (member != members_.end() && member->path == path && member->kind == MemberKind::File) return &*member;
    followed = followLink(path);
    if (!followed) break;
    path = *followed;
  }
  return nullptr;
}

std::optional<std::string> ArchiveMount::followLink(std::string_view path) const {
  if (links_.empty() || path.size() > kMaxEntryPathLength) return {};
  const std::string asFolder = joinPaths(path, "");
  const auto after = std::ranges::upper_bound(links_, asFolder, {}, &ArchiveMember::path);
  if (after == links_.begin() || !asFolder.starts_with((after - 1)->path)) return {};
  const ArchiveMember& link = *(after - 1);
  return toMountPath(joinPaths(link.link, asFolder.substr(link.path.size())));
}

std::vector<std::string> ArchiveMount::findIgnoringCase(std::string_view path) const {
  std::call_once(caselessOnce_, [this] {
    for (const ArchiveMember& member : members_) {
      if (member.kind == MemberKind::File) caseless_.emplace_back(member.path);
    }
    std::ranges::stable_sort(caseless_, isBeforeIgnoringCase);
  });
  const auto [first, last] = std::ranges::equal_range(caseless_, path, isBeforeIgnoringCase);
  // Two are enough to tell that it is ambiguous.
  return {first, first + std::min<std::ptrdiff_t>(last - first, 2)};
}

}  // namespace marsh
