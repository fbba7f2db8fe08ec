#pragma once

#include "assets/gltf/hierarchy.h"

namespace marsh::gltf {

/// `hierarchy` has its nodes' morph weights. Channels for nodes that it lacks are left out.
std::vector<ModelData::Animation> readAnimations(const Document& document, const Hierarchy& hierarchy);
/// `hierarchy` has the skin's joints.
ModelData::Skin readSkin(const Document& document, int skin, const Hierarchy& hierarchy);

}  // namespace marsh::gltf
