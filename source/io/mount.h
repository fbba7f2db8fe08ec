#pragma once

#include <marshlight/io/mount.h>

#include <memory>
#include <optional>
#include <span>
#include <string_view>

namespace marsh {

struct MountedFile {
  std::shared_ptr<const Mount> mount{};
  std::string path{};

  [[nodiscard]] std::vector<std::uint8_t> read() const { return mount->read(path); }
  [[nodiscard]] std::string identify() const { return mount->identify(path); }
};

using MountSpan = std::span<const std::shared_ptr<const Mount>>;

/// The files that `path` may mean in a file system's mounts: the first exact match or else, unless the disk has one,
/// all those of the first mount that has it in another spelling.
std::vector<MountedFile> findMeanings(MountSpan mounts, std::string_view path);
/// The one meaning of `path`. Throws `Error` if it has several.
std::optional<MountedFile> findInMounts(MountSpan mounts, std::string_view path);

}  // namespace marsh
