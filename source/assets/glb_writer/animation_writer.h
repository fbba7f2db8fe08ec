#pragma once

#include "assets/glb_writer/node_writer.h"

namespace marsh::glb {

/// Sets the model's clips in `root`.
void writeAnimations(const ModelData& model, const NodeWriter& nodes, GlbFile& file, JsonObject& root);

}  // namespace marsh::glb
