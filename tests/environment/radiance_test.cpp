#include <gtest/gtest.h>
#include <marshlight/assets/image_io.h>

#include <random>

#include "support/expect_error.h"
#include "support/scratch_folder.h"

namespace marsh::test {
namespace {

const std::string kHeader = "#?RADIANCE\nFORMAT=32-bit_rle_rgbe\n\n";

FloatImage decode(const std::string& file) {
  return decodeFloatImage(toBytes(file), "sky.hdr");
}

std::string bytes(std::initializer_list<int> values) {
  std::string text;
  for (const int value : values) text.push_back(static_cast<char>(value));
  return text;
}

// One row of eight: (1, 0.5, 0) five times, black, and (2048, 160, 208) twice. The last holds the bytes of a line's
// end.
const std::string kOrange = bytes({128, 64, 0, 129});
const std::string kBright = bytes({128, 10, 13, 140});
const std::string kBlackPixel = bytes({9, 9, 9, 0});
const std::string kFlatRow = kOrange + kOrange + kOrange + kOrange + kOrange + kBlackPixel + kBright + kBright;
const std::string kOldRuns = kOrange + bytes({1, 1, 1, 4}) + kBlackPixel + kBright + bytes({1, 1, 1, 1});
const std::string kNewRuns = bytes({2, 2, 0, 8}) + bytes({133, 128, 3, 9, 128, 128}) + bytes({133, 64, 1, 9, 130, 10}) +
                             bytes({133, 0, 129, 9, 2, 13, 13}) + bytes({8, 129, 129, 129, 129, 129, 0, 140, 140});

std::vector<glm::vec3> getRows(int count) {
  std::vector<glm::vec3> pixels;
  for (int row = 0; row < count; ++row) {
    pixels.insert(pixels.end(), 5, {1.0f, 0.5f, 0.0f});
    pixels.emplace_back(0.0f);
    pixels.insert(pixels.end(), 2, {2048.0f, 160.0f, 208.0f});
  }
  return pixels;
}

TEST(Radiance, ReadsFlatScanlinesAndBothKindsOfRunsInOneFile) {
  const FloatImage image = decode(kHeader + "-Y 3 +X 8\n" + kNewRuns + kFlatRow + kOldRuns);
  EXPECT_EQ(image.size, (Size{8, 3}));
  EXPECT_EQ(image.pixels, getRows(3));
}

TEST(Radiance, JoinsOldRepeatsIntoOneCount) {
  const FloatImage image = decode(kHeader + "-Y 1 +X 516\n" + kOrange + bytes({1, 1, 1, 3, 1, 1, 1, 2}));
  EXPECT_EQ(image.pixels, std::vector<glm::vec3>(516, {1.0f, 0.5f, 0.0f}));
}

TEST(Radiance, TakesAPixelThatOnlyStartsLikeRunsForAPixel) {
  const FloatImage image = decode(kHeader + "-Y 1 +X 8\n" + bytes({2, 2, 200, 136}) + kFlatRow.substr(4));
  EXPECT_EQ(image.pixels[0], glm::vec3(2, 2, 200));
}

TEST(Radiance, ReadsHeadersAsToolsWriteThem) {
  for (const char* header : {
           "#?RGBE\n\n-Y 1 +X 8\n",
           "FORMAT=32-bit_rle_rgbe\n\n-Y 1 +X 8\n",
           "\xef\xbb\xbf#?RADIANCE\r\nFORMAT=32-bit_rle_rgbe\r\n\r\n-Y 1 +X 8\r\n",
           "#?RADIANCE\n# caf\xe9\nGAMMA=1\nPRIMARIES=0 0 0 0 0 0 0 0\nFORMAT= 32-bit_rle_rgbe \n-Y\t1   +X 8 \n",
           "#?RADIANCE\nEXPOSURE=          1.0000000000000\nEXPOSURE=0\n\n\n-Y 1 +X 8\n",
           "#?RADIANCE\nold.hdr:\n\tEXPOSURE=4\n\tFORMAT=32-bit_rle_xyze\npcomb old.hdr\n\n-Y 1 +X 8\n",
       }) {
    EXPECT_EQ(decode(header + kNewRuns).pixels, getRows(1)) << header;
  }
  EXPECT_EQ(decode(kHeader + "-Y 1 +X 8\n" + kFlatRow + "\n").pixels, getRows(1));
}

TEST(Radiance, ReadsAFileThatWasWrittenAsWindowsText) {
  std::string text;
  const std::string clean = kHeader + "-Y 2 +X 8\n" + kFlatRow + kNewRuns;
  for (const char byte : clean) text += byte == '\n' ? "\r\n" : std::string(1, byte);
  EXPECT_EQ(decode(text).pixels, getRows(2));
}

TEST(Radiance, DividesByEachExposureAndColourCorrection) {
  const std::string header = "#?RADIANCE\nEXPOSURE=8.0e+00\nEXPOSURE=0,5\nCOLORCORR=1 2 4\n\n-Y 1 +X 1\n";
  EXPECT_EQ(decode(header + kBright).pixels[0], glm::vec3(512, 20, 13));
}

TEST(Radiance, ConvertsXyzSoThatItsWhiteIsWhite) {
  const std::string header = "#?RADIANCE\nFORMAT=32-bit_rle_xyze\n\n-Y 1 +X 2\n";
  const FloatImage image = decode(header + bytes({179, 179, 179, 136}) + bytes({165, 85, 8, 136}));
  for (int channel = 0; channel < 3; ++channel) EXPECT_NEAR(image.pixels[0][channel], 1.0f, 1e-5f);
  // The second has the chromaticity of sRGB's red.
  EXPECT_GT(image.pixels[1].r, 1.5f);
  EXPECT_LT(image.pixels[1].g + image.pixels[1].b, 0.01f);
}

TEST(Radiance, TurnsEachOrientationUpright) {
  // The picture's rows are 123 and 456.
  const std::pair<const char*, const char*> cases[] = {
      {"-Y 2 +X 3", "123456"}, {"-Y 2 -X 3", "321654"}, {"+Y 2 +X 3", "456123"}, {"+Y 2 -X 3", "654321"},
      {"+X 3 -Y 2", "142536"}, {"+X 3 +Y 2", "415263"}, {"-X 3 -Y 2", "362514"}, {"-X 3 +Y 2", "635241"}};
  for (const auto& [resolution, order] : cases) {
    std::string file = kHeader + resolution + "\n";
    for (const char digit : std::string_view(order)) file += bytes({digit - '0', 200, 0, 136});
    const FloatImage image = decode(file);
    ASSERT_EQ(image.size, (Size{3, 2})) << resolution;
    for (int index = 0; index < 6; ++index) EXPECT_EQ(image.pixels[index].r, index + 1) << resolution;
  }
}

TEST(Radiance, NamesTheFileAndItsFault) {
  const std::string row = kHeader + "-Y 1 +X 8\n";
  const std::pair<std::string, const char*> cases[] = {
      {"", "empty"},
      {"<html>", "not a Radiance"},
      {"v/1\x01", "OpenEXR"},
      {kHeader, "no line gives the size"},
      {kHeader + "-Y 1 +Y 8\n", "-Y 1 +Y 8"},
      {kHeader + "-Y 0 +X 8\n", "-Y 0"},
      {kHeader + "-Y 99999999999 +X 8\n", "99999999999"},
      {kHeader + "-Y 1 +X 16385\n", "limit"},
      {kHeader + "-Y 16384 +X 16384\n", "limit"},
      {kHeader + "-Y 8192 +X 16384\n" + kOrange, "cut short in scanline 1 of 8192"},
      {"#?RADIANCE\nFORMAT=ascii\n\n-Y 1 +X 1\n", "ascii"},
      {"#?RADIANCE\nEXPOSURE=-1\n\n-Y 1 +X 1\n", "EXPOSURE=-1"},
      {"#?RADIANCE\nEXPOSURE=1e30\nEXPOSURE=1e30\n\n-Y 1 +X 1\n", "EXPOSURE"},
      {row + bytes({2, 2, 0, 9}), "not as long"},
      {row + bytes({2, 2, 0, 8, 137, 0}), "past its end"},
      {row + bytes({2, 2, 0, 8, 0}), "empty run"},
      {row + bytes({1, 1, 1, 8}), "starts with a repeat"},
      {row + kOrange + bytes({1, 1, 1, 8}), "past its end"},
  };
  for (const auto& test : cases) EXPECT_TRUE(failsWith([&] { decode(test.first); }, {"sky.hdr: ", test.second}));
}

TEST(Radiance, RefusesEveryCutAndSurvivesAnyChangedByte) {
  const std::string file = kHeader + "-Y 3 +X 8\n" + kOldRuns + kFlatRow + kNewRuns;
  for (std::size_t length = 0; length < file.size(); ++length) {
    EXPECT_TRUE(failsWith([&] { decode(file.substr(0, length)); }, {"sky.hdr"})) << length;
  }
  std::mt19937 random(1);
  int refusals = 0;
  for (int trial = 0; trial < 2000; ++trial) {
    std::string changed = file;
    changed[random() % file.size()] = static_cast<char>(random());
    try {
      const FloatImage image = decode(changed);
      ASSERT_EQ(image.pixels.size(), image.size.getArea());
    } catch (const Error&) {
      ++refusals;
    }
  }
  EXPECT_GT(refusals, 200);
}

TEST(FloatImages, TakeAPngToLinearLight) {
  const FloatImage image = decodeFloatImage(encodePng(Image({2, 1}, {255, 188, 0})), "sky.png");
  ASSERT_EQ(image.size, (Size{2, 1}));
  EXPECT_EQ(image.pixels[1].r, 1.0f);
  EXPECT_NEAR(image.pixels[1].g, 0.5029f, 1e-4f);
}

}  // namespace
}  // namespace marsh::test
