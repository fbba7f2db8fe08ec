#include <marshlight/core/error.h>
#include <marshlight/io/file_system.h>

#include <stdexcept>

#include "fuzz/targets.h"
#include "io/path.h"

namespace marsh::fuzz {
namespace {

/// Reads what is listed under `folder`, and mounts the archives among it, until `budget` names are used up.
void readMountedTree(FileSystem& files, const std::string& folder, MountOptions options, int& budget) {
  for (const FolderEntry& entry : files.list(folder)) {
    if (--budget < 0) return;
    const std::string path = joinPaths(folder, entry.name);
    if (toMountPath(path) != path) throw std::logic_error("an entry's path is not a plain one: " + path);
    try {
      if (entry.isFolder) {
        readMountedTree(files, path, options, budget);
      } else if (files.exists("IN" + path.substr(2)) && isArchive(files.readFile(path))) {
        options.mountPoint = "in" + std::to_string(budget);
        files.mount(path, options);
        readMountedTree(files, options.mountPoint, options, budget);
      }
    } catch (const Error&) {
      // One entry's fault does not stop the others from being read.
      continue;
    }
  }
}

}  // namespace

void runArchive(std::string_view name, ByteSpan bytes, const ModelUse& /*use*/) {
  const std::string path = "fuzz." + std::string(name);
  // The limit is far below the engine's, since the time that a large result takes finds nothing.
  const MountOptions options{.mountPoint = "in", .ignorePaths = bytes.size() % 2 == 1, .baseUnpackedLimit = 2 << 20};
  FileSystem files;
  files.addMemoryFile(path, {bytes.begin(), bytes.end()});
  files.mount(path, options);
  int budget = 64;
  readMountedTree(files, options.mountPoint, options, budget);
}

}  // namespace marsh::fuzz
