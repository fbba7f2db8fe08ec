#include "video/draw_setup.h"

#include <algorithm>

#include "core/fail.h"
#include "core/finite.h"
#include "video/builtin_shaders.h"
#include "video/resource_cache.h"
#include "video/view_setup.h"

namespace marsh {
namespace {

using namespace shaders;

MaterialUniforms packNumbers(const Material& material) {
  if (!isFinite(material.baseColor) || !isFinite(glm::vec4(material.emissive, material.alphaCutoff)) ||
      !isFinite(glm::vec4(material.metallic, material.roughness, material.normalScale, material.occlusionStrength)) ||
      !std::isfinite(material.pointSize)) {
    fail("drawMesh: the material \"{}\" has a number that is not finite", material.name);
  }
  MaterialUniforms uniforms{};
  uniforms.baseColor = material.baseColor;
  uniforms.emissive = material.emissive;
  uniforms.alphaCutoff = material.alphaCutoff;
  uniforms.metallic = std::clamp(material.metallic, 0.0f, 1.0f);
  uniforms.roughness = std::clamp(material.roughness, 0.0f, 1.0f);
  uniforms.normalScale = material.normalScale;
  uniforms.occlusionStrength = std::clamp(material.occlusionStrength, 0.0f, 1.0f);
  uniforms.pointSize = std::clamp(material.pointSize, 1.0f, kMaxPointSize);
  return uniforms;
}

class DrawBuilder {
 public:
  DrawBuilder(const MeshData& mesh, const Material& material, ResourceCache& resources, DrawSetup& setup)
      : mesh_(mesh), material_(material), resources_(resources), setup_(setup), pipeline_(setup.draw.pipeline) {}

  void build(const ViewSetup& view) {
    addBaseColor();
    enable(kPointsBit, mesh_.topology == Topology::Points);
    pipeline_.cullBackFaces = isSurface() && !material_.doubleSided;
    if (material_.shading == Shading::Unlit || (!isSurface() && mesh_.normals.empty())) {
      pipeline_.program = &unlit;
      // glTF adds the emissive colour to points and lines that cannot be lit. The unlit shader has no map to mask it.
      if (material_.shading == Shading::Unlit || material_.emissiveMap.texture) setup_.material.emissive = {};
      return;
    }
    pipeline_.program = &lambert;
    pipeline_.features |= view.features;
    enable(kNormalsBit, !mesh_.normals.empty());
    if (material_.shading == Shading::Pbr) addPbr();
    // A flat normal faces the camera by itself.
    enable(kDoubleSidedBit, isSurface() && material_.doubleSided && (has(kNormalsBit) || has(kNormalMapBit)));
  }

 private:
  [[nodiscard]] bool isSurface() const { return mesh_.topology == Topology::Triangles; }
  [[nodiscard]] bool has(int bit) const { return (pipeline_.features & featureIf(true, bit)) != 0; }
  void enable(int bit, bool present = true) { pipeline_.features |= featureIf(present, bit); }
  TextureBinding& slot(int index) { return setup_.draw.textures[static_cast<std::size_t>(index)]; }

  void addMap(const TextureMap& map, TextureFormat format, int slotIndex, int bit) {
    if (!map.texture) return;
    slot(slotIndex) = resources_.getBinding(map, format);
    enable(bit);
    if (map.usesSecondTexCoords && !mesh_.secondTexCoords.empty()) {
      enable(kSecondTexCoordsBit);
      setup_.material.secondTexCoordSlots |= 1 << slotIndex;
    }
  }

  void addBaseColor() {
    const TextureMap& map = material_.baseColorMap;
    addMap(map, TextureFormat::Srgb8, kBaseColorSlot, kBaseColorMapBit);
    enable(kPremultipliedBaseColorBit, map.texture && map.texture->isRenderTarget());
    enable(kColorsBit, !mesh_.colors.empty());
    enable(kAlphaMaskBit, material_.alphaMode == AlphaMode::Mask);
    if (material_.alphaMode == AlphaMode::Blend) {
      enable(kAlphaBlendBit);
      pipeline_.blend = BlendMode::PremultipliedOver;
      pipeline_.depthWrite = false;
    }
  }

  void addPbr() {
    pipeline_.program = &pbr;
    slot(kSpecularAlbedoSlot) = resources_.getSpecularAlbedo();
    if (has(kEnvironmentBit)) slot(kEnvironmentSlot) = resources_.getEnvironment();
    addMap(material_.metallicRoughnessMap, TextureFormat::Unorm8, kMetallicRoughnessSlot, kMetallicRoughnessMapBit);
    if (setup_.material.occlusionStrength > 0.0f) addOcclusion();
    if (material_.emissive != glm::vec3(0.0f)) {
      addMap(material_.emissiveMap, TextureFormat::Srgb8, kEmissiveSlot, kEmissiveMapBit);
    }
    const bool hasTangents = has(kNormalsBit) && !mesh_.tangents.empty();
    if (isSurface() || hasTangents) addMap(material_.normalMap, TextureFormat::Unorm8, kNormalSlot, kNormalMapBit);
    enable(kTangentsBit, hasTangents && has(kNormalMapBit));
  }

  void addOcclusion() {
    const TextureMap& map = material_.occlusionMap;
    const TextureMap& other = material_.metallicRoughnessMap;
    if (map.texture && map.texture == other.texture && map.sampler == other.sampler &&
        map.usesSecondTexCoords == other.usesSecondTexCoords) {
      enable(kPackedOcclusionBit);
    } else {
      addMap(map, TextureFormat::Unorm8, kOcclusionSlot, kOcclusionMapBit);
    }
  }

  const MeshData& mesh_;
  const Material& material_;
  ResourceCache& resources_;
  DrawSetup& setup_;
  PipelineState& pipeline_;
};

}  // namespace

DrawSetup setUpDraw(const Mesh& mesh, const Material& material, const ViewSetup& view, ResourceCache& resources) {
  DrawSetup setup;
  setup.material = packNumbers(material);
  setup.draw.geometry = resources.getGeometry(mesh);
  DrawBuilder(mesh.getData(), material, resources, setup).build(view);
  return setup;
}

}  // namespace marsh
