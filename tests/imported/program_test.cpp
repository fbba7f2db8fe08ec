#include <atomic>
#include <thread>

#ifndef _WIN32
#include <sys/wait.h>

#include <csignal>
#endif

#include "assets/imported/answer.h"
#include "assets/imported/importer.h"
#include "assets/load_state.h"
#include "imported/loading.h"
#include "support/build_folder.h"

namespace marsh::test {
namespace {

using imported::Answer;

class Program : public Loading {
 protected:
  /// The stand-in is given the bytes as the model's file.
  ModelData runStandIn(const std::string& mode, std::string_view bytes = "model") {
    files.addMemoryFile("model", {bytes.begin(), bytes.end()});
    LoadState state(files, "model", jobs, options);
    LoadContext context(state);
    return imported::runImporter(program, mode, limits, context);
  }

  static std::string toText(Answer answer) {
    std::string bytes;
    imported::AnswerWriter([&](const void* data, std::size_t size) {
      if (size > 0) bytes.append(static_cast<const char*>(data), size);
    }).write(answer);
    return bytes;
  }

  ModelData read(std::string_view bytes) {
    files.addMemoryFile("model", {});
    LoadState state(files, "model", jobs, options);
    LoadContext context(state);
    return imported::readAnswer({reinterpret_cast<const std::uint8_t*>(bytes.data()), bytes.size()}, context);
  }

  static Answer makeAnswer() {
    Answer answer{.textures = {{"b.png"}}, .separateMaps = {SeparateMaps{}}};
    answer.model.meshes = {{.positions = {{0, 0, 0}, {1, 0, 0}, {0, 1, 0}}, .indices = {0, 1, 2}}};
    answer.model.materials = {{.baseColorMap = ModelData::Map{}}};
    answer.model.nodes = {{.name = "root", .parts = {{0, 0}}}};
    return answer;
  }

#ifndef _WIN32
  static std::ptrdiff_t countDescriptors() {
    return std::distance(std::filesystem::directory_iterator("/proc/self/fd"), {});
  }

  void TearDown() override {
    EXPECT_EQ(waitpid(-1, nullptr, WNOHANG), -1) << "a child is left";
    EXPECT_EQ(countDescriptors(), descriptors);
  }

  std::ptrdiff_t descriptors = countDescriptors();
#endif

  std::string program = inBuildFolder("bin/tests/importer_stand_in") + std::string(imported::kProgramSuffix);
  imported::ChildLimits limits{.memory = 256 << 20, .seconds = 10, .output = 8 << 20};
};

TEST_F(Program, AnswerBecomesAModelWithItsTextures) {
  const ModelData model = runStandIn("echo", toText(makeAnswer()));
  EXPECT_EQ(model.nodes.at(0).name, "root");
  EXPECT_EQ(model.meshes.at(0).positions.at(2), glm::vec3(0, 1, 0));
  EXPECT_EQ(model.textures.at(0).image.getPixel(0, 0), (Color{0, 255, 0, 255}));
}

TEST_F(Program, CrashIsAnError) {
  EXPECT_TRUE(failsWith([&] { runStandIn("crash"); }, {"crashed"}));
}

// Wine does not tell a child's CPU time, so there this would take as long as the patience.
#ifndef _WIN32
TEST_F(Program, EndlessLoopIsAnError) {
  limits.seconds = 1;
  limits.patience = 1000;
  EXPECT_TRUE(failsWith([&] { runStandIn("spin"); }, {"did not finish in 1 s"}));
}
#endif

TEST_F(Program, EndlessWaitIsAnError) {
  limits.seconds = 1;
  limits.patience = 1;
  EXPECT_TRUE(failsWith([&] { runStandIn("sleep"); }, {"did not finish in 1 s"}));
}

TEST_F(Program, EndlessOutputIsAnError) {
  EXPECT_TRUE(failsWith([&] { runStandIn("flood"); }, {"more than 8 MiB"}));
}

TEST_F(Program, LeavingItsInputUnreadIsAnErrorAndNoSignal) {
  EXPECT_TRUE(failsWith([&] { runStandIn("leave", std::string(4 << 20, 'x')); }, {"exit code 9"}));
  EXPECT_TRUE(failsWith([&] { runStandIn("silence"); }, {"no answer"}));
}

TEST_F(Program, MissingProgramIsAnError) {
  program += "-absent";
  EXPECT_TRUE(failsWith([&] { runStandIn("echo"); }, {"-absent could not be started"}));
}

TEST_F(Program, IsEndedWhenTheLoadIsCancelled) {
  LoadProgress progress;
  options.progress = &progress;
  const std::jthread user([&](const std::stop_token& stop) {
    while (progress.getShare() == 0.0 && !stop.stop_requested()) std::this_thread::yield();
    progress.cancel();
  });
  EXPECT_TRUE(failsWith([&] { runStandIn("sleep"); }, {"cancelled"}));
}

TEST_F(Program, RunsFromSeveralThreadsAtOnce) {
  std::atomic<int> echoes = 0;
  std::vector<std::jthread> threads;
  for (std::uint8_t id = 10; id < 14; ++id) {
    threads.emplace_back([&, id] {
      const std::vector<std::uint8_t> input(600'000, id);
      for (int round = 0; round < 3; ++round) {
        echoes += imported::runChild(program, "echo", input, limits, [] {}).output == input ? 1 : 0;
      }
    });
  }
  threads.clear();
  EXPECT_EQ(echoes, 12);
}

// Wine does not enforce a job's limit on memory.
#ifndef _WIN32
TEST_F(Program, MemoryIsLimited) {
  EXPECT_TRUE(failsWith([&] { runStandIn("grow"); }, {"more than 256 MiB of memory"}));
}

TEST_F(Program, WorksWhereChildrenAreIgnored) {
  const auto previous = std::signal(SIGCHLD, SIG_IGN);
  EXPECT_EQ(runStandIn("echo", toText(makeAnswer())).nodes.size(), 1U);
  EXPECT_TRUE(failsWith([&] { runStandIn("crash"); }, {"seems damaged"}));
  std::signal(SIGCHLD, previous);
}
#endif

TEST_F(Program, AnswerIsRefusedWhenCutAnywhere) {
  const std::string bytes = toText(makeAnswer());
  for (std::size_t size = 0; size < bytes.size(); ++size) {
    EXPECT_TRUE(failsWith([&] { read(bytes.substr(0, size)); }, {"answer"})) << size;
  }
  EXPECT_TRUE(failsWith([&] { read("\x7f" + bytes.substr(1)); }, {"another version"}));
}

TEST_F(Program, AnswerIsNotTrusted) {
  const auto isRefused = [&](void (*spoil)(ModelData&), std::string_view cause) {
    Answer answer = makeAnswer();
    spoil(answer.model);
    return failsWith([&] { read(toText(answer)); }, {cause});
  };
  EXPECT_TRUE(isRefused([](ModelData& model) { model.meshes[0].indices[0] = 3; }, "names a vertex"));
  EXPECT_TRUE(isRefused([](ModelData& model) { model.meshes[0].normals.resize(1); }, "differ in length"));
  EXPECT_TRUE(isRefused([](ModelData& model) { model.meshes[0].positions[0].x = NAN; }, "not finite"));
  EXPECT_TRUE(isRefused([](ModelData& model) { model.nodes[0].parent = 0; }, "parent"));
  EXPECT_TRUE(isRefused([](ModelData& model) { model.nodes[0].parts[0].material = 1; }, "material"));
  EXPECT_TRUE(isRefused([](ModelData& model) { model.materials[0].baseColorMap->texture = 1; }, "texture"));
  EXPECT_TRUE(isRefused([](ModelData& model) { model.skins.push_back({{1}, {glm::mat4x3(1.0f)}}); }, "joint"));
  EXPECT_TRUE(isRefused([](ModelData& model) { model.cameras.push_back({.nearPlane = 0.0f}); }, "lens"));
  EXPECT_TRUE(isRefused([](ModelData& model) { model.animations.emplace_back().channels.resize(1); }, "no keys"));
  options.baseGeometryLimit = 1 << 20;
  EXPECT_TRUE(isRefused([](ModelData& model) { model.nodes.resize(10'000); }, "more than 1 MiB"));
}

}  // namespace
}  // namespace marsh::test
