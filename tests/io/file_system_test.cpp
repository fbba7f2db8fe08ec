#include <gtest/gtest.h>

#include <atomic>

#include "core/job_pool.h"
#include "support/expect_error.h"
#include "support/scratch_folder.h"

#ifndef _WIN32
#include <sys/resource.h>
#include <sys/stat.h>

#include <csignal>
#endif

namespace marsh::test {
namespace {

namespace fs = std::filesystem;

class Files : public testing::Test {
 protected:
  testing::AssertionResult readFails(const std::string& path, std::string_view cause) {
    return failsWith([&] { return files.readFile(path); }, {path, cause});
  }

  ScratchFolder folder;
  FileSystem files;
};

TEST_F(Files, ReadsPlainPathsWithNoMounts) {
  folder.write("a b.txt", "text");
  folder.write("empty", "");
  EXPECT_EQ(files.readFile(folder / "a b.txt"), toBytes("text"));
  const fs::path working = fs::current_path();
  fs::current_path(toDiskPath(folder / ".."));
  EXPECT_EQ(files.readFile(toUtf8(fs::relative(toDiskPath(folder / "a b.txt")))), toBytes("text"));
  fs::current_path(working);
  EXPECT_TRUE(files.readFile(folder / "empty").empty());
  EXPECT_TRUE(files.exists(folder / "a b.txt"));
  EXPECT_FALSE(files.exists(folder / "other"));
  EXPECT_FALSE(files.exists(folder / "."));
}

TEST_F(Files, NamesWhatItCannotRead) {
  EXPECT_TRUE(readFails(folder / "missing", "no such file"));
  EXPECT_TRUE(readFails(folder / ".", "folder"));
  folder.write("huge", "");
  EXPECT_TRUE(failsWith([&] { return files.readFile(folder / std::string("huge\0.png", 9)); }, {"zero byte"}));
  fs::resize_file(toDiskPath(folder / "huge"), kMaxFileSize + 1);
  EXPECT_TRUE(readFails(folder / "huge", "limit"));
  EXPECT_TRUE(failsWith([&] { files.mountFolder(folder / "huge"); }, {"huge", "not a folder"}));
  EXPECT_TRUE(failsWith([&] { files.mountFolder(folder / "missing"); }, {"missing", "cannot mount"}));
}

TEST_F(Files, TheNewestMountWins) {
  folder.write("old/a", "old");
  folder.write("old/b", "old");
  folder.write("new/a", "new");
  files.addMemoryFile("b", toBytes("first"));
  files.mountFolder(folder / "old");
  files.mountFolder(folder / "new");
  EXPECT_EQ(files.readFile("a"), toBytes("new"));
  EXPECT_EQ(files.readFile("b"), toBytes("old"));
  files.addMemoryFile("a", toBytes("memory"));
  EXPECT_EQ(files.readFile("a"), toBytes("memory"));
  files.addMemoryFile("a", toBytes("again"));
  EXPECT_EQ(files.readFile("a"), toBytes("again"));
}

TEST_F(Files, PathsInMountsAreNormalisedAndStayInside) {
  folder.write("mounted/x/inside", "in");
  folder.write("outside", "out");
  files.mountFolder(folder / "mounted");
  EXPECT_EQ(files.readFile("./x//y/..\\inside"), toBytes("in"));
  EXPECT_FALSE(files.exists("../outside"));
  EXPECT_FALSE(files.exists("x/../../outside"));
  for (const char* path : {"", ".", "/a", "../a", "C:/a"}) {
    EXPECT_TRUE(failsWith([&] { files.addMemoryFile(path, {}); }, {"addMemoryFile", "relative"})) << path;
  }
}

TEST_F(Files, ThreadsReadWhileOthersMount) {
  folder.write("disk", "disk");
  files.mountFolder(folder / ".");
  std::atomic<int> right = 0;
  JobPool(4).forEach(400, [&](std::size_t job, int) {
    const std::string name = std::to_string(job);
    files.addMemoryFile(name, toBytes(name));
    if (job % 50 == 0) files.mountFolder(folder / ".");
    if (files.readFile(name) == toBytes(name) && files.readFile("disk") == toBytes("disk")) ++right;
  });
  EXPECT_EQ(right, 400);
}

TEST_F(Files, WritingReplacesAFileOrSaysWhyNot) {
  folder.write("a", "a longer text");
  folder.write("a", "short");
  EXPECT_EQ(files.readFile(folder / "a"), toBytes("short"));
  EXPECT_TRUE(failsWith([&] { writeFile(folder / "missing/a", {}); }, {"missing/a", "cannot write"}));
  EXPECT_TRUE(failsWith([&] { writeFile(folder / ".", {}); }, {"folder"}));
}

#ifndef _WIN32
TEST_F(Files, APipeIsRefusedWithoutWaiting) {
  ASSERT_EQ(mkfifo((folder / "pipe").c_str(), 0600), 0);
  EXPECT_TRUE(readFails(folder / "pipe", "pipe or a device"));
  EXPECT_TRUE(failsWith([&] { writeFile(folder / "pipe", {}); }, {"pipe or a device"}));
  EXPECT_TRUE(fs::is_fifo(folder / "pipe"));
}

TEST_F(Files, AFailedWriteLeavesTheOldFileAndNothingElse) {
  folder.write("a", "old");
  rlimit usual{};
  getrlimit(RLIMIT_FSIZE, &usual);
  const rlimit small{100, usual.rlim_max};
  const auto handler = std::signal(SIGXFSZ, SIG_IGN);
  setrlimit(RLIMIT_FSIZE, &small);
  const auto failed = failsWith([&] { folder.write("a", std::string(1000, 'x')); }, {"/a", "cannot write"});
  setrlimit(RLIMIT_FSIZE, &usual);
  std::signal(SIGXFSZ, handler);
  EXPECT_TRUE(failed);
  EXPECT_EQ(files.readFile(folder / "a"), toBytes("old"));
  EXPECT_EQ(std::distance(fs::directory_iterator(folder / "."), {}), 1);
}

TEST_F(Files, WritingKeepsLinksAndPermissions) {
  constexpr fs::perms kPrivate = fs::perms::owner_read | fs::perms::owner_write;
  folder.write("real", "old");
  fs::permissions(folder / "real", kPrivate);
  fs::create_symlink("real", folder / "link");
  folder.write("link", "new");
  EXPECT_TRUE(fs::is_symlink(folder / "link"));
  EXPECT_EQ(files.readFile(folder / "real"), toBytes("new"));
  EXPECT_EQ(fs::status(folder / "real").permissions(), kPrivate);
}
#endif

}  // namespace
}  // namespace marsh::test
