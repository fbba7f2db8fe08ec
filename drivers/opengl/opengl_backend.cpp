#include "opengl/opengl_backend.h"

#include <utility>

#include "core/fail.h"
#include "opengl/gl_pass_runner.h"
#include "video/cpu_renderers.h"

namespace marsh {
namespace {

// The screen is a framebuffer like any other target, with its top in row 0. So every picture is drawn the same way, and
// reading it back depends neither on the window's format nor on what covers the window.
class OpenGLBackend final : public Backend {
 public:
  OpenGLBackend(std::unique_ptr<GlContext> context, Logger& logger, GlRenderers accepted)
      : context_(std::move(context)), gl_(*context_), runner_(gl_, geometries_, textures_) {
    const std::string renderer = gl_.getText(GL_RENDERER);
    if (accepted == GlRenderers::GpuOnly && isCpuRenderer(renderer)) {
      fail("OpenGL has no GPU here: {} draws on the CPU", renderer);
    }
    description_ = fmt::format("{}, OpenGL {}", renderer, gl_.getText(GL_VERSION));
    logDebugOutput(gl_, *context_, logger);
    farDepth_ = setUpDepthRange(gl_, *context_);
    gl_.check("set up its state");
  }

  [[nodiscard]] DriverType getType() const override { return DriverType::OpenGL; }
  [[nodiscard]] std::string getDescription() const override { return description_; }

  GeometryHandle createGeometry(const GeometryDescription& description) override {
    return geometries_.add(createGlGeometry(enter(), description));
  }

  void updateGeometry(GeometryHandle geometry, const GeometryDescription& description) override {
    updateGlGeometry(enter(), geometries_[geometry], description);
  }

  void destroyGeometry(GeometryHandle geometry) override {
    destroy(enter(), geometries_[geometry]);
    geometries_.remove(geometry);
  }

  TextureHandle createTexture(const TextureDescription& description) override {
    return textures_.add(createGlTexture(enter(), description));
  }

  TextureHandle createTarget(Size size, int samples, TargetFormat format) override {
    return textures_.add(createGlTarget(enter(), size, samples, format));
  }

  [[nodiscard]] float getStoredFarDepth() const override { return farDepth_; }

  void destroyTexture(TextureHandle texture) override {
    destroy(enter(), textures_[texture]);
    textures_.remove(texture);
  }

  void forgetProgram(const ShaderProgram& program) override {
    enter();
    runner_.forgetProgram(program);
  }

  void resize(Size size, int samples) override {
    const GlApi& gl = enter();
    destroy(gl, std::exchange(screen_, createGlTarget(gl, size, samples, TargetFormat::Color)));
  }

  void execute(const Pass& pass) override {
    enter();
    runner_.run(pass, findTarget(pass.target));
  }

  Image readPixels(TextureHandle handle) override {
    const GlApi& gl = enter();
    const GlTexture& target = findTarget(handle);
    Image image(target.size);
    gl.glBindFramebuffer(GL_READ_FRAMEBUFFER, target.getReadFramebuffer());
    gl.glReadPixels(0, 0, target.size.width, target.size.height, GL_RGBA, GL_UNSIGNED_BYTE, image.getPixels().data());
    gl.check("read pixels");
    return image;
  }

  void present() override {
    const GlApi& gl = enter();
    if (!context_->hasWindow()) {
      gl.glFlush();
      return;
    }
    const auto [width, height] = screen_.size;
    gl.glBindFramebuffer(GL_READ_FRAMEBUFFER, screen_.getReadFramebuffer());
    gl.glBindFramebuffer(GL_DRAW_FRAMEBUFFER, 0);
    gl.glDisable(GL_FRAMEBUFFER_SRGB);  // The bytes are copied as they are.
    gl.glBlitFramebuffer(0, 0, width, height, 0, height, width, 0, GL_COLOR_BUFFER_BIT, GL_NEAREST);
    gl.glEnable(GL_FRAMEBUFFER_SRGB);
    context_->swapBuffers();
  }

  void finish() override {
    enter().glFinish();
    gl_.check("finish drawing");
  }

 private:
  /// Every call starts here, since another device may have used the thread.
  const GlApi& enter() {
    context_->makeCurrent();
    return gl_;
  }

  const GlTexture& findTarget(TextureHandle handle) { return handle ? textures_[handle] : screen_; }

  std::unique_ptr<GlContext> context_;
  GlApi gl_;
  GlGeometries geometries_;
  GlTextures textures_;
  GlTexture screen_;
  GlPassRunner runner_;
  std::string description_;
  float farDepth_ = 0.0f;
};

}  // namespace

std::unique_ptr<Backend> createOpenGLBackend(std::unique_ptr<GlContext> context, Logger& logger, GlRenderers accepted) {
  context->makeCurrent();
  return std::make_unique<OpenGLBackend>(std::move(context), logger, accepted);
}

}  // namespace marsh
