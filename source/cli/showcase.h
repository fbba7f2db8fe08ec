#pragma once

namespace marsh {
class SceneManager;
}

namespace marsh::cli {

/// Adds the built-in scene: a still life of primitives with procedural textures, and its light.
void addShowcase(SceneManager& scene);

}  // namespace marsh::cli
