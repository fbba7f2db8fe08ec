#include "program_test.h"

namespace marsh::test {
namespace {

using Tool = ProgramTest;

TEST_F(Tool, PrintsItsHelpAndVersion) {
  const Outcome help = run({"--help"});
  EXPECT_TRUE(help.is(0));
  for (const std::string command : {"render", "view", "info", "bench", "convert", "drivers"}) {
    EXPECT_NE(help.out.find("  " + command), std::string::npos);
    const Outcome commandHelp = run({command, "--help"});
    EXPECT_TRUE(commandHelp.is(0));
    EXPECT_NE(commandHelp.out.find("--threads N"), std::string::npos);
  }
  EXPECT_TRUE(run({"--version"}).out.starts_with("marshlight 0."));
}

TEST_F(Tool, ExitsWith2OnWrongUsage) {
  EXPECT_TRUE(run({}).is(2, {"command", "--help"}));
  EXPECT_TRUE(run({"paint"}).is(2, {"paint"}));
  EXPECT_TRUE(run({"info"}).is(2, {"FILE"}));
  EXPECT_TRUE(run({"info", "model.gltf", "second.gltf"}).is(2, {"second.gltf"}));
  EXPECT_TRUE(run({"info", "model.gltf", "--colour"}).is(2, {"colour"}));
  EXPECT_TRUE(run({"drivers", "model.gltf"}).is(2, {"model.gltf"}));
  EXPECT_TRUE(run({"render", "model.gltf"}).is(2, {"-o"}));
  EXPECT_TRUE(run({"render", "model.gltf", "-o", "out.gif"}).is(2, {"out.gif", ".png or .jpg"}));
  EXPECT_TRUE(run({"render", "-o", "out.png", "--size"}).is(2, {"size"}));
  EXPECT_TRUE(run({"render", "-o", "out.png", "--camera", "0"}).is(2, {"--camera", "FILE"}));
}

TEST_F(Tool, NamesTheFlagThatHasABadValue) {
  const std::pair<const char*, const char*> cases[] = {{"--size", "640"},
                                                       {"--size", "0x10"},
                                                       {"--size", "10x-1"},
                                                       {"--size", "16385x1"},
                                                       {"--size", "8x8x8"},
                                                       {"--size", "99999999999x1"},
                                                       {"--driver", "metal"},
                                                       {"--camera", "-1"},
                                                       {"--camera", "front"},
                                                       {"--background", "fff"},
                                                       {"--background", "-1234567"},
                                                       {"--background", "12345g"},
                                                       {"--tonemap", "aces"},
                                                       {"--msaa", "2"},
                                                       {"--threads", "257"},
                                                       {"--threads", "1.5"},
                                                       {"--simd", "neon"},
                                                       {"--anisotropy", "17"},
                                                       {"--time", "-1"},
                                                       {"--time", "nan"},
                                                       {"--fps", "0"},
                                                       {"--exposure", "0,5"},
                                                       {"--sun-angles", "10,91"},
                                                       {"--frames", "0"},
                                                       {"--frames", ""}};
  for (const auto& [flag, value] : cases) {
    const Outcome outcome = run({"bench", "model.gltf", flag, value});
    EXPECT_TRUE(outcome.is(2, {flag, value}));
    EXPECT_EQ(outcome.out, "");
  }
}

TEST_F(Tool, ExplainsAFailureAndExitsWith1) {
  folder.write("cut.gltf", kSmallModel.substr(0, 100));
  EXPECT_TRUE(run({"info", "absent.glb"}).is(1, {"absent.glb"}));
  EXPECT_TRUE(run({"render", "cut.gltf", "-o", "out.png"}).is(1, {"cut.gltf"}));
  EXPECT_TRUE(run({"render", "-o", "absent/out.png"}).is(1, {"absent/out.png"}));
  EXPECT_TRUE(run({"render", "-o", "out.png", "--mount", "nowhere"}).is(1, {"nowhere"}));
  EXPECT_TRUE(run({"render", "model.gltf", "-o", "out.png", "--camera", "3"}).is(1, {"--camera 3", "0 to 2"}));
  EXPECT_TRUE(run({"render", "model.gltf", "-o", "out.png", "--camera", "0"}).is(1, {"--camera 0", "does not place"}));
  EXPECT_FALSE(FileSystem().exists(folder / "out.png"));
}

#ifndef _WIN32
TEST_F(Tool, ExplainsAMissingDriverOrDisplay) {
  EXPECT_TRUE(runProgram("env", {"VK_ICD_FILENAMES=/dev/null", kTool, "render", "-o", "out.png", "--driver", "vulkan"})
                  .is(1, {"vulkan", "install Mesa"}));
  EXPECT_TRUE(run({"view", "model.gltf"}).is(1, {"DISPLAY"}));
}

TEST_F(Tool, FailsWhenItsOutputCannotBeWritten) {
  EXPECT_TRUE(runProgram("sh", {"-c", R"("$0" info model.gltf >/dev/full)", kTool}).is(1, {"standard output"}));
}
#endif

TEST_F(Tool, ListsTheDrivers) {
  const Outcome outcome = run({"drivers"});
  EXPECT_TRUE(outcome.is(0));
  for (const char* row : {"software  available", "null      available", "opengl    ", "vulkan    available"}) {
    EXPECT_NE(outcome.out.find(row), std::string::npos) << outcome.out;
  }
}

}  // namespace
}  // namespace marsh::test
