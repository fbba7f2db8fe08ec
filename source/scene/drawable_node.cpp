#include <marshlight/scene/drawable_node.h>

#include "scene/scene_contents.h"

namespace marsh {

void DrawableNode::joinScene(SceneContents& scene) {
  scene.addDrawable(*this);
}

void DrawableNode::leaveScene(SceneContents& scene) {
  scene.removeDrawable(*this);
}

}  // namespace marsh
