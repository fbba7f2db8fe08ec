#include <nlohmann/json.hpp>

#include <cstring>
#include <set>

#include "program_test.h"

namespace marsh::test {
namespace {

using nlohmann::json;

/// Also has slide.gltf, whose clip "slide" moves the right triangle from x = 4 to 14 in one second.
class Sequence : public ProgramTest {
 public:
  Sequence() {
    json model = json::parse(kSmallModel);
    // The floats 0 and 1, and then (4, 0, 0) and (14, 0, 0).
    model["buffers"].push_back(
        {{"byteLength", 32},
         {"uri", "data:application/octet-stream;base64,AAAAAAAAgD8AAIBAAAAAAAAAAAAAAGBBAAAAAAAAAAA="}});
    model["bufferViews"].push_back({{"buffer", 1}, {"byteLength", 32}});
    model["accessors"].push_back(json::parse(
        R"({"bufferView": 1, "componentType": 5126, "count": 2, "type": "SCALAR", "min": [0], "max": [1]})"));
    model["accessors"].push_back(
        json::parse(R"({"bufferView": 1, "byteOffset": 8, "componentType": 5126, "count": 2, "type": "VEC3"})"));
    model["animations"] = json::parse(R"([{"name": "slide", "samplers": [{"input": 1, "output": 2}],
                                           "channels": [{"sampler": 0, "target": {"node": 2, "path": "translation"}}]}])");
    folder.write("slide.gltf", model.dump());
  }

  [[nodiscard]] Outcome runRender(Command arguments) const {
    arguments.insert(arguments.begin(), {"render", "--size", "160x120"});
    return run(arguments);
  }
  [[nodiscard]] bool has(const std::string& name) const { return FileSystem().exists(folder / name); }
  [[nodiscard]] Image load(const std::string& name) const { return loadImage(FileSystem(), folder / name); }

  template <class Number>
  [[nodiscard]] std::vector<Number> loadNpy(const std::string& name) const {
    const std::string numbers = read(name).substr(128);
    std::vector<Number> result(numbers.size() / sizeof(Number));
    std::memcpy(result.data(), numbers.data(), numbers.size());
    return result;
  }
};

std::string numbered(const std::string& stem, int frame, const char* ending = ".png") {
  return stem + "_" + std::to_string(1'000'000 + frame).substr(1) + ending;
}

bool hasClearBorder(const Image& picture) {
  const auto [width, height] = picture.getSize();
  for (int y = 0; y < height; ++y) {
    for (int x = 0; x < width; x += y == 0 || y == height - 1 ? 1 : width - 1) {
      if (picture.getPixel(x, y) != kDefaultBackground) return false;
    }
  }
  return true;
}

TEST_F(Sequence, IsTheSameHoweverItsRangeIsSplit) {
  for (const Command& scene :
       {Command{"--turntable", "7"}, Command{"slide.gltf", "--animation", "slide", "--fps", "5"}}) {
    const auto write = [&](const std::string& stem, const char* range, const char* threads) {
      Command arguments = {"--sun", "--floor", "--frames",    range,     "--threads",
                           threads, "-o",      stem + ".png", "--depth", stem + ".npy"};
      arguments.insert(arguments.end(), scene.begin(), scene.end());
      EXPECT_TRUE(runRender(arguments).is(0));
    };
    write("whole", "0:3", "2");
    write("part", "2:3", "1");
    write("part", "0:1", "3");
    std::set<std::string> different;
    for (int frame = 0; frame <= 3; ++frame) {
      for (const char* ending : {".png", ".npy"}) {
        EXPECT_TRUE(read(numbered("whole", frame, ending)) == read(numbered("part", frame, ending))) << frame;
        different.insert(read(numbered("whole", frame, ending)));
      }
    }
    EXPECT_EQ(different.size(), 8);
    EXPECT_FALSE(has(numbered("whole", 4)));
  }
}

TEST_F(Sequence, ATurntableKeepsTheModelInThePictureAndComesRound) {
  const Outcome outcome = runRender({"--turntable", "5", "--frames", "0:", "-o", "100% {0} #.png"});
  EXPECT_EQ(outcome.out, "wrote 100% {0} #_000000.png to 100% {0} #_000004.png\n");
  EXPECT_EQ(outcome.err, "");
  for (int frame = 0; frame < 5; ++frame) {
    const Image picture = load(numbered("100% {0} #", frame));
    EXPECT_TRUE(hasClearBorder(picture)) << frame;
    EXPECT_GT(getCoverage(picture), 0.25) << frame;
  }
  EXPECT_TRUE(runRender({"--turntable", "5", "--frames", "999996:999996", "-o", "late.png"}).is(0));
  EXPECT_TRUE(load("late_999996.png") == load(numbered("100% {0} #", 1)));
}

TEST_F(Sequence, AClipStaysInThePictureAndEachFrameIsThePictureAtItsTime) {
  EXPECT_TRUE(
      runRender({"slide.gltf", "--animation", "0", "--fps", "4", "--frames", "0:", "-o", "a.png", "--ids", "a.npy"})
          .is(0));
  EXPECT_FALSE(has(numbered("a", 5)));
  for (int frame = 0; frame <= 4; ++frame) {
    EXPECT_TRUE(hasClearBorder(load(numbered("a", frame)))) << frame;
    const auto ids = loadNpy<std::uint32_t>(numbered("a", frame, ".npy"));
    EXPECT_EQ(std::set(ids.begin(), ids.end()).size(), 3) << frame;
  }
  const auto at = [&](Command flags) {
    flags.insert(flags.end(), {"slide.gltf", "--size", "160x120"});
    return render(flags);
  };
  EXPECT_TRUE(at({"--time", "0.75"}) == load(numbered("a", 3)));
  EXPECT_TRUE(at({"--time", "7.25"}) == load(numbered("a", 4)));
  EXPECT_TRUE(at({"--time", "7.25", "--loop"}) == load(numbered("a", 1)));
}

TEST_F(Sequence, InfoAndBenchTakeTheClipToo) {
  EXPECT_EQ(json::parse(run({"info", "slide.gltf", "--time", "0.5", "--floor", "--json"}).out)["bounds"]["max"][0],
            8.0);
  EXPECT_TRUE(run({"bench", "slide.gltf", "--animation", "slide", "--frames", "2", "--size", "32x32"}).is(0));
  EXPECT_TRUE(runRender({"slide.gltf", "--animation", "1", "-o", "a.png"}).is(1, {"--animation 1", "0 \"slide\""}));
  EXPECT_TRUE(runRender({"model.gltf", "--time", "1", "-o", "a.png"}).is(1, {"model.gltf", "no animations"}));
  EXPECT_TRUE(runRender({"slide.gltf", "--time", "0", "--frames", "31:", "-o", "a.png"}).is(1, {"last frame", "30"}));
}

TEST_F(Sequence, TheViewerPlaysTheClip) {
  const Desktop desktop;
  Process viewer({kTool, "view", folder / "slide.gltf", "--animation", "slide", "--size", "160x120", "--driver",
                  "software", "--fps", "2", "--frames", "4", "-o", folder / "view.png"});
  ASSERT_EQ(viewer.wait(), 0);
  EXPECT_TRUE(load("view.png") == render({"slide.gltf", "--time", "0.5", "--msaa", "1", "--size", "160x120"}));
}

TEST_F(Sequence, InfoCountsEachInstanceOfANode) {
  json model = json::parse(read("slide.gltf"));
  model["extensionsUsed"] = {"EXT_mesh_gpu_instancing"};
  model["nodes"][1]["extensions"]["EXT_mesh_gpu_instancing"]["attributes"]["TRANSLATION"] = 2;
  folder.write("many.gltf", model.dump());
  EXPECT_EQ(json::parse(run({"info", "many.gltf", "--json"}).out)["triangles"], 3);
}

TEST_F(Sequence, TheSunCastsAShadowOnTheFloor) {
  const auto countShade = [&](const char* angles) {
    EXPECT_TRUE(
        runRender({"model.gltf", "--floor", "--sun-angles", angles, "--msaa", "1", "-o", "a.png", "--ids", "a.npy"})
            .is(0));
    const Image picture = load("a.png");
    const auto ids = loadNpy<std::uint32_t>("a.npy");
    // The bottom row is sunlit floor.
    const std::size_t floor = 119 * 160 + 80;
    int count = 0;
    for (std::size_t pixel = 0; pixel < ids.size(); ++pixel) {
      count += ids[pixel] == ids[floor] && picture.getPixels()[pixel].g < picture.getPixels()[floor].g - 25 ? 1 : 0;
    }
    return count;
  };
  // The triangles stand upright in the plane z = 0, and the camera is in front of them.
  EXPECT_GT(countShade("180,45"), 100);
  EXPECT_LT(countShade("90,45"), 10);
}

TEST_F(Sequence, TheStudioComesBackWithoutTheFilesLights) {
  json model = json::parse(kSmallModel);
  model["extensions"]["KHR_lights_punctual"]["lights"][0]["type"] = "directional";
  model["nodes"][3]["extensions"]["KHR_lights_punctual"]["light"] = 0;
  folder.write("lit.gltf", model.dump());
  const Image studio = render({"model.gltf", "--size", "160x120"});
  EXPECT_FALSE(render({"lit.gltf", "--size", "160x120"}) == studio);
  EXPECT_TRUE(render({"lit.gltf", "--size", "160x120", "--no-file-lights"}) == studio);
}

TEST_F(Sequence, SurfacesAndCameraDataLeadBackToTheModel) {
  EXPECT_TRUE(runRender({"model.gltf", "--depth", "d.npy", "--normals", "n.npy", "--ids", "i.npy", "--names",
                         "names.json", "--camera-data", "c.json"})
                  .is(0));
  const auto depth = loadNpy<float>("d.npy");
  const auto normals = loadNpy<float>("n.npy");
  const auto ids = loadNpy<std::uint32_t>("i.npy");
  const json names = json::parse(read("names.json"));
  const json camera = json::parse(read("c.json"));
  const auto number = [&](const char* key) { return camera[key].get<float>(); };
  glm::mat4 view(1.0f);
  for (int index = 0; index < 16; ++index) view[index % 4][index / 4] = camera["view_matrix"][index / 4][index % 4];

  std::set<std::string> seen;
  for (int y = 0; y < 120; ++y) {
    for (int x = 0; x < 160; ++x) {
      const int pixel = y * 160 + x;
      ASSERT_EQ(ids[pixel] == 0, std::isinf(depth[pixel]));
      if (ids[pixel] == 0) continue;
      const glm::vec3 ray((x - number("cx")) / number("fx"), (number("cy") - y) / number("fy"), -1.0f);
      const glm::vec3 point = glm::inverse(view) * glm::vec4(ray * depth[pixel], 1.0f);
      const std::string name = names[std::to_string(ids[pixel])]["name"];
      const float corner = name == "left" ? -2.0f : 2.0f;
      ASSERT_NEAR(point.z, 0.0f, 1e-3f);
      ASSERT_GT(std::min(point.x - corner, point.y), -1e-3f) << name;
      ASSERT_LT(point.x - corner + point.y, 1.001f) << name;
      ASSERT_NEAR(normals[pixel * 3 + 2], 1.0f, 1e-3f);
      seen.insert(name);
    }
  }
  EXPECT_EQ(seen, (std::set<std::string>{"left", "right"}));
}

TEST_F(Sequence, WritesNothingIfAnOutputIsAnInputOrAnotherOutput) {
  folder.write("sub/keep", "");
  EXPECT_TRUE(runRender({"--depth", "a.npy", "--ids", "sub/../a.npy"}).is(2, {"--depth", "--ids"}));
  EXPECT_TRUE(runRender({"--frames", "0:3", "--camera-data", "c.json", "--names", "c_000002.json"}).is(2, {"--names"}));
  folder.write("m_000002.json", kSmallModel);
  EXPECT_TRUE(runRender({"m_000002.json", "--frames", "0:3", "--camera-data", "m.json"}).is(1, {"overwrite"}));
  savePng(Image({2, 1}), folder / "sub/sky.png");
  EXPECT_TRUE(runRender({"--mount", "sub", "--environment", "sky.png", "-o", "sub/sky.png"}).is(1, {"environment"}));
  for (const char* name : {"a.npy", "c_000000.json", "m_000000.json"}) EXPECT_FALSE(has(name)) << name;
  EXPECT_EQ(read("m_000002.json"), kSmallModel);
}

TEST_F(Sequence, StopsAtAFrameThatCannotBeWritten) {
  folder.write("a_000001.png/keep", "");
  EXPECT_TRUE(runRender({"model.gltf", "--frames", "0:99", "-o", "a.png"}).is(1, {"a_000001.png", "folder"}));
  EXPECT_TRUE(has(numbered("a", 0)));
  EXPECT_FALSE(has(numbered("a", 99)));
}

#ifndef _WIN32
TEST_F(Sequence, FinishesItsFilesWhenItIsToldToStop) {
  const char* const script = R"("$0" render model.gltf --size 64x64 --frames 0:9999 -o a.png &
                                until [ -e a_000001.png ] || ! kill -0 $!; do sleep 0.01; done; kill $!; wait $!)";
  const Outcome outcome = runProgram("sh", {"-c", script, kTool});
  ASSERT_TRUE(outcome.is(128 + 15, {":9999 writes the rest"}));
  const int next = std::stoi(outcome.err.substr(outcome.err.find("--frames") + 8));
  EXPECT_EQ(load(numbered("a", next - 1)).getSize(), (Size{64, 64}));
  EXPECT_FALSE(has(numbered("a", next)));
}
#endif

TEST_F(Sequence, RefusesFlagsThatMakeNoSense) {
  for (const char* range : {"5", "3:2", "-1:2", ":4", "0:1000000", "1:2:3"}) {
    EXPECT_TRUE(runRender({"-o", "a.png", "--frames", range}).is(2, {"--frames", range}));
  }
  EXPECT_TRUE(runRender({"--depth", "a.png"}).is(2, {"--depth", ".npy"}));
  EXPECT_TRUE(runRender({"-o", "a.png", "--time", "1"}).is(2, {"FILE"}));
  EXPECT_TRUE(runRender({"-o", "a.png", "--turntable", "9"}).is(2, {"--frames"}));
  EXPECT_TRUE(runRender({"model.gltf", "-o", "a.png", "--loop"}).is(2, {"--animation"}));
  EXPECT_TRUE(runRender({"model.gltf", "-o", "a.png", "--frames", "0:", "--turntable", "9", "--camera", "2"})
                  .is(2, {"--camera"}));
}

}  // namespace
}  // namespace marsh::test
