#include "video/draw_setup.h"

#include <algorithm>

#include "core/fail.h"
#include "core/finite.h"
#include "shaders/user_interface.h"
#include "video/builtin_shaders.h"
#include "video/resource_cache.h"
#include "video/shader_setup.h"
#include "video/view_setup.h"

namespace marsh {
namespace {

using namespace shaders;

/// A blended surface counts as solid where its alpha reaches this.
constexpr float kSolidAlpha = 0.5f;

[[noreturn]] void failAsNotFinite(const Material& material) {
  fail("drawMesh: the material \"{}\" has a number that is not finite", material.name);
}

MaterialUniforms packNumbers(const Material& material) {
  if (!isFinite(material.baseColor) || !isFinite(glm::vec4(material.emissive, material.alphaCutoff)) ||
      !isFinite(glm::vec4(material.metallic, material.roughness, material.normalScale, material.occlusionStrength)) ||
      !isFinite(glm::vec4(material.specular, material.shininess)) || !std::isfinite(material.pointSize) ||
      !isFinite(glm::vec4(material.clearcoat, material.clearcoatRoughness, material.clearcoatNormalScale,
                          material.lightMapStrength))) {
    failAsNotFinite(material);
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
  uniforms.lightMapStrength = material.lightMapStrength;
  uniforms.specular = material.specular;
  uniforms.shininess = std::max(material.shininess, 0.0f);
  uniforms.clearcoat = std::clamp(material.clearcoat, 0.0f, 1.0f);
  uniforms.clearcoatRoughness = std::clamp(material.clearcoatRoughness, 0.0f, 1.0f);
  uniforms.clearcoatNormalScale = material.clearcoatNormalScale;
  return uniforms;
}

class DrawBuilder {
 public:
  DrawBuilder(const DrawRequest& request, const ViewSetup& view, ResourceCache& resources, DrawSetup& setup)
      : mesh_(request.mesh.getData()),
        material_(request.material),
        shading_(material_.getShader() ? findUserShading(material_) : material_.shading),
        options_(request.options),
        view_(view),
        resources_(resources),
        setup_(setup),
        pipeline_(setup.draw.pipeline) {
    setup.material = packNumbers(material_);
    addShape(request);
  }

  void buildPicture() {
    addShading();
    if (!material_.getShader()) return;
    addNormals();
    enable(kCannotBeLitBit, pipeline_.program == &unlit);
    pipeline_.features |= findAttributeFeatures(material_.getShader()->getInterface(), mesh_);
    addShaderInputs(material_, resources_, setup_);
  }

  /// Returns false if nothing would be drawn.
  bool buildFacts(Features facts) {
    pipeline_.program = &shaders::facts;
    pipeline_.features |= facts;
    pipeline_.hasExtras = pipeline_.hasExtras || has(kWritesIdBit);
    // A surface stops light from either side.
    if (facts == 0) pipeline_.cullBackFaces = false;
    if (material_.alphaMode == AlphaMode::Blend) setup_.material.alphaCutoff = kSolidAlpha;
    if (material_.getShader()) {
      addUserFacts();
      return true;
    }
    if (has(kWritesNormalBit)) {
      addNormalMap();
      addNormals();
    }
    if (material_.alphaMode == AlphaMode::Opaque) return true;
    if (!material_.baseColorMap.texture && mesh_.colors.empty() && options_.colors.empty()) {
      return material_.baseColor.a >= setup_.material.alphaCutoff;
    }
    addBaseColor();
    enable(kAlphaMaskBit);
    return true;
  }

 private:
  [[nodiscard]] bool isSurface() const { return setup_.topology == Topology::Triangles; }
  [[nodiscard]] bool has(int bit) const { return hasFeature(pipeline_.features, bit); }
  void enable(int bit, bool present = true) { pipeline_.features |= featureIf(present, bit); }
  TextureBinding& slot(int index) { return setup_.draw.textures[static_cast<std::size_t>(index)]; }

  void addShading() {
    addBaseColor();
    addLayer();
    enable(kFogBit, view_.hasFog && material_.depthMode == DepthMode::Normal);
    if (shading_ != Shading::Pbr) addClassicMaps();
    if (shading_ == Shading::Unlit || (!isSurface() && mesh_.normals.empty())) {
      pipeline_.program = &unlit;
      // glTF adds the emissive colour to points and lines that cannot be lit. The unlit shader has no map to mask it.
      if (shading_ == Shading::Unlit || material_.emissiveMap.texture) setup_.material.emissive = {};
      if (has(kSphereMapBit)) addNormals();
      return;
    }
    pipeline_.program = &classic;
    const bool receivesShadows = material_.receivesShadows && material_.depthMode == DepthMode::Normal;
    pipeline_.features |= view_.features & ~featureIf(!receivesShadows, kShadowsBit);
    if (shading_ == Shading::Pbr) addPbr();
    if (shading_ != Shading::Lambert && material_.emissive != glm::vec3(0.0f)) {
      addMap(material_.emissiveMap, TextureFormat::Srgb8, kEmissiveSlot, kEmissiveMapBit);
    }
    enable(kHighlightBit, shading_ == Shading::BlinnPhong && material_.specular != glm::vec3(0.0f));
    addNormalMap();
    addNormals();
  }

  /// A user's function may read all that the picture has, so this is that draw without its light and blending.
  void addUserFacts() {
    buildPicture();
    pipeline_.program = &resources_.getPrograms(*material_.getShader()).facts;
    pipeline_.features &= ~(view_.features | featureIf(true, kFogBit) | featureIf(true, kAlphaBlendBit));
    pipeline_.blend = BlendMode::Replace;
    pipeline_.depthWrite = true;
    setup_.layer = Layer::Opaque;
    enable(kAlphaMaskBit, material_.alphaMode != AlphaMode::Opaque);
  }

  void addShape(const DrawRequest& request) {
    const bool edges = material_.wireframe && mesh_.topology == Topology::Triangles;
    setup_.draw.geometry = resources_.getGeometry(request.mesh, edges);
    setup_.topology = edges ? Topology::Lines : mesh_.topology;
    setup_.primitiveCount = request.mesh.getPrimitiveCount() * (edges ? 3 : 1);
    setup_.bounds = request.bounds;
    pipeline_.cullBackFaces = isSurface() && !material_.doubleSided;
    enable(kPointsBit, mesh_.topology == Topology::Points);
    enable(kClipPlanesBit, view_.hasClipPlanes && material_.depthMode == DepthMode::Normal);
    enable(kSkinBit, !mesh_.joints.empty() && !options_.pose.joints.empty());
    enable(kMorphBit, !mesh_.morphTargets.empty() && !options_.pose.morphWeights.empty());
    pipeline_.hasExtras = has(kSkinBit) || has(kMorphBit);
  }

  void addMap(const TextureMap& map, TextureFormat format, int slotIndex, int bit) {
    if (!map.texture) return;
    slot(slotIndex) = resources_.getBinding(map, format);
    enable(bit);
    if (map.usesSecondTexCoords && !mesh_.secondTexCoords.empty()) {
      enable(kSecondTexCoordsBit);
      setup_.material.secondTexCoordSlots |= 1 << slotIndex;
    }
    if (map.transform != TextureTransform()) addMapTransform(map.transform, static_cast<std::size_t>(slotIndex));
  }

  void addMapTransform(const TextureTransform& transform, std::size_t slotIndex) {
    if (!setup_.extended) setup_.extended.emplace();
    const std::span rows = setup_.extended->mapRows;
    for (std::size_t row = 0; !has(kMapTransformsBit) && row < rows.size(); ++row) {
      rows[row][static_cast<int>(row % 2)] = 1.0f;
    }
    enable(kMapTransformsBit);
    const float cosine = std::cos(transform.rotation);
    const float sine = std::sin(transform.rotation);
    rows[2 * slotIndex] = {cosine * transform.scale.x, sine * transform.scale.y, transform.offset.x, 0.0f};
    rows[2 * slotIndex + 1] = {-sine * transform.scale.x, cosine * transform.scale.y, transform.offset.y, 0.0f};
    if (!isFinite(rows[2 * slotIndex] + rows[2 * slotIndex + 1])) failAsNotFinite(material_);
  }

  void addBaseColor() {
    const TextureMap& map = material_.baseColorMap;
    addMap(map, TextureFormat::Srgb8, kBaseColorSlot, kBaseColorMapBit);
    enable(kPremultipliedBaseColorBit, map.texture && map.texture->isRenderTarget());
    enable(kColorsBit, !mesh_.colors.empty());
    enable(kInstanceColorsBit, !options_.colors.empty());
    pipeline_.hasExtras = pipeline_.hasExtras || has(kInstanceColorsBit);
  }

  void addLayer() {
    enable(kAlphaMaskBit, material_.alphaMode == AlphaMode::Mask);
    enable(kAdditiveBit, material_.alphaMode == AlphaMode::Additive);
    if (material_.alphaMode == AlphaMode::Blend || material_.alphaMode == AlphaMode::Additive) {
      enable(kAlphaBlendBit);
      pipeline_.blend = BlendMode::PremultipliedOver;
      setup_.layer = Layer::Blended;
    }
    if (material_.depthMode != DepthMode::Normal) {
      const bool isSky = material_.depthMode == DepthMode::Sky;
      enable(isSky ? kSkyBit : kOverlayBit);
      setup_.layer = isSky ? Layer::Sky : Layer::Overlay;
    }
    pipeline_.depthWrite = setup_.layer == Layer::Opaque;
  }

  void addClassicMaps() {
    addMap(material_.lightMap, TextureFormat::Srgb8, kLightMapSlot, kLightMapBit);
    addMap(material_.detailMap, TextureFormat::Unorm8, kDetailSlot, kDetailMapBit);
    addMap(material_.sphereMap, TextureFormat::Srgb8, kSphereSlot, kSphereMapBit);
  }

  [[nodiscard]] bool hasTangents() const { return !mesh_.normals.empty() && !mesh_.tangents.empty(); }

  void addNormalMap() {
    if (shading_ != Shading::Pbr && shading_ != Shading::BlinnPhong) return;
    if (isSurface() || hasTangents()) addMap(material_.normalMap, TextureFormat::Unorm8, kNormalSlot, kNormalMapBit);
  }

  /// Called after the maps are added.
  void addNormals() {
    const bool isBent = has(kNormalMapBit) || has(kClearcoatNormalMapBit);
    enable(kNormalsBit, !mesh_.normals.empty());
    enable(kTangentsBit, hasTangents() && isBent);
    // A flat normal faces the camera by itself.
    enable(kDoubleSidedBit, isSurface() && material_.doubleSided && (has(kNormalsBit) || isBent));
  }

  void addPbr() {
    pipeline_.program = &pbr;
    slot(kSpecularAlbedoSlot) = resources_.getSpecularAlbedo();
    if (has(kEnvironmentBit)) slot(kEnvironmentSlot) = resources_.getEnvironment(view_.environment.get());
    addMap(material_.metallicRoughnessMap, TextureFormat::Unorm8, kMetallicRoughnessSlot, kMetallicRoughnessMapBit);
    if (setup_.material.occlusionStrength > 0.0f) addOcclusion();
    if (setup_.material.clearcoat > 0.0f) addClearcoat();
  }

  void addOcclusion() {
    const TextureMap& map = material_.occlusionMap;
    const TextureMap& other = material_.metallicRoughnessMap;
    if (map.texture && map.texture == other.texture && map.sampler == other.sampler &&
        map.usesSecondTexCoords == other.usesSecondTexCoords && map.transform == other.transform) {
      enable(kPackedOcclusionBit);
    } else {
      addMap(map, TextureFormat::Unorm8, kOcclusionSlot, kOcclusionMapBit);
    }
  }

  void addClearcoat() {
    enable(kClearcoatBit);
    addMap(material_.clearcoatMap, TextureFormat::Unorm8, kClearcoatSlot, kClearcoatMapBit);
    addMap(material_.clearcoatRoughnessMap, TextureFormat::Unorm8, kClearcoatRoughnessSlot, kClearcoatRoughnessMapBit);
    if (isSurface() || hasTangents()) {
      addMap(material_.clearcoatNormalMap, TextureFormat::Unorm8, kClearcoatNormalSlot, kClearcoatNormalMapBit);
    }
  }

  const MeshData& mesh_;
  const Material& material_;
  Shading shading_;
  const DrawOptions& options_;
  const ViewSetup& view_;
  ResourceCache& resources_;
  DrawSetup& setup_;
  PipelineState& pipeline_;
};

}  // namespace

DrawSetup setUpDraw(const DrawRequest& request, const ViewSetup& view, ResourceCache& resources) {
  DrawSetup setup;
  DrawBuilder(request, view, resources, setup).buildPicture();
  // A panorama's diffuse light comes from its maps, so every lit shading reads them.
  if (view.environment && hasFeature(setup.draw.pipeline.features, kEnvironmentBit)) {
    setup.draw.textures[kEnvironmentSlot] = resources.getEnvironment(view.environment.get());
  }
  return setup;
}

std::optional<DrawSetup> setUpFactsDraw(const DrawRequest& request, Features facts, const ViewSetup& view,
                                        ResourceCache& resources) {
  std::optional<DrawSetup> setup;
  if (request.material.depthMode != DepthMode::Normal || request.material.alphaMode == AlphaMode::Additive)
    return setup;
  if (!DrawBuilder(request, view, resources, setup.emplace()).buildFacts(facts)) setup.reset();
  return setup;
}

DrawSetup setUpScreenFill(Layer layer, ResourceCache& resources) {
  DrawSetup setup;
  setup.draw.pipeline = {.program = &backdrop, .cullBackFaces = false, .depthWrite = false};
  setup.draw.geometry = resources.getScreenTriangle();
  setup.layer = layer;
  setup.bounds.add(glm::vec3(0.0f));
  return setup;
}

DrawSetup setUpBackground(Color color, ResourceCache& resources) {
  DrawSetup setup = setUpScreenFill(Layer::Background, resources);
  setup.draw.clearsDepth = true;
  const glm::vec4 linear = color.toLinear();
  setup.material.baseColor = {glm::vec3(linear) * linear.a, linear.a};
  return setup;
}

DrawSetup setUpBackdrop(const ViewSetup& view, float strength, ResourceCache& resources) {
  DrawSetup setup = setUpScreenFill(Layer::Sky, resources);
  const auto [maps, binding] = resources.getBackdrop(view.environment.get());
  setup.draw.pipeline.features =
      featureIf(true, kEnvironmentBit) | (view.features & featureIf(true, kNeutralToneMappingBit));
  setup.draw.textures[kEnvironmentSlot] = binding;
  setup.material.roughness = static_cast<float>(maps.size.width);
  setup.material.metallic = static_cast<float>(maps.size.width) / static_cast<float>(maps.size.height);
  setup.material.normalScale = maps.scale * strength;
  return setup;
}

}  // namespace marsh
