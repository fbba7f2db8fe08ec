#include "program_test.h"

namespace marsh::test {
namespace {

std::string findExample(const std::string& name) {
  return inBuildFolder("bin/examples/" + name);
}

class EachExample : public ProgramTest, public testing::WithParamInterface<const char*> {};

TEST_P(EachExample, DrawsAlikeOnSoftwareAndOpenGl) {
  const auto drawWith = [&](const char* driver) {
    return capture(findExample(GetParam()), {"--driver", driver, "--headless", "--frames", "3"});
  };
  const Image software = drawWith("software");
  EXPECT_GT(getCoverage(software), 0.03);
  EXPECT_GE(psnr(software, drawWith("opengl")), 38.0);
  EXPECT_EQ(getCoverage(drawWith("null")), 0.0);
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
