#include "io/file_record.h"

#include <marshlight/io/file_system.h>

#include <algorithm>
#include <chrono>

#include "core/bytes.h"
#include "core/fail.h"
#include "io/disk.h"
#include "io/path.h"

namespace marsh {
namespace {

namespace fs = std::filesystem;

/// The coarsest times in use, FAT's, step by two seconds.
constexpr std::chrono::seconds kTimeStep(3);

std::size_t hashBytes(ByteSpan bytes) {
  return std::hash<std::string_view>()(asText(bytes));
}

}  // namespace

FileRecord::FileRecord(const FileSystem& files, std::string_view path)
    : path_(path), revision_(files.getRevision()), identity_(files.identify(path)) {}

template <class Read>
std::vector<std::uint8_t> FileRecord::readAndNote(const std::string& identity, const Read& read) {
  // A name in an archive may be any bytes, which Windows would refuse as a path.
  if (!identity.starts_with('/') && !hasDriveLetter(identity)) return read();
  const fs::path path = toDiskPath(identity);
  std::error_code error;
  Version version{.path = path, .time = fs::last_write_time(path, error)};
  const bool isNew = version.time > fs::file_time_type::clock::now() - kTimeStep;
  std::vector<std::uint8_t> bytes = read();
  version.size = bytes.size();
  if (isNew) version.hash = hashBytes(bytes);
  version.needsHash->store(isNew);
  versions_.push_back(std::move(version));
  return bytes;
}

std::vector<std::uint8_t> FileRecord::readFirst(const FileSystem& files) {
  return readAndNote(identity_, [&] { return files.readFile(path_); });
}

std::vector<std::uint8_t> FileRecord::read(const MountedFile& file) {
  return readAndNote(file.identify(), [&] { return file.read(); });
}

std::optional<MountedFile> FileRecord::find(ReferenceFinder& finder, std::string_view reference, ReferenceKind kind,
                                            const MountedFile* from) {
  std::optional<MountedFile> file = finder.find(reference, kind, from);
  const MountedFile origin = from != nullptr ? *from : MountedFile();
  searches_[{std::string(reference), kind, origin.path}] = {
      origin.mount, std::dynamic_pointer_cast<const FolderMount>(origin.mount), file ? file->identify() : ""};
  return file;
}

std::vector<std::string> FileRecord::listFiles(ReferenceFinder& finder, std::string_view folder) {
  return listings_[std::string(folder)] = finder.listFiles(folder);
}

bool FileRecord::isCurrent(const FileSystem& files) const try {
  if (files.getRevision() != revision_ || files.identify(path_) != identity_) return false;
  if (!std::ranges::all_of(versions_, &Version::isCurrent)) return false;
  if (searches_.empty() && listings_.empty()) return true;

  ReferenceFinder finder(files, path_);
  for (const auto& [key, search] : searches_) {
    const auto& [reference, kind, fromPath] = key;
    const MountedFile from{search.mount.lock(), fromPath};
    if (!fromPath.empty() && !from.mount) return false;
    const std::optional<MountedFile> file = finder.find(reference, kind, from.mount ? &from : nullptr);
    if ((file ? file->identify() : "") != search.identity) return false;
  }
  return std::ranges::all_of(listings_,
                             [&](const auto& entry) { return finder.listFiles(entry.first) == entry.second; });
} catch (const Error&) {
  // Loading again will report it.
  return false;
}

bool FileRecord::Version::isCurrent() const {
  std::error_code error;
  if (fs::file_size(path, error) != size || fs::last_write_time(path, error) != time) return false;
  if (!needsHash->load()) return true;
  const bool isSettled = time < fs::file_time_type::clock::now() - kTimeStep;
  if (hashBytes(readDiskFile(path)) != hash) return false;
  if (isSettled) needsHash->store(false);
  return true;
}

}  // namespace marsh
