#include "drivers/canvas.h"

namespace marsh::test {
namespace {

// Each sliver is binned in hundreds of tiles, so together they overflow a wave of the software driver.
TEST(SoftwareWaves, KeepOrderAndDepthInAPassThatIsTooLargeForOne) {
  constexpr int kWidth = kMaxImageSide;
  constexpr int kSlivers = 12000;
  const Ref<Device> device = openDevice({.driver = DriverType::Software, .size = {kWidth, 2}});
  const auto at = [](float x, float y, float z) { return glm::vec3(x / kWidth * 2 - 1, 1 - y, z); };
  const auto colorOf = [](int sliver) { return Color::fromRgb(sliver * 0x1357u); };

  // Sliver N covers row 0 from pixel N on. The first is nearest, and ends at pixel 100.
  MeshData data;
  for (int sliver = 0; sliver < kSlivers; ++sliver) {
    const auto x = static_cast<float>(sliver);
    const float z = sliver == 0 ? 1.0f : 0.0f;
    data.positions.insert(data.positions.end(), {at(x, 0, z), at(x, 1, z), at(sliver == 0 ? 100 : kWidth, 0.5f, z)});
    data.colors.insert(data.colors.end(), 3, colorOf(sliver).toLinear());
  }
  const Ref<Mesh> mesh = Mesh::create(data);
  VideoDriver& driver = device->getVideoDriver();
  driver.beginScene(kBlue);
  driver.setView({.projection = flatProjection()});
  driver.drawMesh(*mesh, *unlit());
  driver.setView({.projection = flatProjection()});
  driver.drawMesh(*Mesh::create(squareData()), *unlit({1, 0, 0, 1}), placed({0, 0, -1}));
  driver.endScene();

  const Image expected = makeImage(
      {kWidth, 2}, [&](int x, int y) { return y == 1 ? kRed : colorOf(x < 100 ? 0 : std::min(x, kSlivers - 1)); });
  EXPECT_TRUE(isNear(driver.readPixels(), expected, 0));
}

}  // namespace
}  // namespace marsh::test
