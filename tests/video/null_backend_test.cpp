#include "null/null_backend.h"

#include <vector>

#include "support/expect_error.h"
#include "video/builtin_shaders.h"

namespace marsh::test {
namespace {

class NullBackend : public testing::Test {
 public:
  NullBackend() {
    backend->resize({4, 4}, 1);
    draw.pipeline.program = &shaders::unlit;
    draw.geometry = backend->createGeometry(geometry);
    draw.uniforms = {{{0, 64}, {256, 64}, {0, 64}}};
    draw.viewport = {0, 0, 2, 2};
  }

  void execute(const Draw& only, TextureHandle target = {}) const {
    backend->execute({target, Color(), false, uniforms, instances, {&only, 1}});
  }

  std::unique_ptr<Backend> backend = createNullBackend();
  std::vector<float> vertices = std::vector(9, 0.0f);
  std::vector<std::uint32_t> indices = {0, 1, 2};
  GeometryDescription geometry{.stride = 3, .attributes = {{{0, 3}}}, .vertices = vertices, .indices = indices};
  std::vector<std::byte> uniforms = std::vector(320, std::byte());
  std::vector<glm::mat4x3> instances = {glm::mat4x3(1.0f)};
  Draw draw;
};

TEST_F(NullBackend, RefusesBadGeometry) {
  const auto create = [&] { backend->createGeometry(geometry); };
  indices[2] = 3;
  EXPECT_TRUE(failsWith(create, {"index"}));
  geometry.topology = Topology::Lines;
  EXPECT_TRUE(failsWith(create, {"whole primitives"}));
  geometry.attributes[1] = {2, 2};
  EXPECT_TRUE(failsWith(create, {"attribute"}));
  geometry.stride = 4;
  EXPECT_TRUE(failsWith(create, {"vertex is incomplete"}));
}

TEST_F(NullBackend, RefusesBadLevels) {
  const auto create = [&](std::initializer_list<std::size_t> areas) {
    std::vector<std::span<const std::byte>> levels;
    for (const std::size_t area : areas) levels.emplace_back(std::span(uniforms).first(area * 4));
    backend->createTexture({TextureFormat::Srgb8, {3, 5}, levels});
  };
  create({15});
  create({15, 2, 1});
  EXPECT_TRUE(failsWith([&] { create({15, 2}); }, {"1x1"}));
  EXPECT_TRUE(failsWith([&] { create({15, 6, 1}); }, {"wrong size"}));
  EXPECT_TRUE(failsWith([&] { create({15, 2, 1, 1}); }, {"wrong size"}));
}

TEST_F(NullBackend, RefusesBadPasses) {
  execute(draw);
  EXPECT_TRUE(failsWith([&] { backend->execute({}); }, {"depth"}));
  const TextureHandle target = backend->createTarget({2, 2}, 1, TargetFormat::Color);
  const auto isRefused = [&](const auto& damage, std::string_view word) {
    Draw damaged = draw;
    damage(damaged);
    return failsWith([&] { execute(damaged, target); }, {word});
  };
  EXPECT_TRUE(isRefused([](Draw& bad) { bad.firstInstance = 1; }, "instances"));
  EXPECT_TRUE(isRefused([](Draw& bad) { bad.uniforms[1].size = 65; }, "out of range"));
  EXPECT_TRUE(isRefused([](Draw& bad) { bad.uniforms[1].offset = 64; }, "aligned"));
  EXPECT_TRUE(isRefused([](Draw& bad) { bad.pipeline.hasExtras = true; }, "extras"));
  EXPECT_TRUE(isRefused([](Draw& bad) { bad.viewport.x = 1; }, "viewport"));
  EXPECT_TRUE(isRefused([](Draw& bad) { bad.pipeline.program = nullptr; }, "program"));
  EXPECT_TRUE(isRefused([&](Draw& bad) { bad.textures[3].texture = target; }, "own target"));
  EXPECT_TRUE(isRefused([&](Draw& bad) { backend->destroyGeometry(bad.geometry); }, "stale"));
}

}  // namespace
}  // namespace marsh::test
