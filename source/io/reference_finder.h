#pragma once

#include <map>
#include <utility>

#include "io/folder_mount.h"
#include "io/reference_kind.h"

namespace marsh {

class FileSystem;

/// Finds the files that a model refers to. It looks only under the model's folder, in the mounts and, for images, under
/// the parent folder, so that a model cannot make a program show some other file. For one thread.
class ReferenceFinder {
 public:
  /// `modelPath` names a file that exists.
  ReferenceFinder(const FileSystem& files, std::string_view modelPath);

  /// `reference` is a path or a URI, as the model spells it. Throws `Error` if it matches no file exactly but several
  /// that differ only in letter case. `from` is a model that this one placed, whose folder is tried first.
  std::optional<MountedFile> find(std::string_view reference, ReferenceKind kind, const MountedFile* from = nullptr);
  /// The paths of the files in `folder`, taken from the model's own folder and from the root of each mount, in
  /// whatever letter case they have it. Sorted.
  std::vector<std::string> listFiles(std::string_view folder);

 private:
  using Candidates = std::vector<MountedFile>;
  /// The names in a folder, by their lower-case forms.
  using Listing = std::multimap<std::string, std::string>;

  void addCandidates(const std::string& path, ReferenceKind kind, const MountedFile* from,
                     Candidates& candidates) const;
  std::optional<MountedFile> pick(const Candidates& candidates);
  /// The files and folders whose paths differ from the candidate's at most in letter case.
  std::vector<std::string> listSpellings(const MountedFile& candidate);
  std::optional<MountedFile> findIgnoringCase(const MountedFile& candidate);
  const Listing& list(const Mount& mount, const std::string& folder);
  [[nodiscard]] bool isUsable(const MountedFile& file) const;

  std::vector<std::shared_ptr<const Mount>> mounts_;
  /// Where the model's folder is in the mounts.
  std::string mountedFolder_;
  // These are null unless the model is on the disk.
  std::shared_ptr<const FolderMount> ownFolder_;
  std::shared_ptr<const FolderMount> parentFolder_;
  /// Where the model really is, if it is a link.
  std::shared_ptr<const FolderMount> linkedFolder_;
  std::map<std::pair<const Mount*, std::string>, Listing> listings_;
};

}  // namespace marsh
