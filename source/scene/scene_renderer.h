#pragma once

#include <marshlight/scene/drawable_node.h>
#include <marshlight/scene/scene_manager.h>

#include <vector>

#include "scene/frustum.h"

namespace marsh {

/// Culls a scene for a view, and hands what is left to the driver.
class SceneRenderer {
 public:
  SceneRenderer(SceneContents& contents, VideoDriver& driver) : contents_(contents), driver_(driver) {}

  /// In these, `view` lacks its lights. For the first two it has a viewport.
  CullingStatistics draw(const View& view);
  /// For VideoDriver::readSurfaces: with no light, and with an id for each node.
  void drawSurfaces(const View& view);
  void drawInto(const Ref<Texture>& target, View view, const DrawableNode& leftOut);

 private:
  void prepareNodes(const View& view);
  CullingStatistics drawView(View view, const DrawableNode* leftOut);
  void cullLights(const Frustum& frustum, CullingStatistics& statistics);
  void drawDrawables(const View& view, const ViewVolume& volume, const DrawableNode* leftOut,
                     CullingStatistics& statistics);
  template <class Visit>
  void forEachDrawable(const ViewVolume& volume, const Visit& visit);

  SceneContents& contents_;
  VideoDriver& driver_;
  std::vector<Light> lightsInView_;
};

}  // namespace marsh
