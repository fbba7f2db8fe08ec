// Runs each expression of cases.glsl through the backends, at every pixel of a small target.

#include <gtest/gtest.h>
#include <marshlight/core/logger.h>

#include <algorithm>
#include <bit>
#include <cmath>
#include <random>

#include "common/vulkan_loader.h"
#include "core/job_pool.h"
#include "headless/headless_context.h"
#include "opengl/opengl_backend.h"
#include "shader/cases.h"
#include "shader/limits.h"
#include "software/software_backend.h"
#include "support/allocations.h"
#include "support/expect_error.h"
#include "vulkan/vulkan_backend.h"

namespace marsh::shaders {
extern const ShaderProgram cases;
extern const ShaderProgram solid;
}  // namespace marsh::shaders

namespace marsh::test {
namespace {

/// Its two tiles leave batches that are not full.
constexpr Size kSize{67, 23};
constexpr int kPixelCount = kSize.width * kSize.height;
using Words = std::vector<std::uint32_t>;

std::vector<glm::vec4> makeInputs(const Case& chosen) {
  std::mt19937 random(chosen.line);
  std::vector<glm::vec4> inputs(kPixelCount);
  for (glm::vec4& input : inputs) {
    for (int part = 0; part < 4; ++part) {
      const double value = chosen.low + (chosen.high - chosen.low) * static_cast<double>(random()) * 0x1p-32;
      input[part] = static_cast<float>(chosen.isWord ? std::round(value) : value);
    }
  }
  inputs.front() = glm::vec4(static_cast<float>(chosen.high));
  return inputs;
}

ShaderProgram withoutKernels(ShaderProgram program) {
  program.kernels = nullptr;
  return program;
}

class CaseRunner {
 public:
  explicit CaseRunner(std::unique_ptr<Backend> opened) : backend(std::move(opened)) {
    const glm::vec2 size(kSize.width, kSize.height);
    const std::array vertices = {-1.0f,      -1.0f, 0.0f,  0.0f, 3.0f, -1.0f,
                                 2 * size.x, 0.0f,  -1.0f, 3.0f, 0.0f, 2 * size.y};
    const std::array<std::uint32_t, 3> indices = {0, 1, 2};
    draw_.geometry =
        backend->createGeometry({.stride = 4, .attributes = {{{0, 4}}}, .vertices = vertices, .indices = indices});
    draw_.uniforms.fill({0, sizeof(glm::ivec4)});
    draw_.textures[0].texture = makeTexture();
    draw_.viewport = {0, 0, kSize.width, kSize.height};
    target_ = backend->createTarget(kSize, 1, TargetFormat::Bytes);
  }

  void draw(const ShaderProgram& program, int line, std::span<const glm::vec4> inputs) {
    const glm::ivec4 choice(line, kSize.width, 0, 0);
    const glm::mat4x3 instance(1.0f);
    draw_.pipeline = {.program = &program, .cullBackFaces = false};
    backend->execute({.target = target_,
                      .clear = std::bit_cast<Color>(kDiscarded),
                      .uniforms = std::as_bytes(std::span(&choice, 1)),
                      .instances = {&instance, 1},
                      .draws = {&draw_, 1},
                      .data = inputs});
  }

  Words read() {
    const Image image = backend->readPixels(target_);
    Words words(kPixelCount);
    std::ranges::transform(image.getPixels(), words.begin(),
                           [](Color bytes) { return std::bit_cast<std::uint32_t>(bytes); });
    return words;
  }

  Words run(const ShaderProgram& program, const Case& chosen) {
    draw(program, chosen.line, makeInputs(chosen));
    return read();
  }

  std::unique_ptr<Backend> backend;

 private:
  [[nodiscard]] TextureHandle makeTexture() const {
    std::array<std::vector<Color>, 4> texels;
    std::array<std::span<const std::byte>, 4> levels;
    Size size{8, 4};
    for (int level = 0; level < 4; ++level, size = halve(size)) {
      for (int texel = 0; texel < size.width * size.height; ++texel) {
        texels[level].push_back(
            {static_cast<std::uint8_t>(texel % size.width + 8 * (texel / size.width) + 50 * level), 0, 0});
      }
      levels[level] = std::as_bytes(std::span(texels[level]));
    }
    return backend->createTexture({TextureFormat::Unorm8, {8, 4}, levels});
  }

  Draw draw_;
  TextureHandle target_;
};

/// The largest difference, as a share of the expected result where that is over 1.
template <class Expect>
double measureError(const Case& chosen, const Words& results, const Expect& expectAt) {
  double worst = 0.0;
  for (std::size_t pixel = 0; pixel < results.size(); ++pixel) {
    const double expected = expectAt(pixel);
    const double error = std::abs(chosen.read(results[pixel]) - expected) / std::max(std::abs(expected), 1.0);
    if (std::isnan(error)) return error;
    worst = std::max(worst, error);
  }
  return worst;
}

class Language : public testing::Test {
 public:
  std::unique_ptr<Backend> open(DriverType type) {
    if (type == DriverType::OpenGL) return createOpenGLBackend(createHeadlessContext(), logger, GlRenderers::Any);
    if (type == DriverType::Vulkan) return createVulkanBackend(std::make_unique<VulkanLoader>(), logger, {});
    return createSoftwareBackend(nullptr, jobs, SimdLevel::Best);
  }

  Logger logger;
  JobPool jobs{1};
  const ShaderProgram interpreted = withoutKernels(shaders::cases);
  const std::vector<Case> cases = listCases();
};

TEST_F(Language, AgreesWithTheCLibraryWithinTheStatedErrors) {
  CaseRunner runner(open(DriverType::Software));
  for (const Case& chosen : cases) {
    const std::vector<glm::vec4> inputs = makeInputs(chosen);
    const auto expectAt = [&](std::size_t pixel) { return chosen.expect(inputs[pixel]); };
    EXPECT_LE(measureError(chosen, runner.run(shaders::cases, chosen), expectAt), chosen.error) << chosen.text;
  }
}

TEST_F(Language, GivesTheSameBitsCompiledAndInterpretedOnEachInstructionSet) {
  CaseRunner reference(createSoftwareBackend(nullptr, jobs, SimdLevel::Baseline));
  for (const SimdLevel level : {SimdLevel::Baseline, SimdLevel::Avx2, SimdLevel::Avx512}) {
    std::optional<CaseRunner> runner;
    // The CPU may lack it.
    if (failsWith([&] { runner.emplace(createSoftwareBackend(nullptr, jobs, level)); }, {"does not have"})) continue;
    for (const Case& chosen : cases) {
      const Words expected = reference.run(shaders::cases, chosen);
      EXPECT_TRUE(runner->run(shaders::cases, chosen) == expected) << chosen.text << ", " << toString(level);
      EXPECT_TRUE(runner->run(interpreted, chosen) == expected) << chosen.text << ", interpreted, " << toString(level);
    }
  }
}

TEST_F(Language, AgreesWithVulkanAndOpenGL) {
  // Vulkan allows a sine to be off by 2^-11. What is exact here, and so all control flow, must be exact there.
  constexpr double kGpuError = 1e-3;
  CaseRunner software(open(DriverType::Software));
  for (const DriverType type : {DriverType::Vulkan, DriverType::OpenGL}) {
    CaseRunner runner(open(type));
    for (const Case& chosen : cases) {
      const Words expected = software.run(interpreted, chosen);
      const auto expectAt = [&](std::size_t pixel) { return chosen.read(expected[pixel]); };
      EXPECT_LE(measureError(chosen, runner.run(shaders::cases, chosen), expectAt),
                chosen.error == 0.0 ? 0.0 : kGpuError)
          << chosen.text << ", " << toString(type);
    }
  }
}

TEST_F(Language, EndsNestedEndlessLoopsAtTheLimit) {
  CaseRunner runner(open(DriverType::Software));
  const Words turns(kPixelCount, shader::kMaxLoopRepeats + 1);
  EXPECT_TRUE(runner.run(shaders::cases, {.line = -1}) == turns);
  EXPECT_TRUE(runner.run(interpreted, {.line = -1}) == turns);
}

TEST_F(Language, DiscardedPixelsUseUpNoRepeats) {
  CaseRunner runner(open(DriverType::Software));
  const Case stuckIfDiscarded{.line = -2, .high = 1.0};
  Words expected;
  for (const glm::vec4& input : makeInputs(stuckIfDiscarded)) {
    expected.push_back(input.x < 0.5f ? kDiscarded : std::bit_cast<std::uint32_t>(2.5f));
  }
  EXPECT_TRUE(runner.run(shaders::cases, stuckIfDiscarded) == expected);
  EXPECT_TRUE(runner.run(interpreted, stuckIfDiscarded) == expected);
}

TEST_F(Language, AForgottenProgramFinishesItsDrawsAndAnotherCanTakeItsPlace) {
  for (const DriverType type : {DriverType::Software, DriverType::Vulkan, DriverType::OpenGL}) {
    CaseRunner runner(open(type));
    const Words expected = runner.run(shaders::cases, cases[0]);
    ShaderProgram program = interpreted;
    runner.draw(program, cases[0].line, makeInputs(cases[0]));
    runner.backend->forgetProgram(program);
    runner.backend->forgetProgram(program);
    program = withoutKernels(shaders::solid);
    EXPECT_TRUE(runner.read() == expected) << toString(type);
    EXPECT_TRUE(runner.run(program, cases[0]) == Words(kPixelCount, 0xff00ff00)) << toString(type);
    EXPECT_TRUE(runner.run(shaders::cases, cases[0]) == expected) << toString(type);
  }
}

TEST_F(Language, TheInterpreterAllocatesOnlyOnceAndFreesWhatIsForgotten) {
  CaseRunner runner(createSoftwareBackend(nullptr, jobs, SimdLevel::Best));
  const std::vector<glm::vec4> inputs = makeInputs(cases[0]);
  const auto drawAndForget = [&] {
    runner.draw(interpreted, cases[0].line, inputs);
    const std::size_t allocations = getAllocationCount();
    runner.draw(interpreted, cases[1].line, inputs);
    EXPECT_EQ(getAllocationCount(), allocations);
    const std::size_t inUse = getHeapBytes();
    runner.backend->forgetProgram(interpreted);
    EXPECT_LT(getHeapBytes(), inUse);
    return getHeapBytes();
  };
  const std::size_t afterFirst = drawAndForget();
  EXPECT_EQ(drawAndForget(), afterFirst);
}

TEST_F(Language, AProgramThatCannotBeLoweredIsNamed) {
  CaseRunner runner(open(DriverType::Software));
  ShaderProgram broken = interpreted;
  broken.fragmentSpirv = broken.fragmentSpirv.subspan(1);
  EXPECT_TRUE(failsWith([&] { runner.run(broken, cases[0]); }, {"software driver", "\"cases\"", "not SPIR-V"}));
  EXPECT_TRUE(runner.run(interpreted, cases[0]) == runner.run(shaders::cases, cases[0]));
}

}  // namespace
}  // namespace marsh::test
