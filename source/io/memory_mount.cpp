#include "io/memory_mount.h"

#include <mutex>

#include "io/path.h"

namespace marsh {

void MemoryMount::add(const std::string& path, std::vector<std::uint8_t> bytes) {
  const std::scoped_lock lock(mutex_);
  files_[path] = std::move(bytes);
}

bool MemoryMount::hasFile(const std::string& path) const {
  const std::shared_lock lock(mutex_);
  return files_.contains(path);
}

std::vector<std::uint8_t> MemoryMount::read(const std::string& path) const {
  const std::shared_lock lock(mutex_);
  return files_.at(path);
}

std::vector<std::string> MemoryMount::list(const std::string& folder) const {
  const std::string prefix = joinPaths(folder, "");
  std::vector<std::string> names;
  const std::shared_lock lock(mutex_);
  for (auto file = files_.lower_bound(prefix); file != files_.end() && file->first.starts_with(prefix); ++file) {
    std::string name = file->first.substr(prefix.size(), file->first.find('/', prefix.size()) - prefix.size());
    if (names.empty() || names.back() != name) names.push_back(std::move(name));
  }
  return names;
}

}  // namespace marsh
