#include <algorithm>

#include "io/mount_fixture.h"
#include "io/reference_finder.h"

namespace marsh::test {
namespace {

using Mounts = MountFixture;

/// Has the file "Sub/Made", and claims that it is on the disk.
class MadeUpFiles final : public Mount {
 public:
  [[nodiscard]] bool hasFile(const std::string& path) const override { return path == "Sub/Made"; }
  [[nodiscard]] std::vector<std::uint8_t> read(const std::string& path) const override { return toBytes(path); }
  [[nodiscard]] std::vector<std::string> list(const std::string& folder) const override {
    if (folder.empty()) return {"Sub"};
    if (folder == "Sub") return {"Made"};
    return {};
  }
  [[nodiscard]] std::string identify(const std::string& path) const override { return "/" + path; }
};

TEST_F(Mounts, AnExactMatchWinsOverANewerOneInAnotherCase) {
  mount(makeZip({{"maps/wood.png", "old"}}));
  mount(makeZip({{"Maps/Wood.PNG", "new"}, {"twin", "1"}, {"TWIN", "2"}}));
  EXPECT_EQ(read("maps/wood.png"), "old");
  EXPECT_EQ(read("MAPS\\wood.png"), "new");
  EXPECT_EQ(files.identify("MAPS/wood.png"), files.identify("Maps/Wood.PNG"));
  EXPECT_EQ(read("twin") + read("TWIN"), "12");
  EXPECT_TRUE(files.exists("Twin"));
  EXPECT_TRUE(readFails("Twin", R"(could mean "TWIN" or "twin")"));
}

TEST_F(Mounts, AFileOnTheDiskWinsOverAnotherCaseInAMount) {
  folder.write("file", "disk");
  mount(makeZip({{"FILE", "zip"}}));
  const std::filesystem::path working = std::filesystem::current_path();
  std::filesystem::current_path(toDiskPath(folder / "."));
  EXPECT_EQ(read("file") + read("FILE"), "diskzip");
  EXPECT_EQ(files.list(""), std::vector<FolderEntry>({{"archives", true, true}, {"FILE", false, true}, {"file"}}));
  std::filesystem::current_path(working);
}

TEST_F(Mounts, CaseIsIgnoredInFoldersTooUnlessThatIsTurnedOff) {
  folder.write("Maps/Wood.png", "folder");
  mount(makeZip({{"Exact", ""}}), {.ignoreCase = false});
  EXPECT_FALSE(files.exists("exact"));
#ifndef _WIN32
  files.mountFolder(folder / ".");
  EXPECT_FALSE(files.exists("maps/wood.png"));
#endif
  files.mount(folder / ".");
  EXPECT_EQ(read("maps/wood.png"), "folder");
  EXPECT_EQ(files.identify("maps/wood.png"), files.identify(folder / "Maps/Wood.png"));
}

TEST_F(Mounts, PathsMayBeIgnoredAsInIrrlicht) {
  const std::string zip = makeZip({{"maps/Level.bsp", "level"}, {"a/same", "a"}, {"b/same", "b"}});
  mount(zip);
  EXPECT_TRUE(readFails("level.bsp", "no such file, but archives/pack has \"maps/Level.bsp\""));
  mount(zip, {.ignorePaths = true});
  EXPECT_EQ(read("level.bsp") + read("media/Level.bsp"), "levellevel");
  EXPECT_EQ(files.identify("level.bsp"), files.identify("maps/Level.bsp"));
  EXPECT_EQ(read("same") + read("b/same"), "ab");
}

TEST_F(Mounts, AMountPointPutsFilesInAFolder) {
  mount(makeZip({{"File", "one"}}), {.mountPoint = "mods\\One/"});
  mount(makeZip({{"File", "two"}}), {.mountPoint = "mods/two"});
  EXPECT_EQ(read("mods/One/File") + read("MODS/one/file") + read("mods/two/File"), "oneonetwo");
  EXPECT_NE(files.identify("mods/One/File"), files.identify("mods/two/File"));
  EXPECT_FALSE(files.exists("File") || files.exists("mods/OneFile"));
  EXPECT_EQ(list(""), Names({"mods/"}));
  EXPECT_EQ(list("mods"), Names({"One/", "two/"}));
  EXPECT_TRUE(mountFails(makeZip({}), "mount point", {.mountPoint = "../up"}));
  EXPECT_TRUE(mountFails(makeZip({}), "mount point", {.mountPoint = "/root"}));
}

TEST_F(Mounts, ADriveLetterDoesNotLeadOutOfAFolder) {
  folder.write("in/a", "");
  folder.write("out", "");
  files.mount(folder / "in", {.mountPoint = "point"});
  files.mount(folder / "in");
  EXPECT_FALSE(files.exists("point/" + (folder / "out")));
  EXPECT_FALSE(toMountPath("./C:/Windows"));
}

TEST_F(Mounts, AFolderInAnArchiveCanBeMounted) {
  mount(makeZip({{"ship-1.0/models/Ship.obj", "ship"}, {"beside", ""}}), {.mountPoint = "zip"});
  files.mount("zip/ship-1.0");
  EXPECT_EQ(files.identify("models/Ship.obj"), files.identify("zip/ship-1.0/models/Ship.obj"));
  files.unmount("archives/pack");
  EXPECT_EQ(read("models/ship.obj"), "ship");
  EXPECT_EQ(list(""), Names({"models/"}));
  EXPECT_FALSE(files.exists("../beside"));
  EXPECT_TRUE(failsWith([&] { files.mount("missing"); }, {"missing: cannot mount it: no such file or folder"}));
  EXPECT_TRUE(failsWith([&] { files.mount(""); }, {"mount: the path is empty"}));
}

TEST_F(Mounts, UnmountingShowsWhatWasBelowAndRaisesTheRevision) {
  folder.write("old.zip", makeZip({{"a", "old"}}));
  folder.write("new/a", "new");
  std::uint64_t revision = files.getRevision();
  const auto hasChanged = [&] { return std::exchange(revision, files.getRevision()) < files.getRevision(); };
  files.mount(folder / "old.zip");
  EXPECT_TRUE(hasChanged());
  files.mountFolder(folder / "new");
  files.addMemoryFile("b", {});
  EXPECT_TRUE(hasChanged());
  EXPECT_EQ(files.getMountNames(), Names({folder / "new", folder / "old.zip"}));
  EXPECT_FALSE(files.unmount("other") || files.unmount(""));
  EXPECT_TRUE(failsWith([&] { files.mount(folder / "new/a"); }, {"new/a: cannot mount it"}));
  EXPECT_FALSE(hasChanged());
  EXPECT_TRUE(files.unmount(folder / "new"));
  EXPECT_TRUE(hasChanged());
  EXPECT_EQ(read("a"), "old");
  EXPECT_FALSE(toDiskPath(files.identify("a")).is_absolute());
}

TEST_F(Mounts, AListingMergesTheMounts) {
  folder.write("in/media/b.png", "");
  folder.write("in/media/zoo/a", "");
  files.mount(folder / "in");
  mount(makeZip({{"media/b.png"}, {"media/C.png"}, {"media/a-b"}, {"media/a/x"}, {"media/a/y"}, {"media/a0"}}));
  files.addMemoryFile("media/A.png", {});
  EXPECT_EQ(list("./media/"), Names({"a/", "zoo/", "a-b", "A.png", "a0", "b.png", "C.png"}));
  EXPECT_EQ(files.list(folder / "in/media"), std::vector<FolderEntry>({{"zoo", true}, {"b.png"}}));
  EXPECT_TRUE(files.isFolder("") && files.isFolder("media/a") && files.isFolder(folder / "in"));
  EXPECT_FALSE(files.isFolder("media/a0") || files.isFolder("medi"));
  EXPECT_TRUE(failsWith([&] { return files.list("medi"); }, {"medi: no such folder"}));
  EXPECT_TRUE(failsWith([&] { return files.list("media/a0"); }, {"media/a0: it is a file"}));
}

TEST_F(Mounts, AModelInAnArchiveFindsItsFiles) {
  mount(makeZip({{"Ship/Models/ship.obj"}, {"Ship/Maps/Hull.png", "hull"}}));
  ReferenceFinder finder(files, "ship/models/SHIP.obj");
  const std::optional<MountedFile> hull = finder.find("..\\maps\\hull.PNG", ReferenceKind::Image);
  ASSERT_TRUE(hull);
  EXPECT_EQ(hull->read(), toBytes("hull"));
}

TEST_F(Mounts, AProgramMountsItsOwnFiles) {
  files.addMount("made up", std::make_shared<MadeUpFiles>(), {.mountPoint = "own"});
  EXPECT_EQ(read("own/x/../sub/made"), "Sub/Made");
  EXPECT_EQ(list("own"), Names({"Sub/"}));
  EXPECT_FALSE(toDiskPath(files.identify("own/Sub/Made")).has_root_path());
  EXPECT_TRUE(files.unmount("made up"));
  EXPECT_FALSE(files.exists("own/Sub/Made"));
  EXPECT_TRUE(failsWith([&] { files.addMount("null", nullptr); }, {"addMount", "null"}));
}

TEST_F(Mounts, AProgramAddsItsOwnArchiveType) {
  EXPECT_TRUE(mountFails("OWN3abc", "nor a zip"));
  EXPECT_FALSE(files.isArchive("archives/pack"));
  const auto reverse = [](std::vector<std::uint8_t> bytes) {
    std::ranges::reverse(bytes);
    return bytes;
  };
  files.addArchiveType({.recognize = [](const ByteSource& bytes) { return bytes.hasSignature(0, "OWN"); },
                        .listEntries = [&](const ByteSource& bytes) -> std::vector<ArchiveEntry> {
                          const std::uint64_t size = bytes.read(3, 1)[0] - '0';
                          return {{"../up", 4, size}, {"Own\\Plain", 4, size}, {"packed", 4, size, reverse}};
                        }});
  EXPECT_TRUE(files.isArchive("archives/pack"));
  mount("OWN3abc");
  EXPECT_EQ(list(""), Names({"Own/", "packed"}));
  EXPECT_EQ(read("own/plain") + read("packed"), "abccba");
  EXPECT_TRUE(mountFails("OWN4abc", "runs past its end"));
  EXPECT_TRUE(mountFails("OWN", "cut short"));
  EXPECT_TRUE(failsWith([&] { files.addArchiveType({}); }, {"addArchiveType"}));
}

}  // namespace
}  // namespace marsh::test
