#pragma once

#include "video/draw_setup.h"

namespace marsh {

/// The shading that a material with a user's shader is set up for.
Shading findUserShading(const Material& material);

/// The feature bits that lead the shader to its attributes in `mesh`. Throws Error if one is missing.
Features findAttributeFeatures(const ShaderInterface& shader, const MeshData& mesh);

/// Gives a draw the colour program, the values and the textures of `inputs`, which has a shader.
void addShaderInputs(const ShaderInputs& inputs, ResourceCache& resources, DrawSetup& setup);

}  // namespace marsh
