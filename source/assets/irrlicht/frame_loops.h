#pragma once

#include "assets/irrlicht/scenery.h"

namespace marsh::irrlicht {

/// Plays the frames that an animatedMesh node asks for, on a copy of `model` that starts at the node `firstNode`.
/// `extension` tells how Irrlicht numbers the frames of its format.
void addFrameLoop(SceneParts& parts, const Attributes& node, const ModelData& model, std::string_view extension,
                  std::size_t firstNode);

/// Leaves the model at most one clip: all the sets of an X file as Irrlicht joins them, or else its first.
void keepOneClip(ModelData& model, std::string_view extension);

/// Gives the nodes the first keys of the model's first clip, which is where Irrlicht has a mesh that stands still.
void showFirstFrame(ModelData& model);

}  // namespace marsh::irrlicht
