#include "images/image_files.h"

namespace marsh::test {
namespace {

/// `format` runs from its flags to its masks.
FileBytes makeDds(Size size, FileBytes format, const FileBytes& rest) {
  format.resize(28);
  return join({letters("DDS "), numbers(4, {124, 0x1007, size.height, size.width}), FileBytes(56), numbers(4, {32}),
               format, numbers(4, {0x1000, 0, 0, 0, 0}), rest});
}

FileBytes makeCoded(std::string_view code, Size size, const FileBytes& rest) {
  return makeDds(size, join({numbers(4, {4}), letters(code)}), rest);
}

FileBytes makeDx10(int format, Size size, const FileBytes& pixels, int alphaMode = 0) {
  return makeCoded("DX10", size, join({numbers(4, {format, 3, 0, 1, alphaMode}), pixels}));
}

/// A block from its fields, each a width and a value, lowest first.
FileBytes packBits(std::initializer_list<std::pair<int, int>> fields) {
  FileBytes block(16);
  int at = 0;
  for (const auto& [width, value] : fields) {
    for (int bit = 0; bit < width; ++bit, ++at) {
      if ((std::int64_t{value} >> bit & 1) != 0) block.at(at / 8) |= 1 << (at % 8);
    }
  }
  return block;
}

/// The first row has the indices 0 to 3.
FileBytes makeColorBlock(int first, int second) {
  return numbers(2, {first, second, 0b11'10'01'00, 0});
}

/// The first two rows have the indices 0 to 7.
FileBytes makeChannelBlock(int first, int second) {
  return join({numbers(1, {first, second}), numbers(6, {076543210})});
}

std::vector<Color> toGreys(std::initializer_list<std::uint8_t> values) {
  std::vector<Color> greys;
  for (const std::uint8_t value : values) greys.push_back({value, value, value});
  return greys;
}

TEST(Dds, ReadsBc1WithAndWithoutCutOuts) {
  const FileBytes opaque = makeColorBlock(0xf800, 0x1f);
  EXPECT_TRUE(shows(makeCoded("DXT1", {4, 1}, opaque), 4, {kRed, kBlue, {170, 0, 85}, {85, 0, 170}}));
  EXPECT_TRUE(
      shows(makeDx10(72, {4, 1}, makeColorBlock(0, 0x8000)), 4, {kBlack, {132, 0, 0}, {66, 0, 0}, {0, 0, 0, 0}}));
}

TEST(Dds, PlacesBlocksAndLeavesSmallerLevelsOut) {
  const auto plain = [](int color) { return numbers(2, {color, 0, 0, 0}); };
  const FileBytes levels = join({plain(0xf800), plain(0x7e0), plain(0x1f), plain(0xffff), plain(0x1234)});
  const Image expected =
      makeImage({6, 5}, [](int x, int y) { return std::array{kRed, kGreen, kBlue, kWhite}[y / 4 * 2 + x / 4]; });
  EXPECT_TRUE(
      shows(makeCoded("DXT1", {6, 5}, levels), 6, {expected.getPixels().begin(), expected.getPixels().end()}, 8));
}

TEST(Dds, ReadsTheAlphaOfBc2AndBc3) {
  // The order of these two ends cuts out only in BC1.
  const FileBytes colors = makeColorBlock(0x1f, 0xf800);
  const FileBytes explicitAlpha = join({numbers(8, {0xf810}), colors});
  EXPECT_TRUE(shows(makeCoded("DXT3", {4, 1}, explicitAlpha), 4,
                    {{0, 0, 255, 0}, {255, 0, 0, 17}, {85, 0, 170, 136}, {170, 0, 85}}));
  EXPECT_EQ(decodeImage(makeCoded("DXT2", {4, 1}, explicitAlpha), "a").getPixel(2, 0), (Color{159, 0, 255, 136}));
  EXPECT_TRUE(shows(makeCoded("DXT5", {4, 1}, join({makeChannelBlock(70, 0), colors})), 4,
                    {{0, 0, 255, 70}, {255, 0, 0, 0}, {85, 0, 170, 60}, {170, 0, 85, 50}}));
}

TEST(Dds, ReadsBc4AsGreyAndBc5AsNormals) {
  EXPECT_TRUE(shows(makeCoded("ATI1", {4, 2}, makeChannelBlock(70, 0)), 4, toGreys({70, 0, 60, 50, 40, 30, 20, 10})));
  EXPECT_TRUE(shows(makeDx10(80, {4, 2}, makeChannelBlock(10, 60)), 4, toGreys({10, 60, 20, 30, 40, 50, 0, 255})));
  EXPECT_TRUE(
      shows(makeCoded("BC4S", {4, 2}, makeChannelBlock(-128, 127)), 4, toGreys({0, 255, 51, 102, 153, 204, 0, 255})));
  // 204 is 0.6, so Z is 0.8.
  const FileBytes normals = join({makeChannelBlock(204, 255), makeChannelBlock(128, 255)});
  EXPECT_TRUE(shows(makeCoded("ATI2", {2, 1}, normals), 2, {{204, 128, 229}, {255, 255, 128}}));
  EXPECT_TRUE(shows(makeDx10(84, {1, 1}, FileBytes(16)), 1, {{128, 128, 255}}));
}

TEST(Dds, ReadsBc7WithOneSubset) {
  // Mode 6: red rises and alpha falls, with the low bits 0 and 1. The indices 0, 15, 8 and 1 weigh 0, 64, 34 and 4.
  const FileBytes six =
      packBits({{7, 64}, {7, 0}, {7, 127}, {28, 0}, {7, 127}, {7, 0}, {2, 0b10}, {3, 0}, {4, 15}, {4, 8}, {4, 1}});
  EXPECT_TRUE(shows(makeDx10(98, {4, 1}, six), 4, {{0, 0, 0, 254}, {255, 1, 1, 1}, {135, 1, 1, 120}, {16, 0, 0, 238}}));
  // Mode 4, with green and alpha rotated and the indices swapped. Of pixel 1, red weighs 9 and alpha weighs 43.
  const FileBytes four = packBits({{5, 16},
                                   {2, 2},
                                   {1, 1},
                                   {5, 0},
                                   {5, 31},
                                   {10, 1023},
                                   {10, 0},
                                   {6, 0},
                                   {6, 63},
                                   {1, 0},
                                   {30, 2},
                                   {2, 0},
                                   {3, 1}});
  EXPECT_TRUE(shows(makeDx10(99, {2, 1}, four), 2, {kBlack, {36, 171, 0}}));
  EXPECT_TRUE(shows(makeDx10(98, {1, 1}, FileBytes(16)), 1, {{0, 0, 0, 0}}));
}

TEST(Dds, ReadsBc7WithPartitions) {
  // Mode 2, partition 8: two rows in the first subset, and one in each other. The first ends are red, green and blue,
  // and the second ones black. With every index bit set, only the anchors 0, 8 and 15 keep 43/64 of their colour.
  const FileBytes two = packBits({{3, 4}, {6, 8}, {30, 31}, {30, 31 << 10}, {30, 31 << 20}, {29, -1}});
  std::vector<Color> expected(16, kBlack);
  expected[0].r = expected[8].g = expected[15].b = 171;
  EXPECT_TRUE(shows(makeDx10(98, {4, 4}, two), 4, expected));
  // Mode 1, partition 0: two columns in each subset. Only the second has its shared low bit set.
  const FileBytes one = packBits({{2, 2}, {6, 0}, {24, 63}, {24, 63 << 12}, {24, 0}, {2, 0b10}});
  EXPECT_TRUE(shows(makeDx10(98, {4, 1}, one), 4, {{253, 0, 0}, {253, 0, 0}, {2, 255, 2}, {2, 255, 2}}));
}

TEST(Dds, ReadsPixelsByTheirMasks) {
  const auto file = [](std::initializer_list<std::int64_t> format, const FileBytes& pixels) {
    return makeDds({1, 2}, numbers(4, format), pixels);
  };
  const FileBytes bytes = {1, 2, 3, 4, 5, 6, 7, 8};
  EXPECT_TRUE(shows(file({0x41, 0, 32, 0xff0000, 0xff00, 0xff, 0xff000000}, bytes), 1, {{3, 2, 1, 4}, {7, 6, 5, 8}}));
  EXPECT_TRUE(shows(file({0x40, 0, 32, 0xff, 0xff00, 0xff0000, 0xff000000}, bytes), 1, {{1, 2, 3}, {5, 6, 7}}));
  EXPECT_TRUE(shows(file({0x40, 0, 24, 0xff0000, 0xff00, 0xff}, bytes), 1, {{3, 2, 1}, {6, 5, 4}}, 2));
  EXPECT_TRUE(
      shows(file({0x41, 0, 16, 0xf00, 0xf0, 0xf, 0xf000}, {0x21, 0x43, 0xff, 0xff}), 1, {{51, 34, 17, 68}, kWhite}));
  EXPECT_TRUE(shows(file({0x20001, 0, 16, 0xff, 0, 0, 0xff00}, bytes), 1, {{1, 1, 1, 2}, {3, 3, 3, 4}}, 4));
  EXPECT_TRUE(shows(file({2, 0, 8, 0, 0, 0, 0xff}, {1, 2}), 1, {{0, 0, 0, 1}, {0, 0, 0, 2}}));
  EXPECT_TRUE(shows(makeDx10(29, {1, 1}, {1, 2, 3, 4}), 1, {{1, 2, 3, 4}}));
  EXPECT_TRUE(shows(makeDx10(87, {1, 1}, {1, 2, 3, 51}, 2), 1, {{15, 10, 5, 51}}));
  EXPECT_TRUE(shows(makeDx10(87, {1, 1}, {1, 2, 3, 51}, 3), 1, {{3, 2, 1}}));
}

TEST(Dds, NamesWhatItRefuses) {
  const FileBytes block(16);
  const FileBytes plain = makeCoded("DXT1", {4, 4}, block);
  EXPECT_TRUE(isRefusedFor(makeDx10(95, {4, 4}, block), "BC6H is not supported"));
  EXPECT_TRUE(isRefusedFor(makeDx10(10, {1, 1}, block), "R16G16B16A16_FLOAT"));
  EXPECT_TRUE(isRefusedFor(makeDx10(103, {1, 1}, block), "DXGI format 103"));
  EXPECT_TRUE(isRefusedFor(makeCoded("RXGB", {4, 4}, block), "RXGB"));
  EXPECT_TRUE(isRefusedFor(makeDds({1, 1}, numbers(4, {4, 113}), block), "floating-point"));
  EXPECT_TRUE(isRefusedFor(makeDds({1, 1}, numbers(4, {0x20, 0, 8}), block), "palette"));
  EXPECT_TRUE(isRefusedFor(makeDds({1, 1}, numbers(4, {0x40, 0, 64}), block), "64 bits"));
  EXPECT_TRUE(isRefusedFor(withByte(plain, 113, 0xfe), "cube map"));
  EXPECT_TRUE(isRefusedFor(withByte(withByte(plain, 114, 0x20), 24, 2), "volume"));
  EXPECT_TRUE(isRefusedFor(withByte(makeDx10(98, {4, 4}, block), 140, 2), "array"));
  EXPECT_TRUE(hasRefusedSize(makeCoded("DXT1", {-1, 4}, block), "4294967295x4 is above the limit"));
  EXPECT_TRUE(hasRefusedSize(makeCoded("DXT1", {16384, 16384}, block), "cut short"));
}

}  // namespace
}  // namespace marsh::test
