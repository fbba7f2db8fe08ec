#include "assets/gltf/schema.h"

#include <algorithm>
#include <initializer_list>
#include <limits>
#include <utility>

#include "assets/gltf/stored_fields.h"

namespace marsh::gltf {
namespace {

using Kind = Rule::Kind;
using Members = std::initializer_list<Rule>;

constexpr std::size_t kMaxInt = std::numeric_limits<std::int32_t>::max();
constexpr std::size_t kMaxBytes = std::numeric_limits<std::uint32_t>::max();
/// The key of a rule for the entries of a list or dictionary.
constexpr std::string_view kEach;

Rule required(Rule rule) {
  rule.isRequired = true;
  return rule;
}

Rule dispensable(Rule rule) {
  rule.isDispensable = true;
  return rule;
}

Rule text(std::string_view key) {
  return {.kind = Kind::Text, .key = key};
}

Rule flag(std::string_view key) {
  return {.kind = Kind::Flag, .key = key};
}

Rule number(std::string_view key) {
  return {.kind = Kind::Number, .key = key};
}

Rule count(std::string_view key, std::size_t most = kMaxInt) {
  return {.kind = Kind::Count, .key = key, .most = most};
}

Rule index(std::string_view key, std::string_view target) {
  return {.kind = Kind::Index, .key = key, .target = target};
}

Rule choice(std::string_view key, std::initializer_list<std::string_view> choices) {
  return {.kind = Kind::Choice, .key = key, .choices = choices};
}

Rule object(std::string_view key, Members members) {
  return {.kind = Kind::Object, .key = key, .inner = members};
}

Rule list(std::string_view key, const Rule& entry, std::size_t most = kLongList, std::size_t least = 0) {
  return {.kind = Kind::List, .key = key, .inner = {entry}, .least = least, .most = most};
}

Rule objects(std::string_view key, std::size_t most, Members members) {
  return list(key, object(kEach, members), most);
}

Rule numbers(std::string_view key, std::size_t length) {
  return list(key, number(kEach), length, length);
}

Rule attributes(std::string_view key) {
  return {.kind = Kind::Dictionary, .key = key, .inner = {index(kEach, "accessors")}};
}

Rule textureInfo(std::string_view key) {
  const Rule transform = object("KHR_texture_transform",
                                {numbers("offset", 2), number("rotation"), numbers("scale", 2), count("texCoord")});
  return object(key, {required(index("index", "textures")), count("texCoord"), number("scale"), number("strength"),
                      object("extensions", {transform})});
}

Rule describeAccessors() {
  const Rule view = required(index("bufferView", "bufferViews"));
  const Rule indexType = required(choice("componentType", {"5121", "5123", "5125"}));
  return objects(
      "accessors", kLongList,
      {index("bufferView", "bufferViews"), count("byteOffset", kMaxBytes), flag("normalized"), required(count("count")),
       required(choice("componentType", {"5120", "5121", "5122", "5123", "5125", "5126"})),
       required(choice("type", {"SCALAR", "VEC2", "VEC3", "VEC4", "MAT2", "MAT3", "MAT4"})),
       object("sparse", {required(count("count")), required(object("indices", {view, count("byteOffset"), indexType})),
                         required(object("values", {view, count("byteOffset")}))})});
}

Rule describeMeshes() {
  const Rule primitives =
      objects("primitives", kLongList,
              {required(attributes("attributes")), index("indices", "accessors"), index("material", "materials"),
               count("mode", 6), list("targets", attributes(kEach))});
  // Extras may hold anything, but exporters agree on this.
  const Rule extras = dispensable(object("extras", {list("targetNames", text(kEach))}));
  return objects("meshes", kLongList, {required(primitives), list("weights", number(kEach)), extras});
}

Rule describeMaterials() {
  const Rule extensions = object(
      "extensions",
      {object("KHR_materials_unlit", {}), object("KHR_materials_emissive_strength", {number("emissiveStrength")}),
       object("KHR_materials_clearcoat",
              {number("clearcoatFactor"), number("clearcoatRoughnessFactor"), textureInfo("clearcoatTexture"),
               textureInfo("clearcoatRoughnessTexture"), textureInfo("clearcoatNormalTexture")})});
  return objects("materials", kShortList,
                 {text("name"),
                  object("pbrMetallicRoughness",
                         {numbers("baseColorFactor", 4), number("metallicFactor"), number("roughnessFactor"),
                          textureInfo("baseColorTexture"), textureInfo("metallicRoughnessTexture")}),
                  textureInfo("normalTexture"), textureInfo("occlusionTexture"), textureInfo("emissiveTexture"),
                  numbers("emissiveFactor", 3), choice("alphaMode", {"OPAQUE", "MASK", "BLEND"}), number("alphaCutoff"),
                  flag("doubleSided"), extensions});
}

Rule describeSamplers() {
  const auto wrap = [](std::string_view key) { return choice(key, {"33071", "33648", "10497"}); };
  // Some exporters write their minFilter as the magFilter too.
  const auto filter = [](std::string_view key) {
    return choice(key, {"9728", "9729", "9984", "9985", "9986", "9987"});
  };
  return objects("samplers", kShortList, {filter("magFilter"), filter("minFilter"), wrap("wrapS"), wrap("wrapT")});
}

Rule describeCameras() {
  const Rule nearPlane = required(number("znear"));
  const Rule camera = object(kEach, {text("name"), required(choice("type", {"perspective", "orthographic"})),
                                     object("perspective", {required(number("yfov")), nearPlane, number("zfar")}),
                                     object("orthographic", {required(number("xmag")), required(number("ymag")),
                                                             nearPlane, required(number("zfar"))})});
  return list("cameras", dispensable(camera), kShortList);
}

Rule describeLights() {
  return objects(
      "lights", kShortList,
      {text("name"), required(choice("type", {"directional", "point", "spot"})), numbers("color", 3),
       number("intensity"), number("range"), object("spot", {number("innerConeAngle"), number("outerConeAngle")})});
}

Rule describeNodes() {
  const Rule extensions = object("extensions", {object("KHR_lights_punctual", {index("light", "lights")}),
                                                object("KHR_node_visibility", {flag("visible")}),
                                                object("EXT_mesh_gpu_instancing", {attributes("attributes")})});
  return objects("nodes", kLongList,
                 {text("name"), list("children", index(kEach, "nodes")), index("mesh", "meshes"),
                  index("camera", "cameras"), index("skin", "skins"), numbers("matrix", 16), numbers("translation", 3),
                  numbers("rotation", 4), numbers("scale", 3), list("weights", number(kEach)), extensions});
}

Rule describeAnimations() {
  const Rule samplers = objects("samplers", kLongList,
                                {required(index("input", "accessors")), required(index("output", "accessors")),
                                 choice("interpolation", {"LINEAR", "STEP", "CUBICSPLINE"})});
  const Rule target = object("target", {index("node", "nodes"), required(text("path"))});
  const Rule channels = objects("channels", kLongList, {required(count("sampler")), required(target)});
  return objects("animations", kShortList, {text("name"), samplers, channels});
}

enum class Presence : std::uint8_t { Whole, WhereDifferent };

template <class T>
Rule describeValue(std::string_view key);

/// The stored fields of `T`, and `others`.
template <class T>
Rule describeFields(std::string_view key, Members others = {}, Presence presence = Presence::Whole) {
  Rule rule = object(key, others);
  forEachField<T>([&]<class Each>(const Each& each) {
    using Type = typename Each::Type;
    rule.inner.push_back(describeValue<Type>(each.key));
    rule.inner.back().isRequired = presence == Presence::Whole && !OptionalValue<Type> && !ValueList<Type>;
  });
  return rule;
}

template <class T>
Rule describeValue(std::string_view key) {
  if constexpr (std::is_same_v<T, bool>) {
    return flag(key);
  } else if constexpr (std::is_enum_v<T>) {
    Rule rule{.kind = Kind::Choice, .key = key};
    for (const Word<T>& word : kWords<T>) rule.choices.emplace_back(word.text);
    return rule;
  } else if constexpr (std::is_integral_v<T>) {
    return count(key, std::min<std::size_t>(std::numeric_limits<T>::max(), kMaxInt));
  } else if constexpr (std::is_floating_point_v<T>) {
    return number(key);
  } else if constexpr (GlmVector<T>) {
    return numbers(key, T::length());
  } else if constexpr (OptionalValue<T>) {
    return describeValue<typename T::value_type>(key);
  } else if constexpr (ValueList<T>) {
    return list(key, describeValue<typename T::value_type>(kEach), kShortList);
  } else {
    return describeFields<T>(key);
  }
}

template <class T>
Rule describeDifferences(Members others = {}) {
  return describeFields<T>(kOwnExtension, others, Presence::WhereDifferent);
}

Rule describeGrid(std::string_view key) {
  return describeFields<Size>(key, {required(index("values", "accessors"))});
}

Rule describeStoredNode() {
  const Rule material = index("material", "materials");
  return object(kOwnExtension,
                {index("mesh", "meshes"), flag("meshIsStandIn"), index("instances", "accessors"),
                 describeFields<BillboardOptions>("billboard", {material}), describeFields<WaterOptions>("water"),
                 describeFields<SpecialNode::Terrain>("terrain", {material, required(describeGrid("heights"))}),
                 describeFields<SpecialNode::ParticleSystem>(
                     "particles", {material, required(text("seed")), index("shapeMesh", "meshes")})});
}

Rule& findEntryRule(Rule& owner, std::string_view listKey) {
  return std::ranges::find(owner.inner, listKey, &Rule::key)->inner.front();
}

void addExtension(Rule& owner, Rule extension) {
  if (std::ranges::count(owner.inner, "extensions", &Rule::key) == 0) owner.inner.push_back(object("extensions", {}));
  std::ranges::find(owner.inner, "extensions", &Rule::key)->inner.push_back(std::move(extension));
}

}  // namespace

Rule describeSavedSchema() {
  Rule root = describeSchema();
  const Rule settings =
      describeFields<SceneSettings>("settings", {index("activeCamera", "cameras"), describeGrid("environment")});
  addExtension(root, object(kOwnExtension, {count("version"), settings}));
  addExtension(findEntryRule(root, "nodes"), describeStoredNode());
  addExtension(findEntryRule(root, "cameras"), describeDifferences<ModelData::Camera>());
  addExtension(findEntryRule(root, "lights"), describeDifferences<ModelData::Light>());
  addExtension(findEntryRule(root, "samplers"), describeDifferences<Sampler>());

  Rule maps = object("maps", {});
  for (const char* key : kStoredMapKeys) maps.inner.push_back(textureInfo(key));
  addExtension(findEntryRule(root, "materials"), describeDifferences<MaterialProperties>({maps}));

  const Rule custom =
      objects("customAttributes", kMaxCustomAttributes, {text("name"), required(index("values", "accessors"))});
  addExtension(findEntryRule(findEntryRule(root, "meshes"), "primitives"),
               object(kOwnExtension, {attributes("attributes"), custom}));

  Rule& animation = findEntryRule(root, "animations");
  addExtension(animation, describeDifferences<ModelData::Animation>());
  addExtension(findEntryRule(animation, "samplers"),
               describeDifferences<ModelData::Channel>(
                   {index("input", "accessors"), index("output", "accessors"), index("keyTargets", "accessors")}));
  return root;
}

Rule describeSchema() {
  const Rule byteLength = required(count("byteLength", kMaxBytes));
  return object(kEach,
                {objects("buffers", kLongList, {text("uri"), byteLength}),
                 objects("bufferViews", kLongList,
                         {required(index("buffer", "buffers")), count("byteOffset", kMaxBytes), byteLength,
                          count("byteStride", 252)}),
                 describeAccessors(), describeMeshes(), describeMaterials(), describeSamplers(), describeCameras(),
                 describeLights(), describeNodes(), describeAnimations(),
                 objects("images", kShortList, {text("name"), text("uri"), index("bufferView", "bufferViews")}),
                 objects("textures", kShortList, {index("source", "images"), index("sampler", "samplers")}),
                 objects("skins", kShortList,
                         {required(list("joints", index(kEach, "nodes"), kMaxJoints, 1)),
                          index("inverseBindMatrices", "accessors")}),
                 objects("scenes", kShortList, {list("nodes", index(kEach, "nodes"))}), index("scene", "scenes")});
}

}  // namespace marsh::gltf
