#include "video/effect_renderer.h"

#include <algorithm>

#include "core/fail.h"
#include "shaders/user_interface.h"
#include "video/resource_cache.h"
#include "video/shader_setup.h"
#include "video/target_stack.h"
#include "video/view_setup.h"

namespace marsh {
namespace {

const Ref<Texture>& fitTarget(Ref<Texture>& target, Size size, int msaa) {
  if (!target || target->getSize() != size || target->getMsaa() != msaa)
    target = Texture::createRenderTarget(size, msaa);
  return target;
}

/// A window may shrink at any time, so what lies outside is cut off, and is no error.
Rect clipViewport(const Rect& viewport, Size target) {
  if (viewport.isEmpty()) return {0, 0, target.width, target.height};
  const auto clip = [](std::int64_t edge, int side) {
    return static_cast<int>(std::clamp<std::int64_t>(edge, 0, side));
  };
  const int x = clip(viewport.x, target.width);
  const int y = clip(viewport.y, target.height);
  return {x, y, clip(std::int64_t{viewport.x} + viewport.width, target.width) - x,
          clip(std::int64_t{viewport.y} + viewport.height, target.height) - y};
}

}  // namespace

void EffectRenderer::setChain(std::vector<Ref<PostEffect>> chain) {
  if (std::ranges::any_of(chain, [](const auto& effect) { return !effect; })) fail("setPostEffects: an effect is null");
  chain_ = std::move(chain);
}

TextureHandle EffectRenderer::getScreenStandIn(Size size, int msaa) {
  if (!chain_.empty() && !size.isEmpty()) return resources_.getTarget(*fitTarget(standIn_, size, msaa));
  standIn_ = nullptr;
  steps_ = {};
  return {};
}

void EffectRenderer::applyChain(float time) {
  TargetStack::Level& level = targets_[0];
  if (!standIn_ || level.pass.getTarget() != resources_.getTarget(*standIn_)) return;
  const Size size = standIn_->getSize();
  const Rect whole = clipViewport({}, size);
  Ref<Texture> picture = standIn_;
  for (std::size_t index = 0; index < chain_.size(); ++index) {
    level.pass.execute(backend_, false);
    const Ref<Texture> next = index + 1 < chain_.size() ? fitTarget(steps_[index % 2], size, 1) : nullptr;
    targets_.begin(next ? resources_.getTarget(*next) : TextureHandle(), size, level.background, {});
    const DrawSetup setup = setUp(*chain_[index], picture);
    const Rect viewport = clipViewport(chain_[index]->viewport, size);
    if (viewport != whole) {
      DrawSetup copy = setup;
      copy.draw.pipeline.features = featureIf(true, shaders::kCopiesPictureBit);
      add(copy, whole, size, time);
    }
    add(setup, viewport, size, time);
    picture = next;
  }
}

void EffectRenderer::draw(const PostEffect& effect, const Ref<Texture>& picture, float time) {
  if (!picture) fail("drawEffect: the picture is null");
  DrawSetup setup = setUp(effect, picture);
  if (targets_.isReadBy(setup.draw)) fail("drawEffect: the effect reads a render target that is being drawn into");
  setup.draw.clearsDepth = true;
  add(setup, clipViewport(effect.viewport, targets_.getTop().pass.getSize()), picture->getSize(), time);
}

DrawSetup EffectRenderer::setUp(const PostEffect& effect, const Ref<Texture>& picture) {
  DrawSetup setup = setUpScreenFill(Layer::Background, resources_);
  addShaderInputs(effect, resources_, setup);
  constexpr Sampler kSampler{.mipFilter = MipFilter::None, .wrapU = Wrap::Clamp, .wrapV = Wrap::Clamp};
  setup.draw.textures[shaders::kBaseColorSlot] = resources_.getBinding({picture, kSampler}, TextureFormat::Srgb8);
  return setup;
}

void EffectRenderer::add(DrawSetup setup, const Rect& viewport, Size picture, float time) {
  if (viewport.isEmpty()) return;
  PassBuilder& pass = targets_.getTop().pass;
  const glm::vec2 texels(picture.width, picture.height);
  const glm::vec2 scale = texels / glm::vec2(pass.getSize().width, pass.getSize().height);
  setup.material.baseColor = {glm::vec2(viewport.x, viewport.y) * scale,
                              glm::max(glm::vec2(viewport.width, viewport.height) * scale, 1.0f)};
  setup.material.specular = {1.0f / texels, 0.0f};
  shaders::ViewUniforms view{};
  view.time = time;

  const glm::mat4x3 anywhere(1.0f);
  FrameStatistics unused;
  queue_.add(setup, {{&anywhere, 1}}, {}, {});
  queue_.flush({pass, view, viewport}, unused);
}

}  // namespace marsh
