#pragma once

#include <map>
#include <shared_mutex>

#include "io/mount.h"

namespace marsh {

/// Files that the program handed over as bytes.
class MemoryMount final : public Mount {
 public:
  /// Replaces any file at `path`.
  void add(const std::string& path, std::vector<std::uint8_t> bytes);

  [[nodiscard]] bool hasFile(const std::string& path) const override;
  [[nodiscard]] std::vector<std::uint8_t> read(const std::string& path) const override;
  [[nodiscard]] std::vector<std::string> list(const std::string& folder) const override;

 private:
  mutable std::shared_mutex mutex_;
  std::map<std::string, std::vector<std::uint8_t>> files_;
};

}  // namespace marsh
