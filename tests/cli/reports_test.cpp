#include <nlohmann/json.hpp>

#include "program_test.h"

namespace marsh::test {
namespace {

using nlohmann::json;

class Reports : public ProgramTest {
 public:
  [[nodiscard]] json runForJson(Command arguments) const {
    arguments.emplace_back("--json");
    const Outcome outcome = run(arguments);
    EXPECT_TRUE(outcome.is(0));
    return json::parse(outcome.out);
  }
};

TEST_F(Reports, InfoCountsInstancesAndGivesTightBounds) {
  // An eighth of a turn about Z, which lifts the corner of the triangle's box but no vertex above sqrt(1/2).
  writeVariant("turned.gltf", R"("translation": [-2, 0, 0])", R"("rotation": [0, 0, 0.38268343, 0.92387953])");
  const json info = runForJson({"info", "turned.gltf"});
  EXPECT_EQ(info["triangles"], 2);
  EXPECT_NEAR(info["bounds"]["min"][0], -std::sqrt(0.5), 1e-5);
  EXPECT_NEAR(info["bounds"]["max"][1], 5 * std::sqrt(0.5), 1e-5);
  EXPECT_EQ(info["materials"][0]["name"], "paint");
  EXPECT_EQ(info["cameras"][2]["projection"], "orthographic");
  EXPECT_EQ(info["animations"], json::array());
  EXPECT_NE(run({"info", "turned.gltf"}).out.find("triangles   2\n"), std::string::npos);
}

TEST_F(Reports, InfoDescribesTheFox) {
  if (!FileSystem().exists(kFox)) GTEST_SKIP() << kFox << " is absent";
  const json info = runForJson({"info", kFox});
  EXPECT_EQ(info["triangles"], 576);
  ASSERT_EQ(info["animations"].size(), 3);
  EXPECT_EQ(info["animations"][1]["name"], "Walk");
  EXPECT_NEAR(info["animations"][1]["duration"], 17.0 / 24.0, 1e-5);
  EXPECT_EQ(info["textures"][0]["width"], 1024);
}

TEST_F(Reports, AModelWithNothingInItHasNoBounds) {
  writeVariant("empty.gltf", "[0, 1, 3]", "[3]");
  const json info = runForJson({"info", "empty.gltf"});
  EXPECT_EQ(info["triangles"], 0);
  EXPECT_TRUE(info["bounds"].is_null());
  EXPECT_TRUE(run({"render", "empty.gltf", "-o", "out.png"}).is(0, {"nothing to draw"}));
}

TEST_F(Reports, NamesStayText) {
#ifdef _WIN32
  // File names there are Unicode, and have no controls.
  const std::string file = "café 模型🐢.gltf";
  const std::string& shown = file;
#else
  const std::string file = "caf\xe9\x1b[2J.gltf";
  const std::string shown = "caf\ufffd\x1b[2J.gltf";
#endif
  writeVariant("named.gltf", "paint", R"(\u001b[31m\u009b\n\"żółw\")");
  std::filesystem::rename(toDiskPath(folder / "named.gltf"), toDiskPath(folder / file));
  const json info = runForJson({"info", file});
  EXPECT_EQ(info["materials"][0]["name"], "\x1b[31m\u009b\n\"żółw\"");
  EXPECT_EQ(info["file"], shown);

  const Outcome plain = run({"info", file});
  EXPECT_NE(plain.out.find(R"(\x1b[31m\x9b\x0a"żółw")"), std::string::npos) << plain.out;
  EXPECT_EQ(plain.out.find('\x1b'), std::string::npos);
  EXPECT_TRUE(run({"info", "absent\x1b[2J"}).is(1, {R"(absent\x1b[2J)"}));
}

TEST_F(Reports, BenchTimesEachFrame) {
  const json bench = runForJson({"bench", "model.gltf", "--frames", "5", "--size", "64x32"});
  EXPECT_EQ(bench["driver"], "software");
  EXPECT_EQ(bench["width"], 64);
  EXPECT_EQ(bench["triangles"], 2);
  EXPECT_EQ(bench["frames"], 5);
  std::vector<double> times = bench["frame_times_ms"];
  ASSERT_EQ(times.size(), 5);
  std::ranges::sort(times);
  EXPECT_EQ(bench["min_ms"], times[0]);
  EXPECT_EQ(bench["median_ms"], times[2]);
  EXPECT_EQ(bench["max_ms"], times[4]);
  EXPECT_NE(run({"bench", "model.gltf", "--frames", "2"}).out.find("median"), std::string::npos);
}

}  // namespace
}  // namespace marsh::test
