// Billboards, particle systems and waves.
#include <marshlight/assets/special_node.h>

#include <glm/gtc/quaternion.hpp>

#include <algorithm>
#include <numbers>

#include "assets/irrlicht/animators.h"
#include "assets/irrlicht/scenery.h"
#include "core/fail.h"

namespace marsh::irrlicht {
namespace {

using Affector = SpecialNode::Affector;
using Particles = SpecialNode::ParticleSystem;

/// Irrlicht's times are in milliseconds.
constexpr float kTicks = 1000.0f;

/// Irrlicht does not scale sprites with their node, as we do.
float undoScale(float size, double scale) {
  return narrow({size / scale, 0.0, 0.0}, glm::vec3(size)).x;
}

glm::vec4 toSpriteColor(glm::vec4 shown, const Attributes& material) {
  if (MeshFit(material).dropsAlpha) shown.a = 1.0f;
  return toLinearLight(shown);
}

std::size_t addSpriteMaterial(SceneParts& parts, const Attributes& material) {
  const std::size_t index = parts.addMaterial(material, {});
  MaterialProperties& properties = parts.model.materials[index].properties;
  if (properties.alphaMode == AlphaMode::Blend) properties.castsShadows = false;
  return index;
}

ValueRange makeRange(float first, float second) {
  return {std::max(std::min(first, second), 0.0f), std::max({first, second, 0.0f})};
}

float getMiddle(ValueRange range) {
  return std::max((range.min + range.max) / 2.0f, 1e-6f);
}

/// Our particles are square.
float readSide(const Attributes& attributes, const std::string& name, float fallback) {
  const float width = attributes.getNumber(name + "Width", fallback);
  return std::sqrt(std::abs(width * attributes.getNumber(name + "Height", width)));
}

/// Returns where the shape's centre and axis are. Irrlicht starts from a point that is a radius along each axis, so
/// its round shapes are larger than they say.
ModelData::Node readShape(const Attributes& attributes, Particles& system) {
  using Kind = SpecialNode::Shape::Kind;
  const std::string_view type = attributes.getText("Emitter");
  const float radius = std::abs(attributes.getNumber("Radius", 0.0f));
  const float flatRadius = radius * std::numbers::sqrt2_v<float>;
  ModelData::Node place{.position = attributes.getVector("Center")};
  if (type == "Box") {
    const glm::vec3 half = attributes.getTriple("Box");
    system.shape = {.size = 2.0f * glm::mix(glm::vec3(1.0f), half, glm::greaterThan(half, glm::vec3(0.0f)))};
  } else if (type == "Sphere") {
    system.shape = {.kind = Kind::Sphere, .radius = {0.0f, radius * std::numbers::sqrt3_v<float>}};
  } else if (type == "Ring") {
    const float reach = attributes.getNumber("RingThickness", 0.0f) / std::numbers::sqrt2_v<float>;
    system.shape = {.kind = Kind::Cylinder, .radius = makeRange(flatRadius - reach, flatRadius + reach)};
  } else if (type == "Cylinder") {
    const glm::vec3 axis = attributes.getVector("Normal", {0, 1, 0}) * attributes.getNumber("Length", 0.0f);
    const auto height = static_cast<float>(glm::length(glm::dvec3(axis)));
    place.position += axis / 2.0f;
    if (height > 1e-6f) place.rotation = glm::quat(glm::vec3(0, 1, 0), axis / height);
    const float innerRadius = attributes.getBool("OutlineOnly", false) ? flatRadius : 0.0f;
    system.shape = {.kind = Kind::Cylinder, .radius = {innerRadius, flatRadius}, .height = height};
  }
  return place;
}

ParticleEmitter readEmitter(const SceneNode& node) {
  const Attributes& attributes = node.attributes;
  const int most = attributes.getInt("MaxParticlesPerSecond", 10, 1, 200);
  const float side = readSide(attributes, "Particle", 5.0f);
  const float shortest = attributes.getNumber("MinLifeTime", 2000.0f);
  const auto readColor = [&](const char* name) {
    return toSpriteColor(attributes.getColor(name, glm::vec4(1.0f)), node.getMaterial());
  };
  return {.rate = static_cast<float>(attributes.getInt("MinParticlesPerSecond", 5, 1, most) + most) / 2.0f,
          .spread = std::min(glm::radians(std::abs(attributes.getNumber("MaxAngleDegrees", 0.0f))),
                             std::numbers::pi_v<float>),
          .lifetime =
              makeRange(shortest / kTicks, std::max(attributes.getNumber("MaxLifeTime", 4000.0f), shortest) / kTicks),
          .size = makeRange(readSide(attributes, "MinStartSize", side), readSide(attributes, "MaxStartSize", side)),
          .color = readColor("MinStartColor"),
          .secondColor = readColor("MaxStartColor")};
}

/// Fades a particle of the mean colour and lifetime as Irrlicht does.
Affector readFade(const Attributes& affector, const SceneNode& node, float lifetime) {
  constexpr int kSteps = 32;
  const glm::vec4 white(1.0f);
  const glm::vec4 start =
      (node.attributes.getColor("MinStartColor", white) + node.attributes.getColor("MaxStartColor", white)) / 2.0f;
  const glm::vec4 target = affector.getColor("TargetColor", glm::vec4(0.0f));
  const float seconds = std::max(affector.getNumber("FadeOutTime", kTicks), 1.0f) / kTicks;
  const Attributes material = node.getMaterial();
  const glm::vec4 first = toSpriteColor(start, material) + 1e-4f;
  Affector fade{.kind = Affector::Kind::Color};
  for (int step = kSteps; step >= 0; --step) {
    const float kept = std::min(lifetime * static_cast<float>(step) / kSteps / seconds, 1.0f);
    fade.colors.push_back((toSpriteColor(glm::mix(target, start, kept), material) + 1e-4f) / first);
  }
  return fade;
}

/// `toOwn` takes a direction in the scene to the space of the particles.
std::optional<Affector> readAffector(const Attributes& affector, const SceneNode& node, const ParticleEmitter& emitter,
                                     const glm::dmat3& toOwn) {
  const std::string_view type = affector.getText("Affector");
  const auto readOwn = [&](const char* name, float factor) {
    return narrow(toOwn * glm::dvec3(affector.getVector(name) * factor));
  };
  const float lifetime = getMiddle(emitter.lifetime);
  if (type == "FadeOut") return readFade(affector, node, lifetime);
  if (type == "Gravity") {
    // The velocity turns evenly into `Gravity`. Drag of this strength ends on the same line.
    const float seconds = std::max(affector.getNumber("TimeForceLost", kTicks), 1.0f) / kTicks;
    return Affector{.kind = Affector::Kind::Drag, .vector = readOwn("Gravity", kTicks), .strength = 2.0f / seconds};
  }
  if (type == "Attract") {
    // This acceleration goes as far in a lifetime as the steady speed does.
    const float speed = affector.getNumber("Speed", 1.0f) * (affector.getBool("Attract", true) ? 1.0f : -1.0f);
    return Affector{
        .kind = Affector::Kind::Attraction, .point = readOwn("Point", 1.0f), .strength = 2.0f * speed / lifetime};
  }
  if (type == "Rotate") {
    const glm::vec3 speed = glm::radians(affector.getTriple("Speed")) * glm::vec3(-1.0f, 1.0f, 1.0f);
    return Affector{.kind = Affector::Kind::Rotation, .vector = speed, .point = readOwn("PivotPoint", 1.0f)};
  }
  if (type != "Scale") return {};
  const float growth = (affector.getNumber("ScaleToWidth", 0.0f) + affector.getNumber("ScaleToHeight", 0.0f)) / 2.0f;
  return Affector{.kind = Affector::Kind::Size,
                  .factors = {1.0f, std::max(1.0f + growth / getMiddle(emitter.size), 0.0f)}};
}

/// The attributes of the emitter, and then those of each affector, which may have the same names.
std::vector<Attributes> splitAtAffectors(const Attributes& attributes) {
  constexpr std::size_t kMaxAffectors = 64;
  std::vector<std::vector<Attributes::Entry>> groups(1);
  for (const Attributes::Entry& entry : attributes.getEntries()) {
    if (entry.name == "Affector") groups.emplace_back();
    if (groups.size() > kMaxAffectors + 1) fail("it has more affectors than the limit of {}", kMaxAffectors);
    groups.back().push_back(entry);
  }
  return {groups.begin(), groups.end()};
}

/// The height is a * cos(time) + b * sin(time) at each place, so two morph targets give it exactly.
void addWaveTargets(MeshData& mesh, const glm::dmat4& toWater, double height, double length) {
  const glm::dmat3 fromWater = glm::inverse(glm::dmat3(toWater));
  mesh.morphTargets = {{.name = "wave cosine"}, {.name = "wave sine"}};
  const auto add = [&](MorphTarget& target, double rise, const glm::dvec2& slope) {
    target.positions.push_back(narrow(fromWater[1] * (rise * height)));
    const glm::dvec3 tilt = fromWater * glm::dvec3(-slope.x, 0.0, -slope.y) * (height / length);
    if (!mesh.normals.empty()) target.normals.push_back(narrow(tilt));
  };
  for (const glm::vec3& position : mesh.positions) {
    const glm::dvec4 phase = toWater * glm::dvec4(position, 1.0) / length;
    const glm::dvec2 sine(std::sin(phase.x), std::sin(phase.z));
    const glm::dvec2 cosine(std::cos(phase.x), std::cos(phase.z));
    add(mesh.morphTargets[0], sine.x + cosine.y, {cosine.x, -sine.y});
    add(mesh.morphTargets[1], cosine.x + sine.y, {-sine.x, cosine.y});
  }
}

}  // namespace

void addBillboard(SceneParts& parts, const SceneNode& node) {
  const Attributes& attributes = node.attributes;
  const Attributes material = node.getMaterial();
  const glm::dmat4 world = parts.getWorld(node.holder);
  const float foot = std::abs(attributes.getNumber("Width", 10.0f));
  const float width = (foot + std::abs(attributes.getNumber("TopEdgeWidth", foot))) / 2.0f;
  const glm::vec4 white(1.0f);
  const glm::vec4 shade = (attributes.getColor("Shade_Top", white) + attributes.getColor("Shade_Down", white)) / 2.0f;
  const BillboardOptions options{
      .size = {undoScale(width, glm::length(world[0])),
               undoScale(std::abs(attributes.getNumber("Height", 10.0f)), glm::length(world[1]))},
      .color = toSpriteColor(shade, material)};
  parts.model.nodes[node.holder].special =
      std::make_shared<SpecialNode>(SpecialNode{SpecialNode::Billboard{options, addSpriteMaterial(parts, material)}});
}

void addParticleSystem(SceneParts& parts, const SceneNode& node) {
  const std::vector<Attributes> groups = splitAtAffectors(node.attributes);
  const Attributes& attributes = groups.front();
  if (attributes.getText("Emitter").ends_with("Mesh")) {
    parts.context.warn("a file does not hold the mesh that emits particles, so they start at one point");
  }
  Particles system{.emitter = readEmitter(node),
                   .space = attributes.getBool("GlobalParticles", true) ? ParticleSpace::World : ParticleSpace::Local,
                   .seed = node.holder,
                   .maxParticles = 16250,
                   .material = addSpriteMaterial(parts, node.getMaterial())};
  ParticleEmitter& emitter = system.emitter;
  system.time = std::min(emitter.lifetime.max, 10.0f);
  ModelData::Node place = readShape(attributes, system);
  place.parent = node.holder;
  const bool isCentered = place.position == glm::vec3(0.0f) && place.rotation.w == 1.0f;
  const std::size_t holder = isCentered ? node.holder : parts.addNode(std::move(place));

  const glm::dmat3 axes(parts.getWorld(holder));
  const glm::dmat3 toLocal = glm::inverse(axes);
  glm::dvec3 velocity = attributes.getVector("Direction", {0.0f, 0.03f, 0.0f}) * kTicks;
  if (velocity == glm::dvec3(0.0)) velocity.y = 10.0;
  // The node turns the direction only for the gravity affector.
  const auto isGravity = [](const Attributes& group) { return group.getText("Affector") == "Gravity"; };
  if (std::ranges::any_of(groups, isGravity)) velocity = glm::dmat3(parts.getWorld(node.holder)) * velocity;
  const glm::vec3 ownVelocity = narrow(toLocal * velocity);
  const float speed = glm::length(ownVelocity);
  if (speed > 1e-9f) emitter.direction = ownVelocity;
  emitter.speed = {speed, speed};

  for (const Attributes& group : std::span(groups).subspan(1)) {
    const glm::dmat3 toOwn = system.space == ParticleSpace::Local ? toLocal : glm::dmat3(1.0);
    if (auto affector = readAffector(group, node, emitter, toOwn)) system.affectors.push_back(std::move(*affector));
  }
  const double scale = (glm::length(axes[0]) + glm::length(axes[1]) + glm::length(axes[2])) / 3.0;
  emitter.size = makeRange(undoScale(emitter.size.min, scale), undoScale(emitter.size.max, scale));
  parts.context.geometryBudget.spend(static_cast<std::uint64_t>(emitter.rate * system.time) * 80);
  parts.model.nodes[holder].special = std::make_shared<SpecialNode>(SpecialNode{std::move(system)});
}

void addWaves(SceneParts& parts, const SceneNode& node) {
  const float height = node.attributes.getNumber("WaveHeight", 2.0f);
  const float length = node.attributes.getNumber("WaveLength", 10.0f);
  const float slowness = node.attributes.getNumber("WaveSpeed", 300.0f);
  if (height == 0.0f || length == 0.0f || std::abs(slowness) < 1e-3f) return;
  const Path weights = Path::makeCircle({0, 0, 0}, {1, 0, 0}, {0, 1, 0}, kTicks / slowness);
  const glm::dmat4 toWater = glm::inverse(parts.getWorld(node.holder));
  for (std::size_t index = node.holder; index < parts.model.nodes.size(); ++index) {
    ModelData::Node& surface = parts.model.nodes[index];
    if (surface.parts.empty()) continue;
    for (ModelData::Part& part : surface.parts) {
      part.mesh = parts.copyMesh(part.mesh);
      MeshData& mesh = parts.model.meshes[part.mesh];
      parts.context.geometryBudget.spend(mesh.positions.size() * 4 * sizeof(glm::vec3));
      addWaveTargets(mesh, toWater * parts.getWorld(index), height, length);
    }
    surface.morphWeights = {1.0f, 0.0f};
    parts.addChannel(weights.toChannel(index, ModelData::Channel::Property::MorphWeights, 2));
  }
}

}  // namespace marsh::irrlicht
