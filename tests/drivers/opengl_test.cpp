#include <gtest/gtest-spi.h>
#include <marshlight/core/logger.h>

#include <map>

#include "drivers/canvas.h"
#include "headless/headless_context.h"
#include "opengl/gl_api.h"
#include "opengl/gl_programs.h"
#include "opengl/opengl_backend.h"
#include "support/expect_error.h"

namespace marsh::test {
namespace {

/// A real context, with some of its functions replaced.
class PatchedContext final : public GlContext {
 public:
  explicit PatchedContext(std::map<std::string, Function> patches) : patches_(std::move(patches)) {}

  void makeCurrent() override { real_->makeCurrent(); }
  Function getFunction(const char* name) override {
    return patches_.contains(name) ? patches_[name] : real_->getFunction(name);
  }
  [[nodiscard]] bool hasWindow() const override { return false; }
  void swapBuffers() override {}

 private:
  std::unique_ptr<GlContext> real_ = createHeadlessContext();
  std::map<std::string, Function> patches_;
};

class OpenGL : public testing::Test {
 public:
  template <class Function>
  void patch(const char* name, Function* function) {
    patches[name] = reinterpret_cast<GlContext::Function>(function);
  }

  std::unique_ptr<Backend> open(GlRenderers accepted = GlRenderers::Any) {
    return createOpenGLBackend(std::make_unique<PatchedContext>(patches), logger, accepted);
  }

  std::map<std::string, GlContext::Function> patches;
  std::string log;
  Logger logger{LogLevel::Error, [this](LogLevel, std::string_view message) { log += message; }};
};

TEST_F(OpenGL, GpuOnlyRefusesRenderersOnTheCpu) {
  static const char* renderer = nullptr;
  patch("glGetString", +[](GLenum) { return reinterpret_cast<const GLubyte*>(renderer); });
  for (const char* name : {"llvmpipe (LLVM 15.0.6, 256 bits)", "softpipe", "virgl (LLVMPIPE)", "Google SwiftShader",
                           "D3D12 (Microsoft Basic Render Driver)", "Apple Software Renderer"}) {
    renderer = name;
    EXPECT_TRUE(failsWith([&] { open(GlRenderers::GpuOnly); }, {name, "CPU"}));
  }
  renderer = "AMD Radeon RX 6800 (navi21, LLVM 15.0.6)";
  EXPECT_TRUE(open(GlRenderers::GpuOnly)->getDescription().starts_with(renderer));
}

TEST_F(OpenGL, RefusesAnOldOrIncompleteDriver) {
  patch("glGetIntegerv", +[](GLenum, GLint* value) { *value = 2; });
  EXPECT_TRUE(failsWith([&] { open(); }, {"OpenGL 3.3 is needed", "offers"}));
  patches = {{"glBindSampler", nullptr}};
  EXPECT_TRUE(failsWith([&] { open(); }, {"glBindSampler"}));
}

TEST_F(OpenGL, ReportsWhatIsTooLargeAndKeepsItsScreen) {
  patch("glGetIntegerv", +[](GLenum name, GLint* value) { *value = name == GL_MAX_TEXTURE_SIZE ? 1024 : 3; });
  const auto backend = open();
  backend->resize({4, 4}, 1);
  EXPECT_TRUE(failsWith([&] { backend->resize({4, 2000}, 1); }, {"4x2000", "1024"}));
  EXPECT_TRUE(failsWith([&] { backend->createTexture({.size = {1025, 1}, .levels = {}}); }, {"1025x1", "1024"}));
  EXPECT_EQ(backend->readPixels({}), Image({4, 4}, kClear));
}

TEST_F(OpenGL, ReportsRunningOutOfMemory) {
  static GLenum error = GL_NO_ERROR;
  patch("glGetError", +[] { return std::exchange(error, GL_NO_ERROR); });
  const auto backend = open();
  error = GL_OUT_OF_MEMORY;
  EXPECT_TRUE(failsWith([&] { backend->createTarget({30, 20}, 1, TargetFormat::Color); }, {"30x20", "out of memory"}));
  EXPECT_EQ(backend->readPixels(backend->createTarget({3, 2}, 1, TargetFormat::Color)), Image({3, 2}, kClear));
}

TEST_F(OpenGL, ErrorsInADevicesContextReachTheLogThatFailsTests) {
  const auto device = openDevice({.driver = DriverType::OpenGL, .size = {4, 4}});
  const auto enable = reinterpret_cast<decltype(&glEnable)>(createHeadlessContext()->getFunction("glEnable"));
  device->getVideoDriver().finish();
  EXPECT_NONFATAL_FAILURE(enable(GL_TRIANGLES), "");
}

TEST_F(OpenGL, LogsTheDriversErrorsAndReportsTheCompilers) {
  PatchedContext context({});
  context.makeCurrent();
  const GlApi gl(context);
  logDebugOutput(gl, context, logger);
  gl.glEnable(GL_TRIANGLES);
  EXPECT_TRUE(failsWith([&] { gl.check("draw"); }, {"cannot draw", "0x0500"}));
  EXPECT_NE(log, "");

  const char* source = "#version 330\nvoid main() { undeclared = 1; }";
  const ShaderProgram broken{"broken", source, source, {}, {}, nullptr};
  EXPECT_TRUE(failsWith([&] { GlPrograms(gl).use(broken, 0); }, {"\"broken\"", "undeclared"}));
}

}  // namespace
}  // namespace marsh::test
