#include <marshlight/scene/scene_manager.h>
#include <marshlight/video/shader_compiler.h>

#include "branches.glsl.h"
#include "drivers/canvas.h"
#include "support/expect_error.h"
#include "support/scratch_folder.h"

namespace marsh::test {
namespace {

#define SKIP_WITHOUT_COMPILER() \
  if (!canCompileShaders()) GTEST_SKIP() << "this build has no run-time shader compiler"

Ref<Material> withShader(Ref<Shader> shader, const MaterialProperties& properties = {}) {
  auto material = Material::create(properties);
  material->setShader(std::move(shader));
  return material;
}

/// A ball and its shadow.
Image drawBranches(const CreationParameters& parameters, Ref<Shader> shader) {
  const Ref<Device> device = openDevice(parameters);
  const Ref<Material> material = withShader(std::move(shader));
  material->setTexture("palette", Texture::create(Dice(2).noise({8, 8})));
  SceneManager& scene = device->getSceneManager();
  scene.addSphere({.radius = 1.0f}, material);
  scene.addPlane({.size = {6.0f, 6.0f}})->setPosition({0.0f, -1.0f, 0.0f});
  scene.addLight({.direction = {0.4f, -1.0f, -0.7f}, .shadow = {.enabled = true, .resolution = 256}});
  scene.setEnvironmentIntensity(0.5f);
  scene.addCamera({0.0f, 1.0f, 3.0f});
  VideoDriver& driver = device->getVideoDriver();
  driver.beginScene();
  scene.drawAll();
  driver.endScene();
  return driver.readPixels();
}

TEST(ShaderCompiler, DivergentCodeDrawsAlikeHoweverItIsCompiledAndRun) {
  const auto on = [](DriverType driver) { return CreationParameters{.driver = driver, .size = {192, 192}}; };
  const Image ahead = drawBranches(on(DriverType::Software), createBranchesShader());
  EXPECT_GT(psnr(ahead, drawBranches(on(DriverType::Vulkan), createBranchesShader())), 38.0);
  EXPECT_GT(psnr(ahead, drawBranches(on(DriverType::OpenGL), createBranchesShader())), 38.0);
  SKIP_WITHOUT_COMPILER();

  const Ref<Shader> loaded = loadShader(FileSystem(), MARSHLIGHT_TEST_SHADERS "/branches.glsl");
  EXPECT_TRUE(isNear(drawBranches(on(DriverType::Software), loaded), ahead, 0));
  EXPECT_GT(psnr(ahead, drawBranches(on(DriverType::Vulkan), loaded)), 38.0);
  const Ref<Shader> idle = compileShader("uniform sampler2D palette; void surface(inout Surface s) {}");
  EXPECT_LT(psnr(ahead, drawBranches(on(DriverType::Software), idle)), 20.0);
}

class LoadedShader : public Canvas {};
MARSHLIGHT_ON_EVERY_DRIVER(LoadedShader);

TEST_P(LoadedShader, ThatChangesNothingDrawsAsTheMaterialDoes) {
  SKIP_WITHOUT_COMPILER();
  const Light sun{.direction = {0.3f, -0.2f, -1.0f}};
  view.lights = {&sun, 1};
  view.environmentIntensity = 0.5f;
  view.fog = {.mode = FogMode::Linear, .start = 0.0f, .end = 9.0f};
  view.view = placed({0.0f, 0.0f, -2.0f});
  for (const auto& [word, shading] :
       {std::pair("pbr", Shading::Pbr), {"classic", Shading::BlinnPhong}, {"unlit", Shading::Unlit}}) {
    const auto material = Material::create({.shading = shading, .emissive = glm::vec3(0.1f), .clearcoat = 0.5f});
    material->baseColorMap = {.texture = Texture::create(Dice(3).noise({8, 8})), .transform = {.rotation = 0.3f}};
    material->normalMap.texture = solidTexture({160, 110, 240});
    const Image plain = renderSquare(*material);
    material->setShader(
        compileShader("shading " + std::string(word) + "; uniform float unused = 9; void vertex(inout Vertex v) {}"));
    EXPECT_TRUE(isNear(renderSquare(*material), plain, 1)) << word;
  }
}

TEST_P(LoadedShader, IsNotMistakenForOneThatDied) {
  SKIP_WITHOUT_COMPILER();
  for (int turn = 0; turn < 4; ++turn) {
    const std::string color = turn % 2 == 0 ? "1, 0, 0" : "0, 1, 0";
    const std::string text = "shading unlit; void surface(inout Surface s) { s.baseColor.rgb = vec3(" + color + "); }";
    EXPECT_EQ(render([&] { drawSquare(*withShader(compileShader(text))); }), filled(turn % 2 == 0 ? kRed : kGreen));
  }
}

TEST(ShaderCompiler, IsThereOrSaysWhatToDo) {
  const auto compile = [] { return compileShader("vec4 effect(vec2 at) { return vec4(at, 0, 1); }", "mine"); };
  if (canCompileShaders()) {
    EXPECT_EQ(compile()->getInterface().kind, ShaderKind::Effect);
  } else {
    EXPECT_TRUE(failsWith(compile, {"mine", "marshlight_compile_shaders"}));
  }
}

TEST(ShaderCompiler, NamesTheLineOfEachMistake) {
  SKIP_WITHOUT_COMPILER();
  const auto inSurface = [](const std::string& body) { return "void surface(inout Surface s) { " + body + " }"; };
  const std::pair<std::string, std::string> mistakes[] = {
      {inSurface("s.roughness = missing;"), "'missing' : undeclared"},
      {inSurface("s.roughness = material.roughness;"), "'material' : undeclared"},
      {inSurface("s.roughness = gl_FragCoord.x;"), "gl_FragCoord"},
      {inSurface("s.roughness = float(bitCount(int(getTime())));"), "bitCount"},
      {inSurface("s.roughness = (1.0;"), "'(' is never closed"},
      {inSurface("s.roughness = " + std::string(99, '(')), "nested"},
      {"void vertex(inout Vertex v) { v.position = dFdx(v.position); }", "dFdx"},
      {"uniform float gain; void vertex(inout Vertex v) { gain = 1.0; }", "modify a uniform"},
      {"void surface(Surface s) {}", "void surface(inout Surface name)"},
      {"vec4 effect(vec2 at) { discard; }", "a post effect cannot have 'discard'"},
      {"uniform float a = 1.0 / 3.0;", "expected ';', not '/'"},
      {"uniform vec3 a = vec3(1, 2);", "expected ','"},
      {"uniform float a = sin(1);", "plain values"},
      {"uniform double a;", "not 'double'"},
      {"uniform float a; varying float a;", "'a' is declared twice"},
      {"uniform vec4 a[257];", "over 4096 bytes"},
      {"varying int a;", "float, vec2, vec3 or vec4"},
      {"varying float a; varying float b; varying float c; varying float d;", "3 varyings"},
      {"shading toon;", "pbr, classic or unlit"},
      {"layout(location = 0) in vec4 a;", "'layout' is not supported"},
      {"#version 450", "leave out #version"},
      {"#include \"other.glsl\"", "only loadShader"},
      {"/* open", "never ends"},
      {"float a = 1.0\n" + inSurface(""), "';' is missing"},
      {"float a = 1.0", "';' is missing"}};
  for (const auto& [text, cause] : mistakes) {
    // Its five lines have each thing that could upset the count.
    const std::string whole = "\xef\xbb\xbf/* \xc3\xa9\r\n*/\n#if 0 \\\n + 0\n#endif\n" + text;
    EXPECT_TRUE(failsWith([&] { return compileShader(whole, "dir/a b.glsl"); }, {"dir/a b.glsl:6: ", cause})) << text;
  }
  const std::string unfinished = "float later(); " + inSurface("s.roughness = later();");
  EXPECT_TRUE(failsWith([&] { return compileShader(unfinished, "part"); }, {"part: ", "later("}));
  EXPECT_TRUE(failsWith([] { return compileShader("", "empty"); }, {"empty: ", "surface, vertex or effect"}));
  EXPECT_TRUE(failsWith([] { return compileShader(std::string(300000, ' '), "huge"); }, {"huge: ", "at most"}));
}

TEST(ShaderCompiler, AnyCutOfAShaderIsReadOrRefused) {
  SKIP_WITHOUT_COMPILER();
  const std::vector<std::uint8_t> bytes = FileSystem().readFile(MARSHLIGHT_TEST_SHADERS "/probe.glsl");
  const std::string text(bytes.begin(), bytes.end());
  // Up to there it has no function, so each cut is refused before the slow part.
  for (std::size_t length = 0; length < text.find("handed = "); ++length) {
    EXPECT_TRUE(failsWith([&] { return compileShader(text.substr(0, length), "cut"); }, {"cut:"})) << length;
  }
}

TEST(ShaderCompiler, IncludesEachFileOnceAndNamesItInErrors) {
  SKIP_WITHOUT_COMPILER();
  FileSystem files;
  files.addMemoryFile("fx/main.glsl", toBytes("#include \"../lib/a.glsl\"\n#include \"../lib/a.glsl\"\n"
                                              "vec4 effect(vec2 at) { return vec4(twice(gain)); }"));
  files.addMemoryFile("lib/a.glsl", toBytes("#include \"b.glsl\"\nfloat twice(float x) { return 2.0 * x; }"));
  EXPECT_TRUE(failsWith([&] { return loadShader(files, "fx/main.glsl"); }, {"lib/a.glsl:1: ", "lib/b.glsl"}));
  files.addMemoryFile("lib/b.glsl", toBytes("#include \"a.glsl\"\nuniform float gain = 0.5;"));
  EXPECT_EQ(loadShader(files, "fx/main.glsl")->getInterface().parameters.at(0).name, "gain");
  files.addMemoryFile("lib/b.glsl", toBytes("\n\nfloat gain = vec2(1.0);"));
  EXPECT_TRUE(failsWith([&] { return loadShader(files, "fx/main.glsl"); }, {"lib/b.glsl:3: "}));
  EXPECT_TRUE(failsWith([&] { return loadShader(files, "absent.glsl"); }, {"absent.glsl"}));
}

TEST(ShaderCompiler, AnEditedShaderKeepsWhatWasSet) {
  SKIP_WITHOUT_COMPILER();
  const auto declaring = [](const std::string& text) {
    return compileShader(text + "vec4 effect(vec2 at) { return vec4(0); }");
  };
  const auto effect =
      PostEffect::create(declaring("uniform float a; uniform float b; uniform float c; uniform sampler2D t;"));
  const Ref<Texture> texture = solidTexture(kRed);
  effect->setParameter("a", 5);
  effect->setParameter("c", 6);
  effect->setTexture("t", texture);
  effect->setShader(
      declaring("uniform int c = -2; uniform float b = 3; uniform float a; uniform sampler2D u; uniform sampler2D t;"));
  EXPECT_TRUE(effect->getParameter("a") == ShaderValue(5.0));
  EXPECT_TRUE(effect->getParameter("b") == ShaderValue(3.0));
  EXPECT_TRUE(effect->getParameter("c") == ShaderValue(-2));
  EXPECT_EQ(effect->getShaderTextures()[1].texture, texture);
}

}  // namespace
}  // namespace marsh::test
