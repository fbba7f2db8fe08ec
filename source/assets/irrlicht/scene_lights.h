#pragma once

#include <marshlight/assets/scene_settings.h>

#include "assets/irrlicht/scenery.h"

namespace marsh::irrlicht {

/// Gives each of `lights` its light, once the meshes that it falls on are there. Returns the light and the fog that
/// `root`, the attributes of the scene, ask for.
SceneSettings addLighting(SceneParts& parts, const std::vector<SceneNode>& lights, const Attributes& root);

}  // namespace marsh::irrlicht
