#include "program_test.h"

namespace marsh::test {
namespace {

std::string findExample(const std::string& name) {
  return inBuildFolder("bin/examples/" + name);
}

class EachExample : public ProgramTest, public testing::WithParamInterface<const char*> {};

TEST_P(EachExample, DrawsItsGoldenImageOnEveryDriver) {
  const auto drawWith = [&](const char* driver) {
    return capture(findExample(GetParam()), {"--driver", driver, "--headless", "--size", "320x180", "--frames", "3"});
  };
  const std::string path = std::string(MARSHLIGHT_GOLDEN "/") + GetParam() + ".png";
  const Image software = drawWith("software");
  if (std::getenv("MARSHLIGHT_WRITE_GOLDEN")) savePng(software, path);
  const Image golden = loadImage(FileSystem(), path);
  ASSERT_EQ(software.getSize(), golden.getSize());
  EXPECT_GT(getCoverage(golden), 0.03);
  // An example builds its scene with the platform's own sine and cosine.
  EXPECT_GE(psnr(software, golden), 50.0);
  EXPECT_GE(psnr(drawWith("opengl"), golden), 38.0);
  EXPECT_GE(psnr(drawWith("vulkan"), golden), 38.0);
  const Image blank = drawWith("null");
  EXPECT_EQ(blank, Image(golden.getSize(), blank.getPixel(0, 0)));
}

INSTANTIATE_TEST_SUITE_P(Examples, EachExample, testing::Values(MARSHLIGHT_EXAMPLES),
                         [](const auto& example) { return std::string(example.param); });

using Examples = ProgramTest;

TEST_F(Examples, ModelDrawsTheFileThatItIsGiven) {
  EXPECT_TRUE(capture(findExample("model"), {"model.gltf", "--headless", "--driver", "software"}) ==
              render({"model.gltf", "--msaa", "1"}));
}

TEST_F(Examples, ExplainWhatIsWrong) {
  const std::string model = findExample("model");
  EXPECT_TRUE(runProgram(model, {"--driver", "metal"}).is(2, {"--driver"}));
  EXPECT_TRUE(runProgram(model, {"--frames", "0"}).is(2, {"--frames"}));
  EXPECT_TRUE(runProgram(model, {"-o", "out.jpg"}).is(2, {".png"}));
  EXPECT_TRUE(runProgram(model, {"--headless", "absent.glb"}).is(1, {"absent.glb"}));
}

}  // namespace
}  // namespace marsh::test
