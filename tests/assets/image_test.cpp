#include <marshlight/assets/image_io.h>
#include <zlib.h>

#include <algorithm>
#include <cstdio>
#include <fstream>

// It needs <cstdio> first.
#include <jpeglib.h>

#include "support/expect_error.h"
#include "support/images.h"
#include "support/scratch_folder.h"

namespace marsh::test {
namespace {

using Bytes = std::vector<std::uint8_t>;

/// Smooth, so that JPEG keeps it well.
Image makeGradient() {
  Image image({37, 21});
  for (int y = 0; y < 21; ++y) {
    for (int x = 0; x < 37; ++x)
      image.setPixel(x, y, {static_cast<std::uint8_t>(6 * x), static_cast<std::uint8_t>(9 * y), 200});
  }
  return image;
}

Bytes makeJpeg(Image image, J_COLOR_SPACE stored, bool isProgressive) {
  jpeg_compress_struct state{};
  jpeg_error_mgr errors{};
  state.err = jpeg_std_error(&errors);
  jpeg_create_compress(&state);
  Bytes bytes(100000);
  unsigned char* data = bytes.data();
  unsigned long size = bytes.size();
  jpeg_mem_dest(&state, &data, &size);
  state.image_width = static_cast<JDIMENSION>(image.getSize().width);
  state.image_height = static_cast<JDIMENSION>(image.getSize().height);
  state.input_components = 4;
  state.in_color_space = stored == JCS_YCCK ? JCS_CMYK : JCS_EXT_RGBA;
  jpeg_set_defaults(&state);
  jpeg_set_colorspace(&state, stored);
  jpeg_set_quality(&state, 100, TRUE);
  if (isProgressive) jpeg_simple_progression(&state);
  jpeg_start_compress(&state, TRUE);
  while (state.next_scanline < state.image_height) {
    auto* row = reinterpret_cast<JSAMPROW>(&image.getPixels()[state.next_scanline * state.image_width]);
    jpeg_write_scanlines(&state, &row, 1);
  }
  jpeg_finish_compress(&state);
  jpeg_destroy_compress(&state);
  bytes.resize(size);
  return bytes;
}

int largestDifference(const Image& a, const Image& b) {
  if (a.getSize() != b.getSize()) return 256;
  int largest = 0;
  for (std::size_t i = 0; i < a.getPixels().size(); ++i) {
    largest = std::max(largest, distance(a.getPixels()[i], b.getPixels()[i]));
  }
  return largest;
}

testing::AssertionResult isRefused(std::span<const std::uint8_t> bytes, std::string_view cause) {
  return failsWith([&] { decodeImage(bytes, "picture"); }, {"picture: ", cause});
}

TEST(Image, ChecksItsSizeAndCoordinates) {
  Image image({2, 3}, {1, 2, 3});
  image.setPixel(1, 2, {9, 9, 9});
  EXPECT_EQ(image.getPixels().back(), (Color{9, 9, 9}));
  EXPECT_EQ(image.getPixel(0, 2), (Color{1, 2, 3}));
  EXPECT_TRUE(failsWith([&] { return image.getPixel(2, 0); }, {"(2, 0)", "2x3"}));
  EXPECT_TRUE(failsWith([&] { image.setPixel(0, -1, {}); }, {"(0, -1)"}));
  EXPECT_TRUE(failsWith([] { return Image({-1, 1}); }, {"-1x1"}));
  EXPECT_TRUE(failsWith([] { return Image({1, kMaxImageSide + 1}); }, {"16384"}));
}

TEST(Png, DecodesAllOfPngSuite) {
  const std::filesystem::path suite = MARSHLIGHT_SAMPLES "/pngsuite";
  if (!std::filesystem::exists(suite)) GTEST_SKIP() << "needs " << suite;
  int count = 0;
  for (std::filesystem::path path : std::filesystem::directory_iterator(suite)) {
    if (path.extension() != ".png") continue;
    const Image image = loadImage(FileSystem(), toUtf8(path));
    const int shift = toUtf8(path.stem()).ends_with("16") ? 8 : 0;
    std::ifstream json(path.replace_extension(".json"));
    Bytes expected;
    char separator = 0;
    for (int value = 0; json >> separator >> value;) expected.push_back(static_cast<std::uint8_t>(value >> shift));
    const auto* pixels = reinterpret_cast<const std::uint8_t*>(image.getPixels().data());
    EXPECT_TRUE(Bytes(pixels, pixels + image.getPixels().size_bytes()) == expected) << path;
    ++count;
  }
  EXPECT_GT(count, 150);
}

TEST(Png, RoundTripsAndStoresAlphaOnlyWhereItIsUsed) {
  constexpr std::size_t kColorType = 25;
  const ScratchFolder folder;
  Image image = makeGradient();
  for (const int colorType : {2, 6}) {
    savePng(image, folder / "a.png");
    const Bytes bytes = FileSystem().readFile(folder / "a.png");
    EXPECT_EQ(bytes.at(kColorType), colorType);
    EXPECT_LT(bytes.size(), image.getPixels().size());
    EXPECT_EQ(decodeImage(bytes, "a"), image);
    image.setPixel(36, 20, {1, 2, 3, 0});
  }
  EXPECT_TRUE(failsWith([] { encodePng({}); }, {"empty"}));
}

TEST(Png, RefusesAStatedSizeBeforeTakingMemory) {
  const auto withSides = [](std::uint8_t highByte) {
    Bytes png = encodePng(Image({1, 1}));
    png[18] = png[22] = highByte;
    const std::uint32_t checksum = crc32(0, &png[12], 17);
    for (std::size_t i = 0; i < 4; ++i) png[29 + i] = static_cast<std::uint8_t>(checksum >> (24 - 8 * i));
    return png;
  };
  EXPECT_TRUE(isRefused(withSides(0x40), "16385x16385 is above the limit"));
  EXPECT_TRUE(isRefused(withSides(0x3f), "cannot hold 16129x16129 pixels"));
}

TEST(Jpeg, DecodesBaselineProgressiveGreyAndCmyk) {
  const Image color = makeGradient();
  Image grey = color;
  for (Color& pixel : grey.getPixels()) pixel.g = pixel.b = pixel.r;
  for (const bool isProgressive : {false, true}) {
    EXPECT_LE(largestDifference(decodeImage(makeJpeg(color, JCS_YCbCr, isProgressive), "a"), color), 8);
    EXPECT_LE(largestDifference(decodeImage(makeJpeg(grey, JCS_GRAYSCALE, isProgressive), "a"), grey), 1);
  }
  const Bytes halfBlack = makeJpeg(Image({8, 8}, {200, 100, 0, 128}), JCS_YCCK, false);
  EXPECT_LE(largestDifference(decodeImage(halfBlack, "a"), Image({8, 8}, {100, 50, 0})), 1);
}

TEST(Jpeg, RefusesTooManyScansAndTooLargeASize) {
  const Bytes jpeg = makeJpeg(Image({8, 8}), JCS_GRAYSCALE, true);
  const auto findMarker = [&](std::uint8_t code) { return std::ranges::search(jpeg, Bytes{0xff, code}).begin(); };
  // A first scan at full precision may be repeated without any other complaint.
  const Bytes scan = {0xff, 0xda, 0, 8, 1, 1, 0, 0, 0, 0, 0, 0, 0, 0};
  Bytes endless(jpeg.begin(), findMarker(0xda));
  for (int i = 0; i < 200; ++i) endless.insert(endless.end(), scan.begin(), scan.end());
  EXPECT_TRUE(isRefused(endless, "100 scans"));

  Bytes tall = jpeg;
  tall[static_cast<std::size_t>(findMarker(0xc2) - jpeg.begin()) + 5] = 0x40;
  EXPECT_TRUE(isRefused(tall, "8x16392 is above the limit"));
}

TEST(Jpeg, IsWrittenAtTheQualityAskedFor) {
  const Image image = makeGradient();
  const Bytes best = encodeJpeg(image, {.quality = 100});
  const Bytes poor = encodeJpeg(image, {.quality = 10});
  EXPECT_TRUE(isNear(decodeImage(best, "a"), image, 3));
  EXPECT_TRUE(isNear(decodeImage(encodeJpeg(image), "a"), image, 6));
  EXPECT_LT(poor.size(), best.size());
  EXPECT_LT(psnr(decodeImage(poor, "a"), image), 35.0);
  EXPECT_TRUE(failsWith([&] { encodeJpeg(image, {.quality = 0}); }, {"from 1 to 100, not 0"}));
  EXPECT_TRUE(failsWith([&] { encodeJpeg(image, {.quality = 101}); }, {"not 101"}));
  EXPECT_TRUE(failsWith([] { encodeJpeg({}); }, {"empty"}));

  // These stripes would blur if colour had half the resolution, and they outgrow libjpeg's first buffer.
  const Image stripes =
      makeImage({256, 256}, [](int x, int) { return Color::fromRgb(x % 2 == 0 ? 0xc02020 : 0x2020c0); });
  EXPECT_TRUE(isNear(decodeImage(encodeJpeg(stripes), "a"), stripes, 16));
}

TEST(Jpeg, LaysAlphaOverABackground) {
  const Image glass({8, 8}, {0, 100, 200, 51});
  EXPECT_TRUE(isNear(decodeImage(encodeJpeg(glass), "a"), Image({8, 8}, {204, 224, 244}), 2));
  EXPECT_TRUE(isNear(decodeImage(encodeJpeg(glass, {.background = {}}), "a"), Image({8, 8}, {0, 20, 40}), 2));
}

TEST(ImageFiles, AreSavedInTheFormatThatTheirNamesEndIn) {
  const ScratchFolder folder;
  const Image image = makeGradient();
  for (const std::string_view name : {"a.png", "b.jpg.PNG", "c.jpg", "d.JPEG"}) {
    saveImage(image, folder / name);
    EXPECT_EQ(FileSystem().readFile(folder / name), name[0] <= 'b' ? encodePng(image) : encodeJpeg(image)) << name;
  }
  EXPECT_TRUE(failsWith([&] { saveImage(image, folder / "e.gif"); }, {"e.gif: ", ".png, .jpg or .jpeg"}));
  EXPECT_FALSE(FileSystem().exists(folder / "e.gif"));
  EXPECT_TRUE(failsWith([&] { saveImage({}, folder / "c.jpg"); }, {"empty"}));
  EXPECT_EQ(FileSystem().readFile(folder / "c.jpg"), encodeJpeg(image));
}

TEST(ImageFiles, DamageIsAnErrorAndNeverACrash) {
  constexpr std::size_t kLongestTrailer = 20;
  EXPECT_TRUE(isRefused({}, "empty"));
  EXPECT_TRUE(isRefused(toBytes("GIF89a"), "GIF is not supported"));
  const Image image = makeGradient();
  std::mt19937 random(1);
  for (const Bytes& whole : {encodePng(image), makeJpeg(image, JCS_YCbCr, false), makeJpeg(image, JCS_YCbCr, true)}) {
    for (std::size_t size = 0; size < whole.size() - kLongestTrailer; ++size) {
      EXPECT_TRUE(isRefused(Bytes(whole.data(), whole.data() + size), "")) << size;
    }
    for (int round = 0; round < 500; ++round) {
      Bytes changed = whole;
      changed[random() % changed.size()] = static_cast<std::uint8_t>(random());
      try {
        // Only PNG has checksums.
        const Image decoded = decodeImage(changed, "picture");
        EXPECT_TRUE(whole[1] != 'P' || decoded == image);
      } catch (const Error& error) {
        EXPECT_TRUE(std::string_view(error.what()).starts_with("picture: "));
      }
    }
  }
}

}  // namespace
}  // namespace marsh::test
