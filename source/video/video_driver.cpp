#include <marshlight/core/logger.h>
#include <marshlight/video/video_driver.h>

#include <algorithm>
#include <utility>

#include "core/fail.h"
#include "video/backend.h"
#include "video/draw_queue.h"
#include "video/msaa.h"
#include "video/pass_builder.h"
#include "video/premultiplied_alpha.h"
#include "video/resource_cache.h"
#include "video/view_setup.h"

namespace marsh {

struct VideoDriver::State {
  State(std::unique_ptr<Backend> chosenBackend, JobPool& jobs, Logger& deviceLogger)
      : backend(std::move(chosenBackend)), logger(deviceLogger), resources(*backend, jobs) {}

  void requireFrame(const char* call) const {
    if (!inFrame) fail("{}: no frame has begun; call beginScene first", call);
  }

  [[nodiscard]] bool hasTarget() const { return !targetSize.isEmpty(); }

  void flushQueue() { queue.flush(view, hasTarget() ? targetPass : screenPass, counts); }

  void executeScreen(bool keepDepth) {
    if (!screenSize.isEmpty()) screenPass.execute(*backend, keepDepth);
  }

  void returnToScreen() {
    flushQueue();
    if (!std::exchange(targetSize, {}).isEmpty()) targetPass.execute(*backend, false);
  }

  void draw(const char* call, const Mesh& mesh, const Material& material, std::span<const glm::mat4x3> transforms) {
    requireFrame(call);
    if (!hasView) fail("{}: this frame has no view; call setView first", call);
    if (transforms.empty() || mesh.getPrimitiveCount() == 0 || (!hasTarget() && screenSize.isEmpty())) return;
    const DrawSetup setup = setUpDraw(mesh, material, view, resources);
    if (hasTarget() && reads(setup.draw, targetPass.getTarget())) {
      fail("{}: the material \"{}\" reads the render target that is being drawn into", call, material.name);
    }
    queue.add(setup, mesh, transforms, view);
  }

  [[nodiscard]] Image read(TextureHandle target) const {
    Image image = backend->readPixels(target);
    unpremultiply(image);
    return image;
  }

  std::unique_ptr<Backend> backend;
  Logger& logger;
  ResourceCache resources;
  Size screenSize;
  int msaa = 1;
  /// Empty while draws go to the screen.
  Size targetSize;
  bool inFrame = false;
  bool hasView = false;
  bool warnedOfLights = false;
  ViewSetup view;
  DrawQueue queue;
  /// Waits while render targets are drawn, so that the screen takes one pass.
  PassBuilder screenPass;
  PassBuilder targetPass;
  FrameStatistics counts;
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
  return state_->hasTarget() ? state_->targetSize : state_->screenSize;
}

void VideoDriver::resize(Size size) {
  if (state_->inFrame) fail("resize: a frame is being drawn; call endScene first");
  if (std::min(size.width, size.height) < 0 || std::max(size.width, size.height) > kMaxImageSide) {
    fail("resize: each side of the screen must be from 0 to {}, not {}x{}", kMaxImageSide, size.width, size.height);
  }
  if (size == state_->screenSize) return;
  if (!size.isEmpty()) state_->backend->resize(size, state_->msaa);
  state_->screenSize = size;
}

void VideoDriver::setMsaa(int msaa) {
  if (state_->inFrame) fail("setMsaa: a frame is being drawn; call endScene first");
  checkMsaa("setMsaa", msaa);
  if (msaa == state_->msaa) return;
  if (!state_->screenSize.isEmpty()) state_->backend->resize(state_->screenSize, msaa);
  state_->msaa = msaa;
}

int VideoDriver::getMsaa() const {
  return state_->msaa;
}

void VideoDriver::beginScene(Color background) {
  State& state = *state_;
  if (state.inFrame) fail("beginScene: a frame has already begun; call endScene first");
  state.resources.collect();
  state.queue.clear();
  state.screenPass.begin({}, background);
  state.counts = {};
  state.hasView = false;
  state.inFrame = true;
}

void VideoDriver::endScene() {
  State& state = *state_;
  state.requireFrame("endScene");
  // The frame is over even if the backend fails.
  state.inFrame = false;
  try {
    state.returnToScreen();
  } catch (...) {
    state.targetSize = {};
    throw;
  }
  state.executeScreen(false);
  state.lastCounts = state.counts;
  ++state.frameCount;
  if (state.screenSize.isEmpty()) {
    // Draws into render targets go on while minimised, and must not pile up.
    state.backend->finish();
  } else {
    state.backend->present();
  }
  state.resources.collect();
}

void VideoDriver::setRenderTarget(const Ref<Texture>& target, Color background) {
  State& state = *state_;
  state.requireFrame("setRenderTarget");
  if (target && !target->isRenderTarget()) {
    fail("setRenderTarget: the texture is not a render target; make one with Texture::createRenderTarget");
  }
  const TextureHandle handle = target ? state.resources.getTarget(*target) : TextureHandle();
  state.returnToScreen();
  if (!target) return;
  // Draws that wait for the screen must see the target's old contents.
  if (std::ranges::any_of(state.screenPass.getDraws(), [&](const Draw& draw) { return reads(draw, handle); })) {
    state.executeScreen(true);
  }
  state.targetPass.begin(handle, background);
  state.targetSize = target->getSize();
}

void VideoDriver::setView(const View& view) {
  State& state = *state_;
  state.requireFrame("setView");
  const ViewSetup setup = setUpView(view);
  state.flushQueue();
  state.view = setup;
  state.hasView = true;
  if (setup.droppedLights && !std::exchange(state.warnedOfLights, true)) {
    state.logger.log(LogLevel::Warning,
                     fmt::format("a view has more than {} directional lights or {} point and spot lights; only the "
                                 "most relevant are used",
                                 shaders::kMaxDirectionalLights, shaders::kMaxLocalLights));
  }
}

void VideoDriver::drawMesh(const Mesh& mesh, const Material& material, const glm::mat4& transform) {
  const glm::mat4x3 affine(transform);
  state_->draw("drawMesh", mesh, material, {&affine, 1});
}

void VideoDriver::drawMeshInstances(const Mesh& mesh, const Material& material,
                                    std::span<const glm::mat4x3> transforms) {
  state_->draw("drawMeshInstances", mesh, material, transforms);
}

Image VideoDriver::readPixels() {
  State& state = *state_;
  if (state.screenSize.isEmpty()) return {};
  if (state.inFrame) {
    if (!state.hasTarget()) state.flushQueue();
    state.executeScreen(true);
  }
  return state.read({});
}

Image VideoDriver::readPixels(const Texture& target) {
  State& state = *state_;
  if (!target.isRenderTarget()) fail("readPixels: the texture is not a render target; use Texture::getImage");
  const TextureHandle handle = state.resources.getTarget(target);
  if (state.hasTarget() && state.targetPass.getTarget() == handle) {
    state.flushQueue();
    state.targetPass.execute(*state.backend, true);
  }
  return state.read(handle);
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
