#include <gtest/gtest.h>

#include <random>

#include "core/large_buffer.h"
#include "software/interpreted_programs.h"

namespace marsh::shaders {
extern const ShaderProgram controlFlow;
}

namespace marsh::software {
namespace {

#include "shader/divergent.glsl"

constexpr std::uint32_t kAddsZ = 1;
constexpr std::uint32_t kDiscards = 2;

struct Block {
  int limit = 6;
  alignas(16) std::array<glm::vec4, 8> table{};
};

class ControlFlow : public testing::TestWithParam<std::tuple<SimdLevel, bool>> {
 protected:
  void SetUp() override {
    try {
      simd = chooseSimdTarget(std::get<SimdLevel>(GetParam()));
    } catch (const Error& error) {
      GTEST_SKIP() << error.what();
    }
    for (std::size_t index = 0; index < block.table.size(); ++index) block.table[index].y = 100.0f + index;
    state.uniforms[0] = reinterpret_cast<const std::byte*>(&block);
    programs.emplace(simd);
    setFeatures(0);
  }

  void setFeatures(Features features) {
    state.features = features;
    kernel = &shaders::controlFlow.kernels->stages[simd]->fragment;
    if (!std::get<bool>(GetParam())) return;
    state.interpreted = &programs->get(shaders::controlFlow, features);
    kernel = &state.interpreted->stages.fragment;
  }

  void runOnRandomInputs(std::uint32_t seed) {
    std::mt19937 random(seed);
    std::uniform_real_distribution<float> range(0.0f, 8.0f);
    for (std::size_t point = 0; point < shader::kSamplePointCount; ++point) {
      for (std::size_t row = 0; row < 3; ++row) {
        for (float& value : inputs[point][row]) value = range(random);
        batch.inputs[point][row] = inputs[point][row];
      }
    }
    scratch.reserve(kernel->scratchRows * kRowStride);
    batch.scratch = scratch.data();
    batch.count = 1 + random() % kBatchSize;
    kernel->run(state, batch);
  }

  [[nodiscard]] glm::vec2 inputAt(std::size_t lane, shader::SamplePoint point = shader::kAtPixel) const {
    return {inputs[point][0][lane], inputs[point][1][lane]};
  }

  alignas(64) float inputs[shader::kSamplePointCount][3][kRowStride] = {};
  Block block;
  SimdTarget simd = kBaseline;
  std::optional<InterpretedPrograms> programs;
  const Kernel* kernel = nullptr;
  KernelState state;
  Batch batch;
  LargeBuffer<float> scratch;
};

TEST_P(ControlFlow, GivesWhatCppGivesBitForBit) {
  for (std::uint32_t seed = 0; seed < 20; ++seed) {
    block.limit = static_cast<int>(seed % 8);
    runOnRandomInputs(seed);
    for (std::size_t lane = 0; lane < batch.count; ++lane) {
      const glm::vec2 in = inputAt(lane);
      ASSERT_EQ(batch.outputs[0][lane], nestedLoops(in.x, in.y, block.limit)) << in.x << ", " << in.y;
      ASSERT_EQ(batch.outputs[1][lane], swapsAndEarlyReturns(in.x, in.y)) << in.x << ", " << in.y;
      ASSERT_EQ(batch.outputs[2][lane], guardedLoop(in.x, in.y)) << in.x << ", " << in.y;
      ASSERT_EQ(batch.outputs[3][lane], block.table[static_cast<std::size_t>(in.x)].y);
    }
  }
}

TEST_P(ControlFlow, TakesDerivativesThroughLoopsThatNeighboursLeaveLater) {
  for (std::uint32_t seed = 0; seed < 20; ++seed) {
    runOnRandomInputs(seed);
    for (std::size_t lane = 0; lane < batch.count; ++lane) {
      const glm::vec2 in = inputAt(lane);
      const glm::vec2 right = inputAt(lane, shader::kAtRightNeighbor);
      const glm::vec2 lower = inputAt(lane, shader::kAtLowerNeighbor);
      ASSERT_EQ(batch.outputs[4][lane], nestedLoops(right.x, right.y, 6) - nestedLoops(in.x, in.y, 6));
      ASSERT_EQ(batch.outputs[5][lane], guardedLoop(lower.x, lower.y) - guardedLoop(in.x, in.y));
    }
  }
}

TEST_P(ControlFlow, FeaturesChooseWhatIsReadAndDone) {
  EXPECT_EQ(kernel->probe(state).inputs[shader::kAtPixel], 0b011u);
  EXPECT_FALSE(kernel->probe(state).discards);

  setFeatures(kAddsZ | kDiscards);
  EXPECT_EQ(kernel->probe(state).inputs[shader::kAtPixel], 0b111u);
  EXPECT_EQ(kernel->probe(state).inputs[shader::kAtRightNeighbor], 0b011u);
  EXPECT_TRUE(kernel->probe(state).discards);
  runOnRandomInputs(1);
  for (std::size_t lane = 0; lane < batch.count; ++lane) {
    EXPECT_EQ(batch.outputs[6][lane], inputs[shader::kAtPixel][2][lane] + 1.0f);
    EXPECT_EQ(std::bit_cast<std::uint32_t>(batch.outputs[shader::kDiscardRow][lane]) != 0,
              inputAt(lane).x > inputAt(lane).y);
  }
}

INSTANTIATE_TEST_SUITE_P(Kernels, ControlFlow,
                         testing::Combine(testing::Values(SimdLevel::Baseline, SimdLevel::Avx2, SimdLevel::Avx512),
                                          testing::Bool()),
                         [](const auto& instance) {
                           return std::string(toString(std::get<SimdLevel>(instance.param))) +
                                  (std::get<bool>(instance.param) ? "Interpreted" : "");
                         });

}  // namespace
}  // namespace marsh::software
