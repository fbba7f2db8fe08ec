#pragma once

#include "core/bytes.h"
#include "io/archive_builders.h"
#include "support/expect_error.h"
#include "support/scratch_folder.h"

namespace marsh::test {

class MountFixture : public testing::Test {
 protected:
  using Names = std::vector<std::string>;

  void mount(const std::string& archive, const MountOptions& options = {}, const std::string& name = "pack") {
    files.addMemoryFile("archives/" + name, toBytes(archive));
    files.mount("archives/" + name, options);
  }

  std::string read(const std::string& path) { return std::string(asText(files.readFile(path))); }

  /// What the mounts hold there, with a slash after each folder.
  Names list(const std::string& path) {
    Names names;
    for (const FolderEntry& entry : files.list(path)) {
      if (entry.isMounted && entry.name != "archives") names.push_back(entry.name + (entry.isFolder ? "/" : ""));
    }
    return names;
  }

  testing::AssertionResult mountFails(const std::string& archive, std::string_view cause,
                                      const MountOptions& options = {}) {
    return failsWith([&] { mount(archive, options); }, {"archives/pack: cannot mount it", cause});
  }

  testing::AssertionResult readFails(const std::string& path, std::string_view cause) {
    return failsWith([&] { return read(path); }, {path, cause});
  }

  /// Text that deflate neither shrinks to nothing nor stores as it is.
  static std::string makeText(std::size_t size, unsigned seed = 1) {
    std::mt19937 random(seed);
    std::string text;
    while (text.size() < size) text.append(1 + random() % 40, static_cast<char>(random()));
    text.resize(size);
    return text;
  }

  ScratchFolder folder;
  FileSystem files;
};

}  // namespace marsh::test
