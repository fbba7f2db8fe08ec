#include <atomic>

#include "core/job_pool.h"
#include "io/mount_fixture.h"

#ifndef _WIN32
#include <fstream>
#endif

namespace marsh::test {
namespace {

using Zip = MountFixture;
using Tar = MountFixture;
using Gzip = MountFixture;
using Archives = MountFixture;

constexpr std::uint32_t kLinkAttributes = 0120777u << 16;

TEST_F(Zip, ReadsTheSameHoweverItWasSaved) {
  const std::string text = makeText(3000);
  const std::vector<ZipEntry> plain = {{"Maps/A.txt", text}, {"b", "stored", 0}, {"empty", ""}};
  const std::string stub = "#!/bin/sh\nexit\n";
  const std::vector<std::string> forms = {
      makeZip(plain),
      makeZip(plain, {.isZip64 = true}),
      makeZip(plain, {.comment = "PK\5\6" + std::string(65000, '\0')}),
      makeZip(plain) + "bytes after the end",
      stub + makeZip(plain),
      stub + makeZip(plain, {.isZip64 = true}),
      stub + makeZip(plain, {.start = stub.size()}),
      makeZip({{"Maps/A.txt", text, 8, 8}, {"b", "stored", 0, 8}, {"empty", "", 8, 8}}),
      makeZip({{"Maps\\", "", 0, 0, 0}, {"Maps\\A.txt", text, 8, 0, 0}, {"./b", "stored"}, {"/empty", "", 0}}),
      makeZip({plain[0], plain[1], plain[2], {"__MACOSX/", ""}, {"__MACOSX/Maps/._A.txt", "attributes"}}),
      makeZip({{"b", "replaced"}, {"Maps", "", 0, 0, 0, 0x10}, plain[0], plain[1], plain[2]}),
  };
  for (std::size_t i = 0; i < forms.size(); ++i) {
    SCOPED_TRACE(i);
    mount(forms[i]);
    EXPECT_EQ(list(""), Names({"Maps/", "b", "empty"}));
    EXPECT_EQ(list("Maps"), Names({"A.txt"}));
    EXPECT_EQ(read("Maps/A.txt"), text);
    EXPECT_EQ(read("b") + read("empty"), "stored");
    EXPECT_TRUE(files.unmount("archives/pack"));
  }
  mount(makeZip({}));
  EXPECT_EQ(list(""), Names());
}

TEST_F(Zip, NamesBecomeUtf8) {
  const auto unicodeField = [](const std::string& old, const std::string& name) {
    return "up" + littleEndian(5 + name.size(), 2) + '\1' + littleEndian(crcOf(old), 4) + name;
  };
  mount(makeZip({{.name = "1\x81\xe1", .host = 0},
                 {.name = "2ü", .flags = 0x800, .host = 0},
                 {.name = "3ü", .host = 3},
                 {.name = "4?", .host = 0, .extra = unicodeField("4?", "4模")},
                 {.name = "5renamed", .host = 0, .extra = unicodeField("5?", "5模")}}));
  EXPECT_EQ(list(""), Names({"1üß", "2ü", "3ü", "4模", "5renamed"}));
}

TEST_F(Zip, AnEntryThatCannotBeReadSaysWhyAndSparesTheOthers) {
  const std::string text = makeText(5000);
  std::string zip = makeZip({{"changed", "original", 0},
                             {"secret", text, 8, 1},
                             {"b", text, 12},
                             {.name = "short", .text = text, .size = 4999},
                             {.name = "long", .text = text, .size = 5001},
                             {.name = "liar", .text = text, .size = 3'000'000'000},
                             {"good", text}});
  zip[zip.find("original")] = 'O';
  mount(zip);
  EXPECT_TRUE(readFails("changed", "in archives/pack: it is damaged: its checksum"));
  EXPECT_TRUE(readFails("secret", "encrypted"));
  EXPECT_TRUE(readFails("b", "bzip2"));
  EXPECT_TRUE(readFails("short", "4999 bytes"));
  EXPECT_TRUE(readFails("long", "5001 bytes"));
  EXPECT_TRUE(readFails("liar", "cannot have the size"));
  EXPECT_EQ(read("good"), text);
}

TEST_F(Zip, RefusesADirectoryThatLies) {
  EXPECT_TRUE(mountFails(makeZip({{"a", "text"}, {.name = "b", .text = "text", .offset = 0}}), "overlaps"));
  EXPECT_TRUE(mountFails(makeZip({{.name = "a", .offset = ~0ull - 9}}, {.isZip64 = true}), "past its end"));
  EXPECT_TRUE(mountFails(makeZip({{"a"}}, {.count = 2}), "states 2 entries, but has 1"));
  EXPECT_TRUE(mountFails(makeZip({{"a"}}, {.isZip64 = true, .count = 1'000'001}), "limit of 1000000"));
  EXPECT_TRUE(mountFails(makeZip({{std::string(4097, 'a')}}), "limit of 4096"));
  std::string part = makeZip({{"a"}});
  part[part.size() - 18] = 1;
  EXPECT_TRUE(mountFails(part, "split"));
}

TEST_F(Zip, ABombIsRefusedAndItsNeighboursAreNot) {
  const std::string zip = makeZip({{"zeros", std::string(4 << 20, '\0')}, {"text", makeText(999)}});
  mount(zip, {.baseUnpackedLimit = 1 << 20});
  EXPECT_TRUE(readFails("zeros", "the limit for one of its size"));
  EXPECT_EQ(read("text"), makeText(999));
  mount(zip);
  EXPECT_EQ(files.readFile("zeros").size(), 4u << 20);
}

#ifndef _WIN32
// The hole takes no room on the disk.
TEST_F(Zip, IsReadBeyondFourGibibytes) {
  constexpr std::uint64_t kStart = std::uint64_t{5} << 30;
  std::ofstream(folder / "huge.zip", std::ios::binary).seekp(kStart)
      << makeZip({{"far", "away"}}, {.isZip64 = true, .start = kStart});
  files.mount(folder / "huge.zip");
  EXPECT_EQ(read("far"), "away");
  std::filesystem::resize_file(folder / "huge.zip", 10);
  EXPECT_TRUE(readFails("far", "shorter since it was mounted"));
}
#endif

TEST_F(Tar, ReadsEveryWayToStateANameOrSize) {
  const std::string name = std::string(120, 'n');
  mount(makeTar({{"./", "", '5'},
                 {"pax_global_header", "9 a=bcde\n", 'g'},
                 {"./plain", "1"},
                 {"._plain", "attributes"},
                 {.name = "name", .text = "2", .prefix = "front/of"},
                 {"././@LongLink", name + "G" + '\0', 'L'},
                 {"cut", "3"},
                 {"PaxHeader", "131 path=" + name + "P\n10 size=1\n", 'x'},
                 {.name = "cut", .text = "4", .sizeField = "0"},
                 {.name = "binary", .text = "5", .sizeField = '\x80' + std::string(10, '\0') + '\1'},
                 {.name = "old", .text = "6", .type = '\0', .sizeField = "     1 "},
                 {"pipe", "", '6'},
                 {"sparse", "", 'S'},
                 {"void/", "", '5'}}));
  EXPECT_EQ(list(""), Names({"front/", "void/", "binary", name + "G", name + "P", "old", "plain", "sparse"}));
  EXPECT_EQ(read("plain") + read("front/of/name") + read(name + "G") + read(name + "P") + read("binary") + read("old"),
            "123456");
  EXPECT_TRUE(readFails("sparse", "sparse file"));
  EXPECT_EQ(list("void"), Names());
}

TEST_F(Tar, RefusesDamagedHeaders) {
  std::string tar = makeTar({{"a"}, {"b"}});
  tar[512] = 'c';
  EXPECT_TRUE(mountFails(tar, "header at byte 512"));
  EXPECT_TRUE(mountFails(makeTar({{.name = "a", .sizeField = '\x80' + std::string(11, '\xff')}}), "unreadable"));
  EXPECT_TRUE(mountFails(makeTar({{.name = "a", .type = 'L', .sizeField = "7777777777"}}), "limit of 16 MiB"));
  for (const char* record : {"0 a=b\n", "99 a=b\n", "5 ab\n", "x", "1"}) {
    EXPECT_TRUE(mountFails(makeTar({{"a", record, 'x'}}), "pax record")) << record;
  }
}

TEST_F(Tar, LinksLeadOnlyToItsOwnFiles) {
  folder.write("outside", "secret");
  files.addMemoryFile("archives/outside", toBytes("secret"));
  mount(makeTar({{"v2/file", "text"},
                 {"v2/soft", "", '2', "../v2/file"},
                 {"hard", "", '1', "./v2/file"},
                 {"latest", "", '2', "v2"},
                 {"chain", "", '2', "latest/soft"},
                 {"loop", "", '2', "loop"},
                 {"grows", "", '2', "grows/grows"},
                 {"up", "", '2', "../archives/outside"},
                 {"././@LongLink", folder / "outside", 'K'},
                 {"absolute", "", '2'},
                 {"hardUp", "", '1', "../archives/outside"}}),
        {.mountPoint = "in"});
  for (const char* path : {"in/v2/soft", "in/hard", "in/latest/file", "in/chain"}) {
    EXPECT_EQ(read(path), "text");
    EXPECT_EQ(files.identify(path), files.identify("in/v2/file"));
  }
  for (const char* path : {"in/loop", "in/grows", "in/up", "in/absolute", "in/hardUp"}) {
    EXPECT_FALSE(files.exists(path)) << path;
  }
  EXPECT_EQ(list("in"), Names({"v2/", "chain", "hard"}));
}

TEST_F(Gzip, OneFileTakesTheArchivesName) {
  mount(makeGzip("first ") + makeGzip("") + makeGzip("second") + std::string(9, '\0'), {}, "model.obj.GZ");
  EXPECT_EQ(read("model.obj"), "first second");
  mount(makeGzip(""), {}, "empty");
  EXPECT_EQ(read("empty"), "");
}

TEST_F(Gzip, ChecksItsSumAndItsSize) {
  std::string gzip = makeGzip(makeTar({{"a", "text"}}));
  EXPECT_TRUE(mountFails(gzip + "junk", "damaged"));
  gzip[gzip.size() - 6] ^= 1;
  EXPECT_TRUE(mountFails(gzip, "damaged"));
  EXPECT_TRUE(mountFails(makeGzip(std::string(4 << 20, '\0')), "the limit for one", {.baseUnpackedLimit = 1 << 20}));
}

// More than the 64 MiB that stay in memory, so that the first blocks are unpacked again from where they start.
TEST_F(Gzip, ALargeTarIsReadInAnyOrder) {
  constexpr std::size_t kFiller = 64 << 20;
  const std::string first = makeText(2'500'000);
  const std::string front = makeTar({{"first", first}, {.name = "filler", .sizeField = fmt::format("{:o}", kFiller)}});
  std::string gzip = makeGzip(front.substr(0, front.size() - 1024));
  const std::string zeros = makeGzip(std::string(kFiller / 128, '\0'));
  for (int i = 0; i < 128; ++i) gzip += zeros;
  mount(gzip + makeGzip(makeTar({{"last", "text"}})));
  std::atomic<int> right = 0;
  JobPool(4).forEach(
      8, [&](std::size_t job, int) { right += job % 2 == 0 ? read("first") == first : read("last") == "text"; });
  EXPECT_EQ(right, 8);
}

TEST_F(Archives, ReadsAQuakePak) {
  std::string pak = makePak({{"maps/e1m1.bsp", "level"}, {std::string(56, 'n'), "full"}});
  mount(pak);
  EXPECT_EQ(read("maps/e1m1.bsp") + read(std::string(56, 'n')), "levelfull");
  pak[pak.size() - 1] = '\xff';
  EXPECT_TRUE(mountFails(pak, "runs past its end"));
  EXPECT_TRUE(mountFails("PACK" + littleEndian(12, 4) + littleEndian(64'000'064, 4), "limit of 1000000"));
}

TEST_F(Archives, EntriesThatShareTheirBytesCountEachTime) {
  std::string table;
  for (int i = 0; i < 400; ++i) table += fmt::format("{:056}{}{}", i, littleEndian(0, 4), littleEndian(400 * 64, 4));
  const std::string pak = "PACK" + littleEndian(12, 4) + littleEndian(table.size(), 4) + table;
  EXPECT_TRUE(mountFails(pak, "the limit for one of its size", {.baseUnpackedLimit = 1 << 20}));
}

TEST_F(Archives, AreToldByTheirContents) {
  const std::string zip = makeZip({{"inner", "text"}});
  for (const std::string& archive : {makeZip({{"a", zip, 0}}), makeTar({{"a", zip}}), makePak({{"a", zip}}),
                                     makeGzip(makeTar({{"a", zip}})), makeTar({{"PACKAGE"}, {"a", zip}})}) {
    EXPECT_TRUE(isArchive(toBytes(archive)));
    mount(archive, {}, "model.obj");
    EXPECT_EQ(read("a"), zip);
    EXPECT_TRUE(files.unmount("archives/model.obj"));
  }
  for (const std::string& other : {std::string(), std::string("PACKAGES of text"), std::string(2000, '\0')}) {
    EXPECT_FALSE(isArchive(toBytes(other)));
    EXPECT_TRUE(mountFails(other, "nor a zip, tar, gzip or pak"));
  }
  EXPECT_TRUE(mountFails("7z\xbc\xaf\x27\x1c", "7z archives are not read"));
  EXPECT_TRUE(mountFails(std::string("\xfd") + "7zXZ", "xz archives are not read"));
}

TEST_F(Archives, AreRefusedWhereverTheyAreCut) {
  const std::string inner = makeZip({{"inner", "text"}});
  const std::string tar = makeTar({{"a", makeText(600)}, {"b", "text"}});
  // One of the two blocks that end a tar is enough.
  for (const std::string& archive : {makeZip({{"a", inner, 0}, {"b", "text"}}), makeZip({{"a"}}, {.isZip64 = true}),
                                     tar.substr(0, tar.size() - 512), makeGzip(tar), makePak({{"a", "text"}})}) {
    const bool isLong = archive.size() > 1000 || archive.starts_with('\x1f');
    for (std::size_t size = 0; size < archive.size(); size += isLong ? 16 : 1) {
      ASSERT_TRUE(mountFails(archive.substr(0, size), "")) << size;
    }
  }
  EXPECT_EQ(files.getMountNames(), Names());
}

TEST_F(Archives, EntriesStayInsideTheirMount) {
  mount(makeZip({{"../up", "1"},
                 {"a/../../up", "2"},
                 {"..\\up", "3"},
                 {"/etc/absolute", "4"},
                 {"C:\\drive", "5"},
                 {"./C:/hidden", "6"},
                 {std::string("zero\0byte", 9), "7"},
                 {.name = "out", .text = "../archives/pack", .attributes = kLinkAttributes},
                 {.name = "link", .text = "etc/absolute", .attributes = kLinkAttributes}}),
        {.mountPoint = "in"});
  EXPECT_EQ(list(""), Names({"in/"}));
  EXPECT_EQ(list("in"), Names({"etc/", "drive", "link"}));
  EXPECT_EQ(read("in/etc/absolute") + read("in/drive") + read("in/link"), "454");
  EXPECT_FALSE(files.exists("/etc/absolute"));
}

TEST_F(Archives, LieInOneAnotherToADepthOfEight) {
  std::string archive = makePak({{"core", "text"}});
  for (int depth = 9; depth > 1; --depth) {
    const std::string name = std::to_string(depth);
    archive = depth % 3 == 0 ? makeGzip(makeTar({{name, archive}})) : makeZip({{name, archive, depth % 2 * 8}});
  }
  folder.write("1", archive);
  files.mountFolder(folder / ".");
  for (int depth = 1; depth <= 8; ++depth) files.mount(std::to_string(depth));
  EXPECT_TRUE(failsWith([&] { files.mount("9"); }, {"9: cannot mount it", "limit of 8"}));
  for (int depth = 1; depth < 8; ++depth) EXPECT_TRUE(files.unmount(std::to_string(depth)));
  EXPECT_EQ(read("9"), makePak({{"core", "text"}}));
}

TEST_F(Archives, AnInnerOneHasTheLimitOfTheOutermost) {
  const std::string gzip = makeGzip(std::string(4 << 20, '\0')) + std::string(100'000, '\0');
  const MountOptions small{.baseUnpackedLimit = 1 << 20};
  mount(gzip, small);
  mount(makeZip({{"inner.gz", gzip}}), small);
  EXPECT_TRUE(failsWith([&] { files.mount("inner.gz", small); }, {"inner.gz", "the limit for one of its size"}));
}

TEST_F(Archives, ThreadsReadOneFileOnTheDiskAtOnce) {
  std::vector<ZipEntry> entries;
  entries.reserve(16);
  for (int i = 0; i < 16; ++i) entries.push_back({"File" + std::to_string(i), makeText(20'000, i), i % 2 * 8});
  folder.write("pack.zip", makeZip(entries));
  files.mount(folder / "pack.zip");
  std::atomic<int> right = 0;
  JobPool(4).forEach(200, [&](std::size_t job, int) {
    if (job % 20 == 0) files.mount(folder / "pack.zip");
    if (read("file" + std::to_string(job % 16)) == entries[job % 16].text) ++right;
    if (job % 20 == 0) files.unmount(folder / "pack.zip");
  });
  EXPECT_EQ(right, 200);
}

}  // namespace
}  // namespace marsh::test
