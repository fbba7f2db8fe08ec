#include <gtest/gtest.h>

#include <algorithm>

#include "common/windows_api.h"
#include "io/native_file.h"
#include "support/expect_error.h"
#include "support/scratch_folder.h"

namespace marsh::test {
namespace {

class WindowsFiles : public testing::Test {
 protected:
  ScratchFolder folder;
  FileSystem files;
};

TEST_F(WindowsFiles, NamesReachTheDiskAsUtf16) {
  folder.write("é模🐢.txt", "a\r\nb\n\x1a!");
  const std::wstring path = win32::toWide(folder / "") + L"é模🐢.txt";
  EXPECT_NE(GetFileAttributesW(path.c_str()), INVALID_FILE_ATTRIBUTES);
  EXPECT_EQ(toUtf8(path), folder / "é模🐢.txt");
  EXPECT_EQ(files.readFile(folder / "é模🐢.txt"), toBytes("a\r\nb\n\x1a!"));
  EXPECT_TRUE(failsWith([&] { return files.readFile(folder / "caf\xe9"); }, {"not UTF-8"}));
}

TEST_F(WindowsFiles, DriveLettersAndBackslashesWork) {
  folder.write("maps/a", "old");
  std::string path = folder / "maps/a";
  ASSERT_EQ(path[1], ':');
  std::ranges::replace(path, '/', '\\');
  writeFile(path, toBytes("new"));
  files.mountFolder(path.substr(0, path.size() - 1));
  EXPECT_EQ(files.readFile("a"), toBytes("new"));
  EXPECT_EQ(files.readFile(path), toBytes("new"));
}

TEST_F(WindowsFiles, ANetworkPathKeepsItsTwoSlashes) {
  EXPECT_EQ(toUtf8(toDiskPath(R"(\\server\share\a\b)").parent_path()), "//server/share/a");
}

TEST_F(WindowsFiles, ANewFileNeverTakesThePlaceOfAnOldOne) {
  folder.write("a", "old");
  EXPECT_FALSE(openFile(toDiskPath(folder / "a"), OpenMode::CreateNew));
  EXPECT_EQ(files.readFile(folder / "a"), toBytes("old"));
}

TEST_F(WindowsFiles, AFileThatCannotBeReplacedStaysAsItWas) {
  folder.write("a", "old");
  const File reader = openFile(toDiskPath(folder / "a"), OpenMode::Read);
  EXPECT_TRUE(failsWith([&] { folder.write("a", "new"); }, {"/a", "cannot write"}));
  EXPECT_EQ(files.readFile(folder / "a"), toBytes("old"));
  EXPECT_EQ(std::distance(std::filesystem::directory_iterator(toDiskPath(folder / ".")), {}), 1);
}

}  // namespace
}  // namespace marsh::test
