#include "video/view_renderer.h"

#include <utility>

#include "core/fail.h"
#include "core/scope_exit.h"
#include "video/resource_cache.h"
#include "video/target_stack.h"
#include "video/view_checks.h"

namespace marsh {
namespace {

/// An invisible wall: no map or colour can raise an alpha of 0.
bool isMaskedAway(const Material& material) {
  return material.alphaMode == AlphaMode::Mask && material.baseColor.a == 0.0f && material.alphaCutoff > 0.0f &&
         !material.getShader();
}

}  // namespace

void ViewRenderer::beginFrame(Features facts) {
  clear();
  facts_ = facts;
  hasView_ = false;
  statistics_ = {};
}

void ViewRenderer::endFrame() {
  view_.environment = nullptr;
  shadows_.endFrame();
}

void ViewRenderer::clear() {
  queue_.clear();
  poses_.clear();
  shadows_.clear();
}

bool ViewRenderer::setView(const View& view) {
  const Size target = targets_.getTop().pass.getSize();
  if (!target.isEmpty()) checkViewport("setView", view.viewport, target);
  const bool isPicture = facts_ == 0 && !target.isEmpty();
  const bool isLit = facts_ == 0 && view.environmentIntensity != 0.0f;
  ViewSetup setup = setUpView(view, isLit ? resources_.getLighting(view.environment.get()) : EnvironmentLighting());
  flush();
  hasView_ = false;
  view_ = std::move(setup);
  viewport_ = view.viewport;
  const bool keptAll = lights_.set(facts_ == 0 ? view.lights : std::span<const Light>(), view_);
  hasView_ = true;

  const glm::mat4x3 anywhere(1.0f);
  if (isPicture && view.background) enqueue(setUpBackground(*view.background, resources_), {{&anywhere, 1}});
  if (isPicture && view.showsEnvironment) {
    enqueue(setUpBackdrop(view_, view.environmentIntensity * view.exposure, resources_), {{&anywhere, 1}});
  }
  return keptAll;
}

void ViewRenderer::draw(const char* call, const Mesh& mesh, const Material& material,
                        std::span<const glm::mat4x3> transforms, const DrawOptions& options) {
  if (!options.colors.empty() && options.colors.size() != transforms.size()) {
    fail("{}: {} colours for {} instances", call, options.colors.size(), transforms.size());
  }
  if (transforms.empty() || mesh.getPrimitiveCount() == 0 || targets_.getTop().pass.getSize().isEmpty()) return;
  if (isMaskedAway(material)) return;

  DrawRequest request{mesh, material, options, mesh.getBounds()};
  Instances instances{transforms, options.colors, {0.0f, 0.0f, options.id & 0xffff, options.id >> 16}};
  if (!options.pose.isEmpty()) {
    request.bounds = mesh.getBounds(options.pose);
    const std::optional<glm::vec2> starts = poses_.add(mesh, options.pose);
    if (!starts) return;
    instances.numbers.x = starts->x;
    instances.numbers.y = starts->y;
  }
  if (facts_ == 0) {
    drawPicture(call, request, instances);
  } else if (!options.shadowOnly) {
    if (const auto setup = setUpFactsDraw(request, facts_, view_, resources_)) enqueue(*setup, instances);
  }
}

void ViewRenderer::drawPicture(const char* call, const DrawRequest& request, const Instances& instances) {
  const Material& material = request.material;
  const auto checkReads = [&](const DrawSetup& setup) {
    if (targets_.isReadBy(setup.draw)) {
      fail("{}: the material \"{}\" reads the render target that is being drawn into", call, material.name);
    }
  };
  bool receives = false;
  if (!request.options.shadowOnly) {
    const DrawSetup setup = setUpDraw(request, view_, resources_);
    checkReads(setup);
    enqueue(setup, instances);
    receives = hasFeature(setup.draw.pipeline.features, shaders::kShadowsBit);
  }
  if (lights_.getShadowed().empty()) return;

  const bool casts =
      material.castsShadows && !material.wireframe && request.mesh.getData().topology == Topology::Triangles;
  const auto caster = casts ? setUpFactsDraw(request, 0, view_, resources_) : std::nullopt;
  if (!caster && !receives) return;
  const bool glows = material.shading == Shading::Unlit
                         ? !material.lightMap.texture
                         : material.emissive != glm::vec3(0.0f) && !material.emissiveMap.texture;
  shadows_.add(caster ? &*caster : nullptr, {caster.has_value(), receives, glows}, request.bounds, instances,
               view_.uniforms.cameraPosition);
}

void ViewRenderer::enqueue(const DrawSetup& setup, const Instances& instances) {
  queue_.add(setup, instances, view_.uniforms.cameraPosition, view_.depthAxis);
}

void ViewRenderer::flush() {
  const ScopeExit clearing([this] { clear(); });
  if (queue_.isEmpty()) return;
  PassBuilder& pass = targets_.getTop().pass;
  shaders::ViewUniforms uniforms = view_.uniforms;
  const TextureHandle atlas = shadows_.render(lights_, uniforms, poses_.get(), pass, statistics_);
  lights_.write(pass.getData(), uniforms);
  uniforms.poseData = static_cast<int>(pass.getData().appendAll(poses_.get()));
  const Rect whole{0, 0, pass.getSize().width, pass.getSize().height};
  queue_.flush({pass, uniforms, viewport_.isEmpty() ? whole : viewport_, view_.mirrored, atlas}, statistics_);
}

void ViewRenderer::leaveTarget() {
  flush();
  viewport_ = {};
}

}  // namespace marsh
