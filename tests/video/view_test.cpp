#include <glm/geometric.hpp>

#include <limits>

#include "support/expect_error.h"
#include "video/recorder.h"

namespace marsh::test {
namespace {

constexpr float kNan = std::numeric_limits<float>::quiet_NaN();

class Views : public DriverTest {
 public:
  shaders::ViewUniforms lightWith(std::span<const Light> lights) {
    view.lights = lights;
    return drawOnce().getView();
  }
};

TEST_F(Views, AreRelativeToTheCameraWithTheTopAtMinusOne) {
  // At (100, 20, 3), looking along -X.
  view.view = {{0, 0, 1, 0}, {0, 1, 0, 0}, {-1, 0, 0, 0}, {3, -20, -100, 1}};
  const std::vector<Light> lights = {{.type = LightType::Point, .position = {101, 22, 6}}};
  const shaders::ViewUniforms uniforms = lightWith(lights);
  EXPECT_EQ(uniforms.cameraPosition, glm::vec3(100, 20, 3));
  EXPECT_EQ(uniforms.cameraBackward, glm::vec3(1, 0, 0));
  EXPECT_EQ(drawOnce().getLocalLight(0).position, glm::vec3(1, 2, 3));
  EXPECT_EQ(uniforms.perspective, 1.0f);
  const glm::vec4 topRight = uniforms.viewProjection * glm::vec4(-2, 2, -2, 1);
  EXPECT_EQ(glm::vec2(topRight) / topRight.w, glm::vec2(1, -1));

  view.projection = flatProjection();
  EXPECT_EQ(drawOnce().getView().perspective, 0.0f);
}

TEST_F(Views, ThatCannotBeUsedAreRefusedAndLeaveTheLastOne) {
  const auto pass = frame([&] {
    EXPECT_TRUE(failsWith([&] { driver.setView({.view = glm::mat4(0.0f)}); }, {"setView", "no inverse"}));
    EXPECT_TRUE(failsWith([&] { driver.setView({.view = glm::mat4(kNan)}); }, {"view matrix", "finite"}));
    EXPECT_TRUE(failsWith([&] { driver.setView({.projection = glm::mat4(kNan)}); }, {"projection", "finite"}));
    EXPECT_TRUE(failsWith([&] { driver.setView({.exposure = -1.0f}); }, {"exposure", "-1"}));
    EXPECT_TRUE(failsWith([&] { driver.setView({.environmentIntensity = kNan}); }, {"environmentIntensity"}));
    EXPECT_TRUE(failsWith([&] { driver.setView({.ambientLight = {0, kNan, 0}}); }, {"ambientLight"}));
    driver.drawMesh(*mesh, *material);
  });
  EXPECT_EQ(pass.getView().perspective, 1.0f);
}

TEST_F(Views, SkipLightsThatAreDarkOrNotFinite) {
  const std::vector<Light> lights = {{.intensity = 0.0f},
                                     {.intensity = kNan},
                                     {.direction = {0, 0, 0}},
                                     {.type = LightType::Point, .position = {kNan, 0, 0}},
                                     {.type = LightType::Spot, .outerConeAngle = kNan},
                                     {.direction = {0, -5, 0}}};
  const shaders::ViewUniforms uniforms = lightWith(lights);
  EXPECT_EQ(uniforms.sharedLightCount, 0);
  ASSERT_EQ(uniforms.directionalLightCount, 1);
  EXPECT_EQ(uniforms.directionalLights[0].towardsLight, glm::vec3(0, 1, 0));
  EXPECT_TRUE(log.empty());
}

TEST_F(Views, KeepTheBrightestDirectionalLightsAndWarnOnce) {
  std::vector<Light> lights(20);
  for (int index = 0; index < 20; ++index) lights[index].intensity = static_cast<float>(index * 7 % 20 + 1);
  lightWith(lights);
  const shaders::ViewUniforms uniforms = lightWith(lights);
  ASSERT_EQ(uniforms.directionalLightCount, shaders::kMaxDirectionalLights);
  for (const auto& light : uniforms.directionalLights) EXPECT_GT(light.illuminance.r, 12.0f);
  ASSERT_EQ(log.size(), 1u);
  EXPECT_NE(log[0].find("8 directional lights"), std::string::npos);
}

TEST_F(Views, KeepTheNearestLocalLightsThatReachIntoThem) {
  std::vector<Light> lights(50, {.type = LightType::Point, .intensity = 1e6f, .position = {0, 0, 3}, .range = 1.0f});
  for (int index = 0; index < 2000; ++index) {
    lights.push_back({.type = LightType::Point, .position = {0, 0, -1 - index * 7 % 2000}});
  }
  const shaders::ViewUniforms uniforms = lightWith(lights);
  ASSERT_EQ(uniforms.sharedLightCount, 1024);
  for (int index = 0; index < uniforms.sharedLightCount; ++index) {
    const shaders::LocalLight light = recording.passes.back().getLocalLight(index);
    EXPECT_LT(light.position.z, 0.0f);
    EXPECT_GE(light.position.z, -1024.0f);
  }
}

}  // namespace
}  // namespace marsh::test
