#include "video/shader_setup.h"

#include <algorithm>

#include "core/fail.h"
#include "shaders/user_interface.h"
#include "video/resource_cache.h"

namespace marsh {

static_assert(shaders::kFirstUserSlot == kFirstVertexTextureSlot &&
              shaders::kFirstUserSlot + kMaxShaderTextures == kTextureSlotCount &&
              shaders::kUserAttributeCount == kMaxCustomAttributes);

Shading findUserShading(const Material& material) {
  const ShaderKind kind = material.getShader()->getInterface().kind;
  if (kind == ShaderKind::Classic) return material.shading == Shading::Lambert ? Shading::Lambert : Shading::BlinnPhong;
  return kind == ShaderKind::Pbr ? Shading::Pbr : Shading::Unlit;
}

Features findAttributeFeatures(const ShaderInterface& shader, const MeshData& mesh) {
  Features features = 0;
  int bit = shaders::kFirstAttributeBit;
  for (const std::string& name : shader.attributes) {
    const auto found = std::ranges::find(mesh.customAttributes, name, &CustomAttribute::name);
    if (found == mesh.customAttributes.end() || found->values.empty()) {
      fail("drawMesh: {} reads the custom attribute \"{}\", which the mesh lacks", shader.name, name);
    }
    features |= static_cast<Features>(found - mesh.customAttributes.begin()) << bit;
    bit += 2;
  }
  return features;
}

void addShaderInputs(const ShaderInputs& inputs, ResourceCache& resources, DrawSetup& setup) {
  const Shader& shader = *inputs.getShader();
  setup.draw.pipeline.program = &resources.getPrograms(shader).color;
  setup.parameters = resources.keepParameters(inputs.getParameterWords());
  if (!setup.extended && !setup.parameters.empty()) setup.extended.emplace();
  for (std::size_t index = 0; const auto& [texture, sampler] : inputs.getShaderTextures()) {
    const TextureFormat format =
        shader.getInterface().textures[index].isData ? TextureFormat::Unorm8 : TextureFormat::Srgb8;
    setup.draw.textures[kFirstVertexTextureSlot + index++] =
        texture ? resources.getBinding({texture, sampler}, format) : resources.getWhite();
  }
}

}  // namespace marsh
