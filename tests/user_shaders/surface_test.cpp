#include <marshlight/video/post_effect.h>

#include "branches.glsl.h"
#include "drivers/canvas.h"
#include "probe.glsl.h"
#include "shift.glsl.h"
#include "support/allocations.h"
#include "support/expect_error.h"

namespace marsh::test {
namespace {

/// The values of `show` in probe.glsl.
enum Show : int { kPlain, kArray, kPicture, kNumbers, kAttributes, kScreen, kWorld, kCamera, kNormal, kPlace, kColor };

Ref<Material> makeProbe() {
  auto material = Material::create();
  material->setShader(createProbeShader());
  return material;
}

/// The attributes are not in the shader's order.
MeshData probeSquare() {
  MeshData data = squareData();
  const auto fill = [](const glm::vec4& value) { return std::vector(4, value); };
  data.customAttributes = {
      {"second", fill({0.75f, 0, 0, 0})}, {"other", fill({1, 1, 1, 1})}, {"first", fill({0.1f, 0.4f, 1, 1})}};
  return data;
}

class SurfaceShader : public Canvas {
 protected:
  Image show(Show what, const glm::mat4& transform = glm::mat4(1.0f)) {
    probe->setParameter("show", static_cast<int>(what));
    return render([&] { driver.drawMesh(*square, *probe, transform); });
  }
  testing::AssertionResult shows(Show what, const glm::dvec3& linear) {
    return isNear(show(what), filled(encode(linear)), 1);
  }

  Ref<Material> probe = makeProbe();
  Ref<Mesh> square = Mesh::create(probeSquare());
};
MARSHLIGHT_ON_EVERY_DRIVER(SurfaceShader);

TEST_P(SurfaceShader, ReadsItsDefaultsAndThenWhatIsSet) {
  EXPECT_TRUE(shows(kPlain, {0.5, 0.25, 1.0}));
  EXPECT_TRUE(shows(kArray, {0.1, 0.2, 0.3}));
  probe->setParameter("view", false);
  EXPECT_TRUE(shows(kPlain, {0.25, 0.5, 0.5}));
  probe->setParameter("distance", 1);
  probe->setParameter("pair", glm::vec2(0.2f, 0.7f));
  EXPECT_TRUE(shows(kPlain, {1.0, 0.2, 0.7}));
  probe->setParameter("steps", 0.4, 1);
  probe->setParameter("bend", placed({0.5f, 0.0f, 0.0f}, glm::vec3(2.0f)));
  EXPECT_TRUE(shows(kArray, {0.7, 0.8, 0.6}));
}

TEST_P(SurfaceShader, ReadsTexturesAsColorsOrAsData) {
  EXPECT_TRUE(shows(kPicture, {1.0, 1.0, 1.0}));
  const Ref<Texture> texture = solidTexture({51, 102, 204});
  probe->setTexture("picture", texture);
  probe->setTexture("numbers", texture);
  EXPECT_TRUE(shows(kPicture, decode({51, 102, 204})));
  EXPECT_TRUE(shows(kNumbers, {0.2, 0.4, 0.8}));
}

TEST_P(SurfaceShader, FindsAttributesByName) {
  EXPECT_TRUE(shows(kAttributes, {0.1, 0.4, 0.75}));
  driver.beginScene();
  driver.setView(view);
  EXPECT_TRUE(failsWith([&] { drawSquare(*probe); }, {"probe.glsl", "\"first\"", "lacks"}));
}

TEST_P(SurfaceShader, KnowsTheTimeAndWhereItIs) {
  view.time = 0.5f;
  const auto onScreen = [](int x, int y) { return encode({(x + 0.5) / 64, (y + 0.5) / 64, 0.5}); };
  EXPECT_TRUE(isNear(show(kScreen), expect(onScreen), 1));
  EXPECT_TRUE(shows(kNormal, {0.5, 0.5, 1.0}));
  EXPECT_TRUE(shows(kColor, {0.5, 0.25, 1.0}));
  EXPECT_TRUE(isNear(show(kPlace, placed({0.25f, 0.5f, 0.75f})).getPixel(40, 16), encode({0.25, 0.5, 0.75}), 1));

  view.view = placed({0.0f, 0.0f, -0.6f});
  EXPECT_TRUE(shows(kCamera, {0.0, 0.0, 0.6}));
  EXPECT_TRUE(isNear(show(kWorld), expect([&](int x, int y) { return encode({centerOf(x, y) * 0.5 + 0.5, 0.5}); }), 1));
}

TEST_P(SurfaceShader, EachDrawKeepsItsValuesEvenIfTheShaderDies) {
  const Image image = render([&] {
    for (int x = 0; x < 64; ++x) {
      probe->setParameter("color", glm::vec3(static_cast<float>(x % 8) / 8.0f));
      driver.drawMesh(*square, *probe, onPixel(x, 0));
    }
    probe = nullptr;
  });
  for (int x = 0; x < 64; ++x) EXPECT_TRUE(isNear(image.getPixel(x, 0), encode(glm::dvec3(x % 8 / 8.0)), 1));
  EXPECT_EQ(driver.getStatistics().drawCalls, 8u);
}

TEST_P(SurfaceShader, PicturesShadowsAndSurfacesAgreeOnItsShape) {
  // It moves right by a quarter of the view, and loses its own right half and its lowest quarter.
  probe->setParameter("push", 2.5);
  probe->setTexture("numbers", solidTexture({51, 0, 0}));
  probe->setParameter("cut", 0.5);
  probe->setParameter("fade", 0.75);
  probe->alphaMode = AlphaMode::Mask;
  const auto isInside = [](int x, int y) { return x >= 16 && x < 48 && y < 48; };
  EXPECT_TRUE(isNear(show(kPicture), expect([&](int x, int y) { return isInside(x, y) ? kWhite : kBlack; }), 0));

  const SurfaceImages surfaces = driver.readSurfaces({64, 64}, [&] {
    driver.setView(view);
    driver.drawMesh(*square, *probe, glm::mat4(1.0f), {.id = 7});
  });
  for (int at = 0; at < 64 * 64; ++at) ASSERT_EQ(surfaces.ids[at], isInside(at % 64, at / 64) ? 7u : 0u) << at;

  const Light sun{.shadow = {.enabled = true, .resolution = 512}};
  view.lights = {&sun, 1};
  const Image shadowed = render([&] {
    drawSquare(*Material::create({.shading = Shading::Lambert}), placed({0.0f, 0.0f, -2.0f}));
    driver.drawMesh(*square, *probe, glm::mat4(1.0f), {.shadowOnly = true});
    probe->setParameter("cut", 2.0);
  });
  for (int y = 8; y < 64; y += 16) {
    for (int x = 8; x < 64; x += 16) EXPECT_EQ(shadowed.getPixel(x, y).r < 50, isInside(x, y)) << x << ", " << y;
  }
}

TEST_P(SurfaceShader, DrawsPointsThatCannotBeLit) {
  const auto material = Material::create({.baseColor = {0, 1, 0, 1}, .pointSize = 4.0f});
  material->setShader(createBranchesShader());
  material->setParameter("limit", 0);
  const MeshData point{.topology = Topology::Points, .positions = {{0, 0, 0}}};
  EXPECT_EQ(countPixels(render(point, *material), kGreen), 16);
}

TEST(UserShaders, ASteadyFrameAllocatesNothing) {
  const Ref<Device> device = openDevice({.driver = DriverType::Software, .size = {64, 64}, .threads = 1});
  VideoDriver& driver = device->getVideoDriver();
  driver.setPostEffects({PostEffect::create(createShiftShader()), PostEffect::create(createShiftShader())});
  const Ref<Material> probe = makeProbe();
  const Ref<Mesh> square = Mesh::create(probeSquare());
  std::size_t before = 0;
  for (int frame = 0; frame < 5; ++frame) {
    before = getAllocationCount();
    driver.beginScene();
    driver.setView({.projection = flatProjection()});
    probe->setParameter("distance", frame);
    driver.drawMesh(*square, *probe);
    driver.endScene();
  }
  EXPECT_EQ(getAllocationCount(), before);
}

TEST(UserShaders, AMarginWidensTheBoxOfAMesh) {
  const Ref<Mesh> mesh = Mesh::create(squareData(), 0.5f);
  EXPECT_EQ(mesh->getBounds().max, glm::vec3(1.5f, 1.5f, 0.5f));
  MeshData skinned = squareData();
  skinned.joints.assign(4, glm::u16vec4(0));
  skinned.jointWeights.assign(4, {1, 0, 0, 0});
  mesh->update(skinned);
  const glm::mat4x3 joint(placed({0, 0, 3}));
  EXPECT_EQ(mesh->getBounds().min, glm::vec3(-1.5f, -1.5f, -0.5f));
  EXPECT_EQ(mesh->getBounds({.joints = {&joint, 1}}).min, glm::vec3(-1.5f, -1.5f, 2.5f));
  EXPECT_TRUE(failsWith([] { Mesh::create(squareData(), -1.0f); }, {"margin"}));
}

TEST(UserShaders, AWrongNameOrValueIsRefusedAndChangesNothing) {
  const Ref<Material> probe = makeProbe();
  EXPECT_TRUE(failsWith([&] { probe->setParameter("colour", 1); }, {"probe.glsl", "\"colour\"", "distance, color"}));
  EXPECT_TRUE(failsWith([&] { probe->setParameter("color", glm::vec4(1)); }, {"\"color\"", "vec3, not vec4"}));
  EXPECT_TRUE(failsWith([&] { probe->setParameter("show", 0.5); }, {"int, not float"}));
  EXPECT_TRUE(failsWith([&] { probe->setParameter("steps", 1, 3); }, {"no element 3"}));
  EXPECT_TRUE(failsWith([&] { probe->setParameter("distance", 1e39); }, {"not finite"}));
  EXPECT_TRUE(failsWith([&] { probe->setParameter("color", glm::vec3(NAN)); }, {"not finite"}));
  EXPECT_TRUE(failsWith([&] { probe->setTexture("color", nullptr); }, {"no texture", "picture, numbers"}));
  EXPECT_TRUE(failsWith([&] { probe->setShader(createShiftShader()); }, {"shift.glsl", "post effect"}));
  EXPECT_TRUE(std::ranges::equal(probe->getParameterWords(), createProbeShader()->getInterface().defaults));
  EXPECT_TRUE(probe->getParameter("distance") == ShaderValue(0.25));

  probe->setShader(nullptr);
  EXPECT_TRUE(failsWith([&] { probe->setParameter("show", 1); }, {"setShader"}));
  EXPECT_TRUE(failsWith([&] { PostEffect::create(createProbeShader()); }, {"probe.glsl", "surface shader"}));
  EXPECT_TRUE(failsWith([&] { PostEffect::create(nullptr); }, {"null"}));
}

}  // namespace
}  // namespace marsh::test
