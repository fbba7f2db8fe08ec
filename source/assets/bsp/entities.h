#pragma once

#include <marshlight/assets/model_data.h>

#include "assets/bsp/level_file.h"

namespace marsh {
class LoadContext;
}

namespace marsh::bsp {

/// An entity that has a brush model.
struct BrushEntity {
  std::size_t node = 0;
  std::size_t model = 0;
  /// From its node to its model's origin.
  glm::vec3 offset{0.0f};
};

/// Adds the node "entities" with a child for each, and cameras for the spawn points and then the intermission.
std::vector<BrushEntity> addEntities(LoadContext& context, const LevelFile& file, ModelData& model);

}  // namespace marsh::bsp
