#include <gtest/gtest.h>

#include "io/file_record.h"
#include "io/memory_mount.h"
#include "io/reference_finder.h"
#include "io/uri.h"
#include "support/expect_error.h"
#include "support/scratch_folder.h"

namespace marsh::test {
namespace {

namespace fs = std::filesystem;

/// Each file holds its own path, which is what `find` returns.
class References : public testing::Test {
 protected:
  References() { add({"project/models/m.gltf"}); }

  void add(std::initializer_list<std::string_view> paths) {
    for (const std::string_view path : paths) folder.write(path, path);
  }

  std::string find(std::string_view reference, ReferenceKind kind = ReferenceKind::Image) {
    const auto file = ReferenceFinder(files, model).find(reference, kind);
    const std::vector<std::uint8_t> bytes = file ? file->read() : toBytes("nothing");
    return {bytes.begin(), bytes.end()};
  }

  ScratchFolder folder;
  FileSystem files;
  std::string model = folder / "project/models/m.gltf";
};

TEST_F(References, FindsAFileHoweverToolsSpellIt) {
  add({"project/models/Maps/old wood+é.png"});
  for (const char* spelling :
       {"Maps/old wood+é.png", "./Maps//old wood+é.png", R"(Maps\old wood+é.png)", "Maps/old%20wood%2B%C3%a9.png",
        "Maps%5Cold wood+é.png", "maps/OLD WOOD+é.PNG", "../models/Maps/old wood+é.png"}) {
    EXPECT_EQ(find(spelling, ReferenceKind::Data), "project/models/Maps/old wood+é.png") << spelling;
  }
}

TEST_F(References, APercentSignNeedNotBeEscaped) {
  add({"project/models/50%.png", "project/models/a%20b.png"});
  EXPECT_EQ(find("50%.png"), "project/models/50%.png");
  EXPECT_EQ(find("a%20b.png"), "project/models/a%20b.png");
  EXPECT_EQ(find("50%.png%00"), "nothing");
}

TEST_F(References, APathFromTheAuthorsMachineIsTriedByItsName) {
  add({"project/models/wood.png", "project/models/maps/wood.png"});
  for (const char* spelling : {R"(C:\Users\Ann\wood.png)", "/home/ann/Wood.png", "file:///D:/art/wood.png",
                               R"(\\server\share\wood.png)", "../../../art/wood.png", "gone/wood.png"}) {
    EXPECT_EQ(find(spelling), "project/models/wood.png") << spelling;
  }
  EXPECT_EQ(find(folder / "project/models/maps/wood.png"), "project/models/maps/wood.png");
}

TEST_F(References, OnlyImagesAreLookedForUnderTheParentFolder) {
  add({"project/textures/a.png", "secret.png"});
  EXPECT_EQ(find("../textures/a.png"), "project/textures/a.png");
  EXPECT_EQ(find(R"(..\Textures\A.png)"), "project/textures/a.png");
  EXPECT_EQ(find("../textures/a.png", ReferenceKind::Data), "nothing");
  for (const std::string& escape :
       {std::string("../../secret.png"), std::string("%2e%2e/%2e%2e/secret.png"), std::string(R"(..\..\secret.png)"),
        folder / "secret.png", "file://" + folder / "secret.png"}) {
    EXPECT_EQ(find(escape), "nothing") << escape;
  }
}

TEST_F(References, LooksInTheMountsAfterTheModelsFolder) {
  add({"library/maps/a.png", "library/b.png", "library/c.png", "project/models/c.png"});
  files.mountFolder(folder / "library");
  EXPECT_EQ(find("maps/A.png"), "library/maps/a.png");
  EXPECT_EQ(find("C:/art/b.png"), "library/b.png");
  EXPECT_EQ(find("c.png"), "project/models/c.png");
}

TEST_F(References, AModelInAMountSeesOnlyTheMounts) {
  add({"secret.png"});
  for (const char* path : {"m.gltf", "ship/m.gltf", "ship/Maps/a.png", "ship/Maps/b.png", "ship/Maps.png"}) {
    files.addMemoryFile(path, toBytes(path));
  }
  model = "ship/m.gltf";
  EXPECT_EQ(find("maps/A.PNG"), "ship/Maps/a.png");

  model = "m.gltf";
  const fs::path working = fs::current_path();
  fs::current_path(toDiskPath(folder / "."));
  EXPECT_EQ(find("secret.png"), "nothing");
  fs::current_path(working);
}

TEST_F(References, AnExactMatchWinsAndATieIsAnError) {
  for (const char* path : {"m.gltf", "wood.png", "WOOD.png"}) files.addMemoryFile(path, toBytes(path));
  model = "m.gltf";
  EXPECT_EQ(find("wood.png"), "wood.png");
  EXPECT_EQ(find("WOOD.png"), "WOOD.png");
  EXPECT_TRUE(failsWith([&] { find("Wood.png"); }, {"Wood.png", "WOOD.png", "wood.png"}));
}

TEST_F(References, AFolderIsListedInAnyLetterCase) {
  add({"project/models/Scripts/a.shader"});
  files.addMemoryFile("SCRIPTS/b.shader", toBytes("b"));
  files.addMemoryFile("scripts/c.shader", toBytes("c"));
  const std::vector<std::string> paths = {"scripts/a.shader", "scripts/b.shader", "scripts/c.shader"};
  EXPECT_EQ(ReferenceFinder(files, model).listFiles("scripts"), paths);
  EXPECT_EQ(find(paths[1], ReferenceKind::Data), "b");
}

TEST_F(References, AReferenceNeedNotBeUtf8) {
  add({"project/models/wood.png"});
  files.addMemoryFile("gr\xfcn.png", toBytes("green"));
  files.mountFolder(folder / "project");
  EXPECT_EQ(find("C:/Users/J\xfcrgen/wood.png"), "project/models/wood.png");
  EXPECT_EQ(find("gr\xfcn.png"), "green");
  EXPECT_EQ(find("t\xfcr.png"), "nothing");
}

TEST_F(References, ARecordOfNestedModelsHoldsNoMount) {
  add({"project/models/parts/own.obj", "project/models/parts/a.png"});
  const auto pack = std::make_shared<MemoryMount>();
  for (const char* path : {"ships/packed.obj", "ships/a.png"}) pack->add(path, {});
  files.addMount("pack", pack);
  FileRecord record(files, model);
  for (const char* path : {"parts/own.obj", "ships/packed.obj"}) {
    ReferenceFinder finder(files, model);
    const MountedFile nested = record.find(finder, path, ReferenceKind::Data, nullptr).value();
    EXPECT_TRUE(record.find(finder, "a.png", ReferenceKind::Image, &nested).has_value()) << path;
  }
  EXPECT_TRUE(record.isCurrent(files));
  files.unmount("pack");
  EXPECT_EQ(pack.use_count(), 1);
  EXPECT_FALSE(record.isCurrent(files));
}

#ifndef _WIN32
TEST_F(References, LinksAreFollowedOnlyWithinTheAllowedFolders) {
  add({"secret.png", "project/models/real.png"});
  fs::create_symlink("real.png", folder / "project/models/inside.png");
  fs::create_symlink("../../secret.png", folder / "project/models/outside.png");
  fs::create_directory_symlink("../..", folder / "project/models/up");
  EXPECT_EQ(find("inside.png"), "project/models/real.png");
  for (const char* escape : {"outside.png", "OUTSIDE.png", "up/secret.png"})
    EXPECT_EQ(find(escape), "nothing") << escape;
}

TEST_F(References, AModelThatIsALinkMayUseTheFolderThatItIsReallyIn) {
  add({"store/1", "store/2", "store/3.bin"});
  model = folder / "project/models/linked.gltf";
  fs::create_symlink("../../store/1", model);
  fs::create_symlink("../../store/2", folder / "project/models/data.bin");
  EXPECT_EQ(find("data.bin", ReferenceKind::Data), "store/2");
  EXPECT_EQ(find("3.bin", ReferenceKind::Data), "store/3.bin");
}
#endif

TEST(DataUri, DecodesTheVectorsOfRfc4648) {
  const auto decode = [](const std::string& text) { return decodeDataUri("data:x/y;base64," + text); };
  EXPECT_EQ(decode(""), toBytes(""));
  EXPECT_EQ(decode("Zg=="), toBytes("f"));
  EXPECT_EQ(decode("Zm8="), toBytes("fo"));
  EXPECT_EQ(decode("Zm9vYmFy"), toBytes("foobar"));
  EXPECT_EQ(decode("Zm9v\r\nYg"), toBytes("foob"));
  EXPECT_EQ(decode("Zg%3D%3D"), toBytes("f"));
  EXPECT_EQ(decode("+/+/"), toBytes("\xfb\xff\xbf"));
  EXPECT_TRUE(failsWith([&] { decode("Zm*v"); }, {"not base64"}));
  EXPECT_TRUE(failsWith([] { decodeDataUri("data:text"); }, {"base64"}));
}

}  // namespace
}  // namespace marsh::test
