#include "scene/scene_renderer.h"

#include <marshlight/scene/drawable_node.h>

#include "core/finite.h"
#include "scene/scene_contents.h"

namespace marsh {

/// Calls `visit(node, box, isInView)` for each visible node, with its box in world space.
template <class Visit>
void SceneRenderer::forEachDrawable(const ViewVolume& volume, const Visit& visit) {
  // By index and by Ref, so that a hook that breaks the rule and changes the tree does no harm.
  for (std::size_t index = 0; index < contents_.getDrawables().size(); ++index) {
    const Ref<DrawableNode> node = contents_.getDrawables()[index];
    if (!node || !node->isVisibleInTree()) continue;
    const Box local = node->getLocalBounds();
    const Box box = local.transformed(glm::mat4x3(node->getWorldTransform()));
    visit(*node, box, local.isEmpty() || volume.frustum.touches(box));
  }
}

CullingStatistics SceneRenderer::draw(const View& view) {
  prepareNodes(view);
  return drawView(view, nullptr);
}

void SceneRenderer::drawSurfaces(const View& view) {
  const ViewVolume volume(view);
  driver_.setView(view);
  for (const MeshBatch& batch : contents_.updateBatches()) batch.drawWithIds(volume.frustum, driver_);
  CullingStatistics unused;
  drawDrawables(view, volume, nullptr, unused);
}

void SceneRenderer::drawInto(const Ref<Texture>& target, View view, const DrawableNode& leftOut) {
  driver_.pushRenderTarget(target, view.background.value_or(driver_.getBackground()));
  view.viewport = {0, 0, target->getSize().width, target->getSize().height};
  view.background.reset();
  try {
    drawView(view, &leftOut);
  } catch (...) {
    driver_.popRenderTarget();
    throw;
  }
  driver_.popRenderTarget();
}

void SceneRenderer::prepareNodes(const View& view) {
  if (contents_.getDrawables().empty()) return;
  const ViewVolume volume(view);
  forEachDrawable(volume, [&](DrawableNode& node, const Box& /*box*/, bool isInView) {
    if (isInView) node.prepare(PrepareContext(view, volume, *this, node));
  });
}

CullingStatistics SceneRenderer::drawView(View view, const DrawableNode* leftOut) {
  CullingStatistics statistics;
  ViewVolume volume(view);
  cullLights(volume.frustum, statistics);
  view.lights = lightsInView_;
  volume.casters = volume.frustum.findCasters(view.lights);
  driver_.setView(view);
  for (const MeshBatch& batch : contents_.updateBatches()) batch.draw(volume, driver_, statistics);
  drawDrawables(view, volume, leftOut, statistics);
  return statistics;
}

void SceneRenderer::cullLights(const Frustum& frustum, CullingStatistics& statistics) {
  lightsInView_.clear();
  lightsInView_.reserve(contents_.getLights().size());
  for (const LightNode* node : contents_.getLights()) {
    if (!node->isVisibleInTree()) continue;
    const Light light = node->getLight();
    const bool unlimited = light.type == LightType::Directional || light.range == 0.0f;
    if (isFinite(light.position) && (unlimited || frustum.touchesSphere(light.position, light.range))) {
      lightsInView_.push_back(light);
    } else {
      ++statistics.culledLights;
    }
  }
  statistics.drawnLights = lightsInView_.size();
}

void SceneRenderer::drawDrawables(const View& view, const ViewVolume& volume, const DrawableNode* leftOut,
                                  CullingStatistics& statistics) {
  forEachDrawable(volume, [&](DrawableNode& node, const Box& box, bool isInView) {
    if (&node == leftOut) return;
    ++(isInView ? statistics.drawnOtherNodes : statistics.culledOtherNodes);
    DrawContext context(view, volume, driver_, node, !isInView);
    if (isInView || context.mayCastShadow(box)) node.draw(context);
  });
}

}  // namespace marsh
