#include "io/mount.h"

#include "io/path.h"

namespace marsh {

std::optional<MountedFile> findInMounts(std::span<const std::shared_ptr<const Mount>> mounts, std::string_view path) {
  const std::optional<std::string> inner = toMountPath(path);
  if (!inner) return {};
  for (const auto& mount : mounts) {
    if (mount->hasFile(*inner)) return MountedFile{mount, *inner};
  }
  return {};
}

}  // namespace marsh
