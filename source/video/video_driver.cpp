#include <marshlight/core/logger.h>
#include <marshlight/video/video_driver.h>

#include <algorithm>
#include <utility>

#include "core/fail.h"
#include "core/scope_exit.h"
#include "video/effect_renderer.h"
#include "video/msaa.h"
#include "video/premultiplied_alpha.h"
#include "video/resource_cache.h"
#include "video/surface_channels.h"
#include "video/target_stack.h"
#include "video/view_renderer.h"

namespace marsh {

struct VideoDriver::State {
  State(std::unique_ptr<Backend> chosenBackend, JobPool& jobs, Logger& deviceLogger)
      : backend(std::move(chosenBackend)), logger(deviceLogger), resources(*backend, jobs) {}

  void requireFrame(const char* call) const {
    if (!inFrame) fail("{}: no frame has begun; call beginScene first", call);
  }

  void requireNoFrame(const char* call) const {
    if (inFrame) fail("{}: a frame is being drawn; call endScene first", call);
  }

  void requirePicture(const char* call) const {
    requireFrame(call);
    if (readsSurfaces) fail("{}: inside readSurfaces, only set views and draw", call);
  }

  void draw(const char* call, const Mesh& mesh, const Material& material, std::span<const glm::mat4x3> transforms,
            const DrawOptions& options) {
    requireFrame(call);
    if (!views.hasView()) fail("{}: this frame has no view; call setView first", call);
    views.draw(call, mesh, material, transforms, options);
  }

  TextureHandle findTarget(const char* call, const Texture& target) {
    if (!target.isRenderTarget()) {
      fail("{}: the texture is not a render target; make one with Texture::createRenderTarget", call);
    }
    return resources.getTarget(target);
  }

  bool hasSetTarget() { return targets.getCount() > 1 && !targets.getTop().isPushed; }

  /// Ends the target of setRenderTarget, if there is one.
  void leaveSetTarget() {
    views.leaveTarget();
    if (hasSetTarget()) targets.pop();
  }

  void enterTarget(const char* call, const Texture& target, Color background, bool isPushed) {
    const TextureHandle handle = findTarget(call, target);
    if (isPushed) {
      views.leaveTarget();
    } else {
      leaveSetTarget();
    }
    if (targets.find(handle)) fail("{}: the texture is being drawn into already", call);
    targets.push(handle, target.getSize(), background, isPushed);
  }

  /// Runs all that waits. The frame is over even if the backend fails.
  void finishFrame() {
    inFrame = false;
    views.flush();
    while (targets.getCount() > 1) targets.pop();
    effects.applyChain(views.getTime());
    targets.getTop().pass.execute(*backend, false);
  }

  [[nodiscard]] Image read(TextureHandle target, TargetStack::Level* level) {
    if (level == &targets.getTop()) views.flush();
    if (level) level->pass.execute(*backend, true);
    Image image = backend->readPixels(target);
    unpremultiply(image);
    return image;
  }

  TextureHandle getSurfaceTarget(Size size) {
    if (size != surfaceSize) {
      const TextureHandle old = std::exchange(surfaceTarget, backend->createTarget(size, 1, TargetFormat::Bytes));
      surfaceSize = size;
      if (old) backend->destroyTexture(old);
    }
    return surfaceTarget;
  }

  std::unique_ptr<Backend> backend;
  Logger& logger;
  ResourceCache resources;
  TargetStack targets{*backend};
  ViewRenderer views{*backend, resources, targets};
  EffectRenderer effects{*backend, resources, targets};
  Size screenSize;
  int msaa = 1;
  bool inFrame = false;
  bool readsSurfaces = false;
  bool warnedOfLights = false;
  TextureHandle surfaceTarget;
  Size surfaceSize;
  FrameStatistics lastCounts;
  std::uint64_t frameCount = 0;
};

VideoDriver::VideoDriver(std::unique_ptr<Backend> backend, Size size, JobPool& jobs, Logger& logger)
    : state_(std::make_unique<State>(std::move(backend), jobs, logger)) {
  resize(size);
}

VideoDriver::~VideoDriver() = default;

DriverType VideoDriver::getType() const {
  return state_->backend->getType();
}

std::string VideoDriver::getDescription() const {
  return state_->backend->getDescription();
}

Size VideoDriver::getScreenSize() const {
  return state_->screenSize;
}

Size VideoDriver::getTargetSize() const {
  return state_->inFrame ? state_->targets.getTop().pass.getSize() : state_->screenSize;
}

void VideoDriver::resize(Size size) {
  state_->requireNoFrame("resize");
  if (std::min(size.width, size.height) < 0 || std::max(size.width, size.height) > kMaxImageSide) {
    fail("resize: each side of the screen must be from 0 to {}, not {}x{}", kMaxImageSide, size.width, size.height);
  }
  if (size == state_->screenSize) return;
  if (!size.isEmpty()) state_->backend->resize(size, state_->msaa);
  state_->screenSize = size;
}

void VideoDriver::setMsaa(int msaa) {
  state_->requireNoFrame("setMsaa");
  checkMsaa("setMsaa", msaa);
  if (msaa == state_->msaa) return;
  if (!state_->screenSize.isEmpty()) state_->backend->resize(state_->screenSize, msaa);
  state_->msaa = msaa;
}

int VideoDriver::getMsaa() const {
  return state_->msaa;
}

void VideoDriver::setAnisotropy(int anisotropy) {
  if (anisotropy < 1 || anisotropy > kMaxAnisotropy) {
    fail("setAnisotropy: it must be from 1 to {}, not {}", kMaxAnisotropy, anisotropy);
  }
  state_->resources.setAnisotropy(anisotropy);
}

int VideoDriver::getAnisotropy() const {
  return state_->resources.getAnisotropy();
}

void VideoDriver::beginScene(Color background) {
  State& state = *state_;
  if (state.inFrame) fail("beginScene: a frame has already begun; call endScene first");
  state.resources.collect();
  state.views.beginFrame();
  state.targets.begin(state.effects.getScreenStandIn(state.screenSize, state.msaa), state.screenSize, background,
                      premultiply(background));
  state.inFrame = true;
}

void VideoDriver::endScene() {
  State& state = *state_;
  state.requirePicture("endScene");
  state.finishFrame();
  state.lastCounts = state.views.getStatistics();
  ++state.frameCount;
  if (state.screenSize.isEmpty()) {
    // Draws into render targets go on while minimised, and must not pile up.
    state.backend->finish();
  } else {
    state.backend->present();
  }
  state.views.endFrame();
  state.resources.endFrame();
}

void VideoDriver::setRenderTarget(const Ref<Texture>& target, Color background) {
  state_->requirePicture("setRenderTarget");
  if (target) {
    state_->enterTarget("setRenderTarget", *target, background, false);
  } else if (state_->hasSetTarget()) {
    state_->leaveSetTarget();
  }
}

void VideoDriver::pushRenderTarget(const Ref<Texture>& target, Color background) {
  state_->requirePicture("pushRenderTarget");
  if (!target) fail("pushRenderTarget: the target is null");
  state_->enterTarget("pushRenderTarget", *target, background, true);
}

void VideoDriver::popRenderTarget() {
  State& state = *state_;
  state.requirePicture("popRenderTarget");
  // Only the first target above the screen can be a set one with no pushed one below it.
  const std::size_t count = state.targets.getCount();
  if (count == 1 || (count == 2 && !state.targets.getTop().isPushed)) fail("popRenderTarget: no target was pushed");
  state.leaveSetTarget();
  state.targets.pop();
}

Color VideoDriver::getBackground() const {
  return state_->targets.getTop().background;
}

void VideoDriver::setView(const View& view) {
  State& state = *state_;
  state.requireFrame("setView");
  if (!state.views.setView(view) && !std::exchange(state.warnedOfLights, true)) {
    state.logger.log(LogLevel::Warning,
                     fmt::format("a view has more than {} directional lights, or {} point and spot lights, or {} of "
                                 "those with shadows; only the most relevant are used",
                                 shaders::kMaxDirectionalLights, kMaxLocalLights, kMaxShadowedLocalLights));
  }
}

void VideoDriver::drawMesh(const Mesh& mesh, const Material& material, const glm::mat4& transform,
                           const DrawOptions& options) {
  const glm::mat4x3 affine(transform);
  state_->draw("drawMesh", mesh, material, {&affine, 1}, options);
}

void VideoDriver::upload(const Mesh& mesh, const Material& material) {
  if (mesh.getPrimitiveCount() > 0) setUpDraw({mesh, material, {}, mesh.getBounds()}, ViewSetup(), state_->resources);
}

void VideoDriver::drawMeshInstances(const Mesh& mesh, const Material& material, std::span<const glm::mat4x3> transforms,
                                    const DrawOptions& options) {
  state_->draw("drawMeshInstances", mesh, material, transforms, options);
}

void VideoDriver::setPostEffects(std::vector<Ref<PostEffect>> effects) {
  state_->requireNoFrame("setPostEffects");
  state_->effects.setChain(std::move(effects));
}

const std::vector<Ref<PostEffect>>& VideoDriver::getPostEffects() const {
  return state_->effects.getChain();
}

void VideoDriver::applyPostEffects() {
  State& state = *state_;
  state.requirePicture("applyPostEffects");
  if (state.targets.getCount() > 1) fail("applyPostEffects: a render target is set; return to the screen first");
  state.views.flush();
  state.effects.applyChain(state.views.getTime());
}

void VideoDriver::drawEffect(const PostEffect& effect, const Ref<Texture>& picture) {
  State& state = *state_;
  state.requirePicture("drawEffect");
  state.views.flush();
  state.effects.draw(effect, picture, state.views.getTime());
}

Image VideoDriver::readPixels() {
  State& state = *state_;
  if (state.screenSize.isEmpty()) return {};
  if (!state.inFrame || state.readsSurfaces) return state.read({}, nullptr);
  return state.read(state.targets[0].pass.getTarget(), &state.targets[0]);
}

Image VideoDriver::readPixels(const Texture& target) {
  State& state = *state_;
  if (!target.isRenderTarget()) fail("readPixels: the texture is not a render target; use Texture::getImage");
  const TextureHandle handle = state.resources.getTarget(target);
  return state.read(handle, state.inFrame ? state.targets.find(handle) : nullptr);
}

SurfaceImages VideoDriver::readSurfaces(Size size, const std::function<void()>& draws, SurfaceChannels channels) {
  State& state = *state_;
  state.requireNoFrame("readSurfaces");
  if (size.isEmpty() || std::max(size.width, size.height) > kMaxImageSide) {
    fail("readSurfaces: each side must be from 1 to {}, not {}x{}", kMaxImageSide, size.width, size.height);
  }
  const TextureHandle target = state.getSurfaceTarget(size);
  const ScopeExit leave([&] { state.inFrame = state.readsSurfaces = false; });
  SurfaceImages images{size};
  for (const SurfaceChannel& channel : kSurfaceChannels) {
    if (!(channels.*channel.isWanted)) continue;
    state.views.beginFrame(featureIf(true, channel.bit));
    state.targets.begin(target, size, {}, channel.blank);
    state.inFrame = state.readsSurfaces = true;
    draws();
    state.finishFrame();
    channel.decode(state.backend->readPixels(target), images);
    state.resources.endFrame();
  }
  return images;
}

void VideoDriver::finish() {
  state_->backend->finish();
}

const FrameStatistics& VideoDriver::getStatistics() const {
  return state_->lastCounts;
}

std::uint64_t VideoDriver::getFrameCount() const {
  return state_->frameCount;
}

}  // namespace marsh
