#include <marshlight/scene/primitives.h>

#include "drivers/canvas.h"
#include "drivers/unvalidated.h"
#include "support/allocations.h"

namespace marsh::test {
namespace {

// The validation layers allocate for every command.
class SteadyFrames : Unvalidated, public Canvas {};

TEST_P(SteadyFrames, AllocateNothing) {
  Dice dice(1);
  std::vector<glm::mat4x3> transforms(2000);
  for (glm::mat4x3& transform : transforms) transform = placed(dice.inCube(-1, 1), dice.inCube(-0.1f, 0.1f));
  const std::vector<Light> lights(3, {.type = LightType::Point});
  view.lights = lights;
  const auto cube = createCubeMesh();
  const auto target = Texture::createRenderTarget({32, 32});
  const auto textured = Material::create();
  textured->baseColorMap.texture = target;
  textured->normalMap.texture = solidTexture(kBlue);
  const auto changing = Material::create({.shading = Shading::Lambert, .doubleSided = true});

  const auto drawFrame = [&] {
    driver.beginScene();
    driver.setView(view);
    driver.setRenderTarget(target);
    for (int draw = 0; draw < 300; ++draw) {
      changing->baseColor.r = static_cast<float>(draw) / 300;
      changing->alphaMode = static_cast<AlphaMode>(draw % 3);
      driver.drawMesh(*cube, *changing, transforms[draw]);
    }
    driver.setRenderTarget(nullptr);
    driver.drawMeshInstances(*cube, *textured, transforms);
    driver.endScene();
    driver.finish();
  };
  const auto countAllocations = [&](int frames) {
    const std::size_t before = getAllocationCount();
    for (int frame = 0; frame < frames; ++frame) drawFrame();
    return getAllocationCount() - before;
  };
  EXPECT_GT(countAllocations(3), 0u);
  EXPECT_EQ(countAllocations(10), 0u);
}

INSTANTIATE_TEST_SUITE_P(, SteadyFrames,
                         testing::Values(DriverType::Null, DriverType::OpenGL, DriverType::Vulkan,
                                         DriverType::Software),
                         nameDriver);

}  // namespace
}  // namespace marsh::test
