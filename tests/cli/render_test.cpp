#include "program_test.h"

namespace marsh::test {
namespace {

using Render = ProgramTest;

TEST_F(Render, DrawsTheBuiltInSceneWithNoFile) {
  const Image picture = render({});
  EXPECT_EQ(picture.getSize(), (Size{1280, 720}));
  EXPECT_GT(getCoverage(picture), 0.3);
  EXPECT_FALSE(render({"--tonemap", "none"}) == picture);
  EXPECT_TRUE(render({"--tonemap", "neutral", "--msaa", "4", "--driver", "software"}) == picture);
  EXPECT_FALSE(render({"--msaa", "1"}) == picture);
}

TEST_F(Render, KeepsTheBackgroundAndItsAlpha) {
  EXPECT_EQ(render({"--size", "31x57", "--background", "#10Fe30"}).getPixel(30, 0), Color::fromRgb(0x10fe30));
  const Image clear = render({"--size=90x50", "--background=00000000"});
  EXPECT_EQ(clear.getPixel(0, 0).a, 0);
  EXPECT_EQ(clear.getPixel(45, 35).a, 255);
  EXPECT_TRUE(isNear(render({"--size", "90x50", "--background", "ff804080"}).getPixel(0, 0), {255, 128, 64, 128}, 1));
}

TEST_F(Render, UsesTheFilesCamera) {
  // The camera is 6 high and looks at the origin, so a unit is 20 pixels. The triangles' corners are at x = -2 and 2.
  const Image picture = render({"model.gltf", "--camera", "2", "--size", "160x120", "--msaa", "1"});
  EXPECT_NEAR(getCoverage(picture) * 160 * 120, 400, 21);
  for (const int x : {40, 120}) {
    EXPECT_NE(picture.getPixel(x, 59), kDefaultBackground);
    EXPECT_EQ(picture.getPixel(x - 1, 59), kDefaultBackground);
    EXPECT_EQ(picture.getPixel(x, 60), kDefaultBackground);
  }
}

TEST_F(Render, FindsTheFileInAMount) {
  folder.write("a,b/inner.gltf", kSmallModel);
  EXPECT_TRUE(render({"inner.gltf", "--mount", "a,b", "--mount", "."}) == render({"model.gltf"}));
}

TEST_F(Render, IsLitByAPanoramaAndShowsItOnRequest) {
  // One pixel, which is (0, 0.5, 0).
  folder.write("green.hdr", std::string("#?RADIANCE\n\n-Y 1 +X 1\n") + std::string("\0\x80\0\x80", 4));
  Command flags = {"--size", "90x50", "--environment", "green.hdr", "--tonemap", "none"};
  EXPECT_EQ(render(flags).getPixel(0, 0), kDefaultBackground);
  flags.insert(flags.end(), {"--background", "environment"});
  EXPECT_TRUE(isNear(render(flags).getPixel(0, 0), {0, 188, 0}, 1));
  // White plastic vanishes in even light.
  writeVariant("white.gltf", R"("paint")", R"("paint", "pbrMetallicRoughness": {"metallicFactor": 0})");
  flags.insert(flags.end(), {"white.gltf", "--exposure", "0.5"});
  EXPECT_TRUE(isNear(render(flags), Image({90, 50}, {0, 137, 0}), 1));
  folder.write("cut.hdr", "#?RADIANCE\n\n-Y 1 +X 1\n");
  EXPECT_TRUE(run({"render", "-o", "out.png", "--environment", "cut.hdr"}).is(1, {"cut.hdr", "cut short"}));
}

TEST_F(Render, AnisotropySharpensTheBuiltInFloor) {
  EXPECT_FALSE(render({"--size", "160x90", "--anisotropy", "8"}) == render({"--size", "160x90"}));
}

TEST_F(Render, NeverOverwritesItsInput) {
  folder.write("mounted/model.png", kSmallModel);
#ifdef _WIN32
  // A symbolic link takes a privilege there.
  std::filesystem::create_hard_link(toDiskPath(folder / "mounted/model.png"), toDiskPath(folder / "link.png"));
#else
  std::filesystem::create_symlink("mounted/model.png", folder / "link.png");
#endif
  EXPECT_TRUE(run({"render", "mounted/model.png", "-o", "./mounted/model.png"}).is(1, {"overwrite"}));
  EXPECT_TRUE(run({"render", "model.png", "--mount", "mounted", "-o", "link.png"}).is(1, {"overwrite"}));
  EXPECT_EQ(read("mounted/model.png"), kSmallModel);

  savePng(Image({2, 2}), folder / "skin.png");
  const std::string skin = read("skin.png");
  writeVariant("skin.gltf", R"("paint"}],)", R"("paint", "emissiveTexture": {"index": 0}}],
               "textures": [{"source": 0}], "images": [{"uri": "skin.png"}],)");
  EXPECT_TRUE(run({"render", "skin.gltf", "-o", "skin.png"}).is(1, {"skin.png", "texture"}));
  writeVariant("spare.gltf", R"("paint"}],)", R"("paint"}], "images": [{"uri": "skin.png"}],)");
  EXPECT_TRUE(run({"render", "spare.gltf", "-o", "skin.png"}).is(1, {"skin.png", "texture"}));
  EXPECT_EQ(read("skin.png"), skin);
  for (int time = 0; time < 2; ++time) EXPECT_TRUE(run({"render", "skin.gltf", "-o", "again.png"}).is(0));
}

class Sample : public ProgramTest, public testing::WithParamInterface<const char*> {
 public:
  void SetUp() override {
    if (!FileSystem().exists(GetParam())) GTEST_SKIP() << GetParam() << " is absent";
  }
};

TEST_P(Sample, LooksAlikeOnSoftwareAndOpenGl) {
  const Image software = render({GetParam()});
  EXPECT_GT(getCoverage(software), 0.08);
  EXPECT_GE(psnr(software, render({GetParam(), "--driver", "opengl"})), 38.0);
}

TEST_P(Sample, IsTheSameOnAnyThreadsAndInstructionSet) {
  const Image expected = render({GetParam(), "--threads", "1", "--simd", "baseline"});
  for (const char* threads : {"2", "7"}) EXPECT_TRUE(isNear(render({GetParam(), "--threads", threads}), expected, 0));
  for (const char* simd : {"avx2", "avx512"}) {
    if (run({"drivers", "--simd", simd}).out.find("software  available") == std::string::npos) {
      GTEST_SKIP() << "this CPU lacks " << simd;
    }
    EXPECT_TRUE(isNear(render({GetParam(), "--simd", simd}), expected, 0)) << simd;
  }
}

INSTANTIATE_TEST_SUITE_P(Render, Sample, testing::Values(kFox, kHelmet),
                         [](const auto& sample) { return std::filesystem::path(sample.param).stem().string(); });

}  // namespace
}  // namespace marsh::test
