#pragma once

#include <marshlight/assets/model_data.h>
#include <marshlight/assets/scene_settings.h>
#include <marshlight/assets/special_node.h>

#include <array>
#include <tuple>
#include <utility>

// The plain values of the engine's own extension, from which its writer, its reader and its schema are all made.
// These keys and words are a stored format, which docs/saving.md describes: saved files need every one of them.
namespace marsh::gltf {

inline constexpr const char* kOwnExtension = "MARSHLIGHT_scene";
inline constexpr int kStoredVersion = 1;

/// In the order of `kMaterialMaps`.
inline constexpr std::array kStoredMapKeys = {
    "baseColor",          "metallicRoughness", "normal", "occlusion", "emissive", "clearcoat",
    "clearcoatRoughness", "clearcoatNormal",   "light",  "detail",    "sphere"};

template <class T>
struct Word {
  T value;
  const char* text;
};

/// The word for each value of an enumeration, in any order.
template <class T>
inline constexpr auto kWords = nullptr;
template <>
inline constexpr auto kWords<Shading> = std::to_array<Word<Shading>>({{Shading::Pbr, "pbr"},
                                                                      {Shading::Lambert, "lambert"},
                                                                      {Shading::Unlit, "unlit"},
                                                                      {Shading::BlinnPhong, "blinnPhong"}});
template <>
inline constexpr auto kWords<AlphaMode> = std::to_array<Word<AlphaMode>>({{AlphaMode::Opaque, "opaque"},
                                                                          {AlphaMode::Mask, "mask"},
                                                                          {AlphaMode::Blend, "blend"},
                                                                          {AlphaMode::Additive, "additive"}});
template <>
inline constexpr auto kWords<DepthMode> = std::to_array<Word<DepthMode>>(
    {{DepthMode::Normal, "normal"}, {DepthMode::Sky, "sky"}, {DepthMode::Overlay, "overlay"}});
template <>
inline constexpr auto kWords<FogMode> =
    std::to_array<Word<FogMode>>({{FogMode::None, "none"},
                                  {FogMode::Linear, "linear"},
                                  {FogMode::Exponential, "exponential"},
                                  {FogMode::ExponentialSquared, "exponentialSquared"}});
/// Its enumerators belong to a higher layer, so a test pins these.
template <>
inline constexpr auto kWords<ToneMapping> =
    std::to_array<Word<ToneMapping>>({{ToneMapping{0}, "neutral"}, {ToneMapping{1}, "none"}});
template <>
inline constexpr auto kWords<BillboardFacing> =
    std::to_array<Word<BillboardFacing>>({{BillboardFacing::Camera, "camera"}, {BillboardFacing::Upright, "upright"}});
template <>
inline constexpr auto kWords<ParticleSpace> =
    std::to_array<Word<ParticleSpace>>({{ParticleSpace::World, "world"}, {ParticleSpace::Local, "local"}});
template <>
inline constexpr auto kWords<SpecialNode::Shape::Kind> =
    std::to_array<Word<SpecialNode::Shape::Kind>>({{SpecialNode::Shape::Kind::Box, "box"},
                                                   {SpecialNode::Shape::Kind::Sphere, "sphere"},
                                                   {SpecialNode::Shape::Kind::Cylinder, "cylinder"},
                                                   {SpecialNode::Shape::Kind::Mesh, "mesh"}});
template <>
inline constexpr auto kWords<SpecialNode::Affector::Kind> =
    std::to_array<Word<SpecialNode::Affector::Kind>>({{SpecialNode::Affector::Kind::Gravity, "gravity"},
                                                      {SpecialNode::Affector::Kind::Drag, "drag"},
                                                      {SpecialNode::Affector::Kind::Attraction, "attraction"},
                                                      {SpecialNode::Affector::Kind::Rotation, "rotation"},
                                                      {SpecialNode::Affector::Kind::Color, "color"},
                                                      {SpecialNode::Affector::Kind::Size, "size"},
                                                      {SpecialNode::Affector::Kind::Fade, "fade"}});

template <class T, class Member>
struct Field {
  using Type = Member;
  const char* key;
  Member T::* member;
};

template <class T, class Member>
constexpr Field<T, Member> field(const char* key, Member T::* member) {
  return {key, member};
}

/// The members of a struct that are plain values. Indices and arrays of data are left to the reader and the writer.
template <class T>
inline constexpr auto kFields = nullptr;

template <>
inline constexpr auto kFields<Color> =
    std::tuple(field("r", &Color::r), field("g", &Color::g), field("b", &Color::b), field("a", &Color::a));
template <>
inline constexpr auto kFields<Size> = std::tuple(field("width", &Size::width), field("height", &Size::height));
template <>
inline constexpr auto kFields<ValueRange> = std::tuple(field("min", &ValueRange::min), field("max", &ValueRange::max));
template <>
inline constexpr auto kFields<Sampler> = std::tuple(field("anisotropy", &Sampler::anisotropy));
template <>
inline constexpr auto kFields<ModelData::Channel> = std::tuple(field("period", &ModelData::Channel::period));
template <>
inline constexpr auto kFields<ModelData::Animation> =
    std::tuple(field("autoplay", &ModelData::Animation::autoplay),
               field("framesPerSecond", &ModelData::Animation::framesPerSecond));
template <>
inline constexpr auto kFields<ModelData::Camera> =
    std::tuple(field("nearPlane", &ModelData::Camera::nearPlane), field("farPlane", &ModelData::Camera::farPlane));

template <>
inline constexpr auto kFields<ModelData::Light> = [] {
  using T = ModelData::Light;
  return std::tuple(field("color", &T::color), field("intensity", &T::intensity), field("range", &T::range),
                    field("innerConeAngle", &T::innerConeAngle), field("outerConeAngle", &T::outerConeAngle),
                    field("castsShadows", &T::castsShadows), field("shadowResolution", &T::shadowResolution),
                    field("shadowDistance", &T::shadowDistance), field("keepsStudio", &T::keepsStudio));
}();

template <>
inline constexpr auto kFields<MaterialProperties> = [] {
  using T = MaterialProperties;
  return std::tuple(field("shading", &T::shading), field("baseColor", &T::baseColor), field("metallic", &T::metallic),
                    field("roughness", &T::roughness), field("emissive", &T::emissive),
                    field("normalScale", &T::normalScale), field("occlusionStrength", &T::occlusionStrength),
                    field("alphaMode", &T::alphaMode), field("alphaCutoff", &T::alphaCutoff),
                    field("pointSize", &T::pointSize), field("clearcoat", &T::clearcoat),
                    field("clearcoatRoughness", &T::clearcoatRoughness),
                    field("clearcoatNormalScale", &T::clearcoatNormalScale), field("specular", &T::specular),
                    field("shininess", &T::shininess), field("lightMapStrength", &T::lightMapStrength),
                    field("wireframe", &T::wireframe), field("depthMode", &T::depthMode),
                    field("castsShadows", &T::castsShadows), field("receivesShadows", &T::receivesShadows));
}();

template <>
inline constexpr auto kFields<Fog> =
    std::tuple(field("mode", &Fog::mode), field("color", &Fog::color), field("start", &Fog::start),
               field("end", &Fog::end), field("density", &Fog::density));

template <>
inline constexpr auto kFields<SceneSettings> = [] {
  using T = SceneSettings;
  return std::tuple(field("ambientLight", &T::ambientLight), field("fog", &T::fog), field("exposure", &T::exposure),
                    field("toneMapping", &T::toneMapping), field("environmentIntensity", &T::environmentIntensity),
                    field("environmentRotation", &T::environmentRotation),
                    field("isEnvironmentVisible", &T::isEnvironmentVisible), field("clipPlanes", &T::clipPlanes));
}();

template <>
inline constexpr auto kFields<BillboardOptions> = [] {
  using T = BillboardOptions;
  return std::tuple(field("size", &T::size), field("anchor", &T::anchor), field("facing", &T::facing),
                    field("roll", &T::roll), field("color", &T::color));
}();

template <>
inline constexpr auto kFields<TerrainOptions> =
    std::tuple(field("spacing", &TerrainOptions::spacing), field("heightScale", &TerrainOptions::heightScale),
               field("smoothing", &TerrainOptions::smoothing));

template <>
inline constexpr auto kFields<SpecialNode::Terrain> = std::tuple(
    field("options", &SpecialNode::Terrain::options), field("maxPixelError", &SpecialNode::Terrain::maxPixelError));

template <>
inline constexpr auto kFields<WaterOptions> = [] {
  using T = WaterOptions;
  return std::tuple(field("size", &T::size), field("color", &T::color), field("waveHeight", &T::waveHeight),
                    field("waveLength", &T::waveLength), field("waveSpeed", &T::waveSpeed),
                    field("waveDirection", &T::waveDirection), field("distortion", &T::distortion),
                    field("reflectionScale", &T::reflectionScale));
}();

template <>
inline constexpr auto kFields<ParticleEmitter> = [] {
  using T = ParticleEmitter;
  return std::tuple(field("rate", &T::rate), field("direction", &T::direction), field("spread", &T::spread),
                    field("speed", &T::speed), field("lifetime", &T::lifetime), field("size", &T::size),
                    field("roll", &T::roll), field("spin", &T::spin), field("color", &T::color),
                    field("secondColor", &T::secondColor));
}();

template <>
inline constexpr auto kFields<SpecialNode::Shape> = [] {
  using T = SpecialNode::Shape;
  return std::tuple(field("kind", &T::kind), field("size", &T::size), field("radius", &T::radius),
                    field("height", &T::height), field("outwardSpeed", &T::outwardSpeed));
}();

template <>
inline constexpr auto kFields<SpecialNode::Affector> = [] {
  using T = SpecialNode::Affector;
  return std::tuple(field("kind", &T::kind), field("vector", &T::vector), field("point", &T::point),
                    field("strength", &T::strength), field("colors", &T::colors), field("factors", &T::factors),
                    field("fadeIn", &T::fadeIn), field("fadeOut", &T::fadeOut));
}();

template <>
inline constexpr auto kFields<SpecialNode::ParticleSystem> = [] {
  using T = SpecialNode::ParticleSystem;
  return std::tuple(field("emitter", &T::emitter), field("shape", &T::shape), field("affectors", &T::affectors),
                    field("space", &T::space), field("maxParticles", &T::maxParticles),
                    field("stepsPerSecond", &T::stepsPerSecond), field("stretch", &T::stretch),
                    field("isEmitting", &T::isEmitting), field("time", &T::time));
}();

template <class T, class Visit>
void forEachField(const Visit& visit) {
  std::apply([&](const auto&... fields) { (visit(fields), ...); }, kFields<T>);
}

template <class T>
concept GlmVector = requires { T::length(); };
template <class T>
concept OptionalValue = requires(T value) { value.has_value(); };
template <class T>
concept ValueList = requires(T value) { value.emplace_back(); };

}  // namespace marsh::gltf
