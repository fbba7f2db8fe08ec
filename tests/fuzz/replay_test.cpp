#include <gtest/gtest.h>
#include <marshlight/marshlight.h>

#include <cstdlib>
#include <filesystem>
#include <random>

#include "core/scope_exit.h"
#include "fuzz/targets.h"
#include "io/disk.h"

namespace marsh::fuzz {
namespace {

namespace fs = std::filesystem;

class Corpus : public testing::TestWithParam<Target> {
 protected:
  /// False if the input is refused. Any other exception fails the test.
  bool isAccepted(ByteSpan bytes) {
    try {
      GetParam().run(GetParam().name, bytes, [this](ModelData data) { draw(std::move(data)); });
    } catch (const Error& error) {
      EXPECT_STRNE(error.what(), "");
      return false;
    }
    return true;
  }

  /// MARSHLIGHT_FUZZ_CORPUS names another corpus, such as the one that ./dev fuzz grew.
  static std::vector<std::vector<std::uint8_t>> readCorpus() {
    const char* const other = std::getenv("MARSHLIGHT_FUZZ_CORPUS");
    const fs::path root = other != nullptr ? other : MARSHLIGHT_FUZZ_FOLDER "/corpus";
    std::vector<std::vector<std::uint8_t>> files;
    for (const auto& entry : fs::directory_iterator(root / GetParam().name)) files.push_back(readDiskFile(entry));
    return files;
  }

 private:
  void draw(ModelData data) {
    SceneManager& scene = device_->getSceneManager();
    scene.clear();
    const Ref<ModelNode> model = scene.add(ModelNode::create(std::move(data)));
    if (!model->getAnimations().empty()) model->playAnimation(0);
    scene.advance(0.1);
    device_->getVideoDriver().beginScene();
    const ScopeExit end([this] { device_->getVideoDriver().endScene(); });
    scene.drawAll();
  }

  Ref<Device> device_ = createDevice({.driver = DriverType::Software, .size = {16, 16}, .headless = true});
};

TEST_P(Corpus, IsReadOrRefused) {
  int accepted = 0;
  for (const std::vector<std::uint8_t>& bytes : readCorpus()) accepted += isAccepted(bytes) ? 1 : 0;
  // With no good file to start from, the fuzzer would stay in the header.
  EXPECT_GT(accepted, 0);
}

TEST_P(Corpus, IsReadOrRefusedWhenCutOrChanged) {
  const auto files = readCorpus();
  ASSERT_FALSE(files.empty());
  for (const std::vector<std::uint8_t>& bytes : files) {
    std::mt19937 random(bytes.size());
    for (int round = 0; round < 12 && !bytes.empty(); ++round) {
      std::vector<std::uint8_t> changed = bytes;
      isAccepted(ByteSpan(changed).first(random() % bytes.size()));
      changed[random() % bytes.size()] = static_cast<std::uint8_t>(random());
      isAccepted(changed);
    }
  }
}

INSTANTIATE_TEST_SUITE_P(Fuzz, Corpus, testing::ValuesIn(getTargets().begin(), getTargets().end()),
                         [](const auto& test) { return std::string(test.param.name); });

}  // namespace

}  // namespace marsh::fuzz
