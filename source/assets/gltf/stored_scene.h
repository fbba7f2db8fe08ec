#pragma once

#include "assets/gltf/meshes.h"

namespace tinygltf {
class Model;
}

// The parts of the engine's own extension that stand for no part of plain glTF.
namespace marsh::gltf {

/// Points meshes, attributes and keys at the true data, where plain glTF was given something else.
void preferStoredData(tinygltf::Model& model);

/// Null if the file has none.
std::shared_ptr<const SceneSettings> readSettings(const Document& document);

/// The billboard, terrain, water or particle system of one of the file's nodes, or null.
std::shared_ptr<const SpecialNode> readSpecialNode(const Document& document, int node, MaterialReader& materials,
                                                   MeshReader& meshes);

}  // namespace marsh::gltf
