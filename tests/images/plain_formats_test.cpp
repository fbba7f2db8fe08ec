#include "images/image_files.h"

namespace marsh::test {
namespace {

struct Bmp {
  int headerSize = 40;
  Size size{2, 1};
  int bits = 24;
  int compression = 0;
  /// They follow the first 40 bytes of any header.
  FileBytes masks{};
  FileBytes palette{};
};

FileBytes makeFile(const Bmp& bmp, const FileBytes& pixels) {
  FileBytes info = bmp.headerSize == 12
                       ? join({numbers(4, {12}), numbers(2, {bmp.size.width, bmp.size.height, 1, bmp.bits})})
                       : join({numbers(4, {bmp.headerSize, bmp.size.width, bmp.size.height}), numbers(2, {1, bmp.bits}),
                               numbers(4, {bmp.compression, 0, 0, 0, 0, 0}), bmp.masks});
  if (bmp.masks.empty() || bmp.headerSize > 40) info.resize(bmp.headerSize);
  const auto start = static_cast<int>(14 + info.size() + bmp.palette.size());
  return join({letters("BM"), numbers(4, {0, 0, start}), info, bmp.palette, pixels});
}

FileBytes makeBmpPalette(int entrySize) {
  return numbers(entrySize, {0xff0000, 0x00ff00, 0x0000ff, 0xffffff});
}

TEST(Bmp, ReadsEveryHeaderWithPaddedRowsFromEitherEnd) {
  const FileBytes rows = {0, 0, 255, 0, 255, 0, 9, 9, 255, 0, 0, 3, 2, 1, 9, 9};
  for (const int headerSize : {12, 16, 40, 52, 56, 64, 108, 124}) {
    EXPECT_TRUE(shows(makeFile(Bmp{headerSize, {2, 2}}, rows), 2, {kBlue, {1, 2, 3}, kRed, kGreen}, 2)) << headerSize;
  }
  const FileBytes topDown = makeFile(Bmp{.size = {2, -2}}, rows);
  EXPECT_TRUE(shows(topDown, 2, {kRed, kGreen, kBlue, {1, 2, 3}}, 2));
  EXPECT_EQ(decodeImage(withByte(topDown, 10, 0), "no offset"), decodeImage(topDown, "a"));
}

TEST(Bmp, ReadsPalettes) {
  for (const int headerSize : {12, 40, 124}) {
    const auto file = [&](int bits, const FileBytes& row) {
      return makeFile(Bmp{headerSize, {3, 1}, bits, 0, {}, makeBmpPalette(headerSize == 12 ? 3 : 4)}, row);
    };
    EXPECT_TRUE(shows(file(1, {0b1010'0000}), 3, {kGreen, kRed, kGreen}));
    EXPECT_TRUE(shows(file(2, {0b1110'0100}), 3, {kWhite, kBlue, kGreen}));
    EXPECT_TRUE(shows(file(4, {0x30, 0x20}), 3, {kWhite, kRed, kBlue}));
    EXPECT_TRUE(shows(file(8, {2, 1, 200}), 3, {kBlue, kGreen, kBlack}));
  }
}

TEST(Bmp, ReadsRuns) {
  const auto file = [](int bits, const FileBytes& runs) {
    return makeFile(Bmp{40, {4, 3}, bits, bits == 8 ? 1 : 2, {}, makeBmpPalette(4)}, runs);
  };
  // Three pixels as they are and a run past the row's end; then a skip of two across and one up, and a run.
  EXPECT_TRUE(shows(file(8, {0, 3, 1, 2, 3, 0, 5, 2, 0, 0, 0, 2, 2, 1, 1, 3, 0, 1}), 4,
                    {kRed, kRed, kWhite, kRed, kRed, kRed, kRed, kRed, kGreen, kBlue, kWhite, kBlue}));
  EXPECT_TRUE(shows(file(4, {4, 0x12, 0, 0, 0, 3, 0x32, 0x10, 0, 0, 4, 0x33}), 4,
                    {kWhite, kWhite, kWhite, kWhite, kWhite, kBlue, kGreen, kRed, kGreen, kBlue, kGreen, kBlue}));
}

TEST(Bmp, ReadsBitFields) {
  EXPECT_TRUE(shows(makeFile(Bmp{.bits = 16}, numbers(2, {0x7c00, 0x8210})), 2, {kRed, {0, 132, 132}}));
  const FileBytes masks565 = numbers(4, {0xf800, 0x7e0, 0x1f});
  EXPECT_TRUE(shows(makeFile(Bmp{40, {2, 1}, 16, 3, masks565}, numbers(2, {0x400, 0x1f})), 2, {{0, 130, 0}, kBlue}));
  const FileBytes masks = numbers(4, {0xffc00000, 0x3ff000, 0xffc, 3});
  const FileBytes pixels = numbers(4, {0xffc00001, 0x200003});
  EXPECT_TRUE(shows(makeFile(Bmp{108, {2, 1}, 32, 3, masks}, pixels), 2, {{255, 0, 0, 85}, {0, 128, 0}}));
  EXPECT_TRUE(shows(makeFile(Bmp{40, {2, 1}, 32, 6, masks}, pixels), 2, {{255, 0, 0, 85}, {0, 128, 0}}));
}

TEST(Bmp, IsOpaqueIfItsAlphaIsAllZero) {
  EXPECT_TRUE(shows(makeFile(Bmp{.bits = 32}, numbers(4, {0xff0000, 0xff})), 2, {kRed, kBlue}));
  EXPECT_TRUE(
      shows(makeFile(Bmp{.bits = 32}, numbers(4, {0xff0000, 0x80000000})), 2, {{255, 0, 0, 0}, {0, 0, 0, 128}}));
}

TEST(Bmp, NamesWhatItRefuses) {
  const FileBytes pixels(16);
  EXPECT_TRUE(isRefusedFor(makeFile(Bmp{.bits = 0, .compression = 4}, pixels), "holds a JPEG"));
  EXPECT_TRUE(isRefusedFor(makeFile(Bmp{.headerSize = 64, .compression = 4}, pixels), "RLE24"));
  EXPECT_TRUE(isRefusedFor(makeFile(Bmp{.bits = 0}, pixels), "0 bits"));
  EXPECT_TRUE(isRefusedFor(makeFile(Bmp{.compression = 1}, pixels), "compression 1 with 24 bits"));
  EXPECT_TRUE(isRefusedFor(makeFile(Bmp{.bits = 8}, pixels), "no palette"));
  EXPECT_TRUE(isRefusedFor(makeFile(Bmp{40, {2, 1}, 16, 3, numbers(4, {5, 2, 8})}, pixels), "0x5 has a gap"));
  EXPECT_TRUE(hasRefusedSize(makeFile(Bmp{.size = {-2, 1}}, pixels), "its size is -2x1"));
  EXPECT_TRUE(hasRefusedSize(makeFile(Bmp{.size = {1, INT32_MIN}}, pixels), "1x2147483648 is above the limit"));
  EXPECT_TRUE(hasRefusedSize(makeFile(Bmp{.size = {16384, 16384}}, pixels), "cannot hold"));
  EXPECT_TRUE(hasRefusedSize(makeFile(Bmp{40, {16384, 16384}, 8, 1, {}, makeBmpPalette(4)}, {0, 1}), "cannot hold"));
}

struct Tga {
  int type = 2;
  int bits = 24;
  int descriptor = 0;
  Size size{2, 1};
  int paletteBits = 0;
  /// Its first entry has the number 5.
  FileBytes palette{};
};

FileBytes makeFile(const Tga& tga, const FileBytes& pixels) {
  const int entries = tga.palette.empty() ? 0 : static_cast<int>(tga.palette.size()) / ((tga.paletteBits + 7) / 8);
  // An id of ten bytes makes it start as a PCX does.
  return join({numbers(1, {10, entries > 0 ? 1 : 0, tga.type}), numbers(2, {5, entries}), numbers(1, {tga.paletteBits}),
               numbers(2, {0, 0, tga.size.width, tga.size.height}), numbers(1, {tga.bits, tga.descriptor}),
               letters("ten letter"), tga.palette, pixels});
}

FileBytes withFooter(const FileBytes& file, std::uint8_t attributes) {
  return join({file, withByte(FileBytes(495), 494, attributes), numbers(4, {static_cast<int>(file.size()), 0}),
               letters("TRUEVISION-XFILE."), FileBytes(1)});
}

TEST(Tga, ReadsFromEveryCorner) {
  const auto file = [](int descriptor) {
    return makeFile(Tga{.descriptor = descriptor, .size = {2, 2}}, numbers(3, {0xff0000, 0xff00, 0xff, 0xffffff}));
  };
  EXPECT_TRUE(shows(file(0x00), 2, {kBlue, kWhite, kRed, kGreen}));
  EXPECT_TRUE(shows(file(0x10), 2, {kWhite, kBlue, kGreen, kRed}));
  EXPECT_TRUE(shows(file(0x20), 2, {kRed, kGreen, kBlue, kWhite}));
  EXPECT_TRUE(shows(file(0x30), 2, {kGreen, kRed, kWhite, kBlue}));
}

TEST(Tga, ReadsEveryKindOfPixel) {
  EXPECT_TRUE(shows(makeFile(Tga{2, 15}, numbers(2, {0xfc00, 0x210})), 2, {kRed, {0, 132, 132}}));
  EXPECT_TRUE(shows(makeFile(Tga{3, 8}, {7, 255}), 2, {{7, 7, 7}, kWhite}));
  EXPECT_TRUE(shows(makeFile(Tga{3, 16, 8}, {7, 9, 255, 255}), 2, {{7, 7, 7, 9}, kWhite}));
  EXPECT_TRUE(shows(makeFile(Tga{1, 8, 0, {2, 1}, 24, numbers(3, {0xff, 0xff00})}, {6, 5}), 2, {kGreen, kBlue}));
  EXPECT_TRUE(shows(makeFile(Tga{1, 8, 0, {2, 1}, 15, numbers(2, {0x1f, 0x3e0})}, {6, 5}), 2, {kGreen, kBlue}));
  EXPECT_TRUE(shows(makeFile(Tga{9, 16, 0, {1, 1}, 32, {3, 2, 1, 4}}, {0x80, 5, 0}), 1, {{1, 2, 3, 4}}));
  // A palette that is not used.
  EXPECT_TRUE(shows(makeFile(Tga{2, 24, 0, {1, 1}, 24, {1, 2, 3}}, {255, 0, 0}), 1, {kBlue}));
}

TEST(Tga, ReadsPacketsThatCrossRows) {
  const FileBytes packets = {0x82, 0, 0, 255, 0x01, 0, 255, 0, 255, 0, 0, 0xff, 255, 255, 255};
  EXPECT_TRUE(shows(makeFile(Tga{10, 24, 0x20, {2, 3}}, packets), 2, {kRed, kRed, kRed, kGreen, kBlue, kWhite}));
}

TEST(Tga, TellsAlphaFromSpareBits) {
  using Alphas = std::pair<int, int>;
  const auto alphasOf = [](const FileBytes& file) {
    const Image image = decodeImage(file, "a");
    return Alphas(image.getPixel(0, 0).a, image.getPixel(1, 0).a);
  };
  const FileBytes used = numbers(4, {0x80402000, 0xff});
  const FileBytes zero = numbers(4, {0x402000, 0xff});
  EXPECT_EQ(alphasOf(makeFile(Tga{2, 32, 8}, used)), Alphas(128, 0));
  EXPECT_EQ(alphasOf(makeFile(Tga{2, 32, 0}, used)), Alphas(128, 0));
  EXPECT_EQ(alphasOf(makeFile(Tga{2, 32, 0}, zero)), Alphas(255, 255));
  // Quake 3's invisible textures are so.
  EXPECT_EQ(alphasOf(makeFile(Tga{2, 32, 8}, zero)), Alphas(0, 0));
  EXPECT_EQ(alphasOf(makeFile(Tga{2, 16, 1}, numbers(2, {0x8000, 1}))), Alphas(255, 0));
  EXPECT_EQ(alphasOf(makeFile(Tga{2, 16, 0}, numbers(2, {0x8000, 1}))), Alphas(255, 255));
  EXPECT_EQ(alphasOf(makeFile(Tga{2, 16, 1}, numbers(2, {2, 1}))), Alphas(255, 255));
  EXPECT_EQ(alphasOf(withFooter(makeFile(Tga{2, 32, 8}, used), 0)), Alphas(128, 0));
  EXPECT_EQ(alphasOf(withFooter(makeFile(Tga{2, 32, 8}, used), 2)), Alphas(255, 255));
  EXPECT_EQ(alphasOf(withFooter(makeFile(Tga{2, 32, 0}, zero), 3)), Alphas(0, 0));
  EXPECT_EQ(decodeImage(withFooter(makeFile(Tga{2, 32, 8}, used), 4), "a").getPixel(0, 0), (Color{128, 64, 0, 128}));
}

TEST(Tga, NamesWhatItRefuses) {
  const FileBytes pixels(8);
  EXPECT_TRUE(isRefusedFor(makeFile(Tga{1, 8, 0, {2, 1}, 24, {1, 2, 3}}, {5, 4}), "colour 4 is not in its palette"));
  EXPECT_TRUE(isRefusedFor(makeFile(Tga{.descriptor = 0x40}, pixels), "interleaved"));
  EXPECT_TRUE(isRefusedFor(withFooter(makeFile(Tga{.bits = 7}, pixels), 0), "damaged TGA: image type 2 with 7 bits"));
  EXPECT_TRUE(isRefusedFor(withFooter(makeFile(Tga{.type = 32}, pixels), 0), "damaged TGA: image type 32"));
  EXPECT_TRUE(hasRefusedSize(makeFile(Tga{.size = {0, 1}}, pixels), "its size is 0x1"));
  EXPECT_TRUE(hasRefusedSize(makeFile(Tga{.size = {16385, 1}}, pixels), "above the limit"));
  EXPECT_TRUE(hasRefusedSize(makeFile(Tga{.type = 10, .size = {16384, 16384}}, pixels), "cannot hold"));
}

TEST(Tga, IsNotSeenInOtherFiles) {
  const FileBytes icon = numbers(2, {0, 1, 1, 0x2020, 0, 1, 32, 0x10a8, 0, 22, 0});
  for (const FileBytes& file : {icon, withByte(icon, 2, 2), FileBytes(100), FileBytes(), FileBytes(1),
                                letters("\n\n\n# a text file of some length"), letters("<html><body></body></html>")}) {
    EXPECT_FALSE(isImage(file)) << testing::PrintToString(file);
  }
}

struct Pcx {
  int bits = 8;
  int planes = 1;
  int pitch = 2;
  Size size{2, 1};
  FileBytes colors{};
};

FileBytes makeFile(Pcx pcx, const FileBytes& rest) {
  pcx.colors.resize(49);
  return join({numbers(1, {10, 5, 1, pcx.bits}), numbers(2, {3, 4, pcx.size.width + 2, pcx.size.height + 3, 72, 72}),
               pcx.colors, numbers(1, {pcx.planes}), numbers(2, {pcx.pitch, 1}), FileBytes(58), rest});
}

TEST(Pcx, ReadsUpToSixteenColours) {
  const FileBytes colors = {255, 0, 0, 0, 255, 0, 0, 0, 255, 255, 255, 255};
  EXPECT_TRUE(shows(makeFile(Pcx{1}, {0x80, 0}), 2, {kWhite, kBlack}));
  EXPECT_TRUE(shows(makeFile(Pcx{1, 1, 2, {2, 1}, colors}, {0x80, 0}), 2, {kGreen, kRed}));
  EXPECT_TRUE(shows(makeFile(Pcx{4, 1, 2, {3, 1}, colors}, {0x32, 0x10}), 3, {kWhite, kBlue, kGreen}));
  const FileBytes planes = makeFile(Pcx{1, 4, 1, {3, 1}, colors}, {0xa0, 0x60, 0, 0});
  EXPECT_TRUE(shows(planes, 3, {kGreen, kBlue, kWhite}));
  // Version 3 has the palette of EGA.
  EXPECT_TRUE(shows(withByte(planes, 1, 3), 3, {{0, 0, 170}, {0, 170, 0}, {0, 170, 170}}));
}

TEST(Pcx, ReadsThePaletteAfterItsPixels) {
  FileBytes palette = {12, 255, 0, 0, 0, 255, 0};
  palette.resize(769, 255);
  // The first run goes on through the padding into the second row.
  const FileBytes pixels = makeFile(Pcx{8, 1, 4, {3, 2}}, {0, 0xc4, 1, 0xc1, 0xc8, 0, 0});
  const std::vector expected = {kRed, kGreen, kGreen, kGreen, kWhite, kRed};
  EXPECT_TRUE(shows(join({pixels, palette}), 3, expected));
  EXPECT_TRUE(shows(join({pixels, FileBytes(3), palette}), 3, expected));
  EXPECT_TRUE(shows(join({pixels, palette, FileBytes(3)}), 3, expected, 3));
  EXPECT_TRUE(shows(withByte(makeFile(Pcx{}, {7, 0}), 68, 2), 2, {{7, 7, 7}, kBlack}));
}

TEST(Pcx, ReadsTrueColour) {
  EXPECT_TRUE(shows(makeFile(Pcx{8, 3}, {1, 0xc2, 2, 3, 4, 5}), 2, {{1, 2, 4}, {2, 3, 5}}));
  EXPECT_TRUE(shows(makeFile(Pcx{8, 4}, {0xc6, 1, 0, 9}), 2, {{1, 1, 1, 0}, {1, 1, 1, 9}}));
  EXPECT_TRUE(shows(withByte(makeFile(Pcx{8, 3}, {255, 0, 0, 255, 0, 0}), 2, 0), 2, {kRed, kGreen}));
}

TEST(Pcx, NamesWhatItRefuses) {
  EXPECT_TRUE(isRefusedFor(makeFile(Pcx{8, 2}, {}), "2 planes of 8 bits"));
  EXPECT_TRUE(isRefusedFor(makeFile(Pcx{8, 1, 1}, {}), "rows of 1 bytes cannot hold 2 pixels"));
  EXPECT_TRUE(hasRefusedSize(makeFile(Pcx{.size = {2, -1}}, {}), "its size is 2x-1"));
  EXPECT_TRUE(hasRefusedSize(makeFile(Pcx{.size = {2, 16385}}, {}), "above the limit"));
  EXPECT_TRUE(hasRefusedSize(makeFile(Pcx{1, 1, 2048, {16384, 16384}}, {}), "cannot hold"));
}

TEST(RadianceImage, IsClippedToSrgbUnlessFloatsAreAskedFor) {
  const FileBytes file = join({letters("#?RADIANCE\n\n+Y 2 +X 1\n"), {128, 64, 0, 128, 200, 0, 128, 131}});
  // Light of 0.5 and 0.25 is 188 and 137 in sRGB.
  EXPECT_TRUE(shows(file, 1, {{255, 0, 255}, {188, 137, 0}}));
  EXPECT_EQ(decodeFloatImage(file, "a").pixels.at(0), glm::vec3(6.25f, 0.0f, 4.0f));
  EXPECT_TRUE(hasRefusedSize(letters("#?RADIANCE\n\n-Y 8192 +X 16384\n"), "cannot hold"));
  EXPECT_EQ(decodeFloatImage(makeFile(Tga{3, 8}, {255, 0}), "a").pixels.at(0), glm::vec3(1.0f));
}

}  // namespace
}  // namespace marsh::test
