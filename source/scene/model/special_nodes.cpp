#include "scene/model/special_nodes.h"

#include <marshlight/scene/billboard_node.h>
#include <marshlight/scene/particle_system_node.h>
#include <marshlight/scene/terrain_node.h>
#include <marshlight/scene/water_node.h>

#include <algorithm>

#include "scene/model/pick_item.h"
#include "scene/nodes/described_particles.h"

namespace marsh {
namespace {

/// Steps of one particle. It keeps a small file from taking hours to load.
constexpr double kMaxStartingWork = 1e8;

EmitterShape makeShape(const SpecialNode::Shape& shape, const std::vector<Ref<Mesh>>& meshes) {
  using Kind = SpecialNode::Shape::Kind;
  switch (shape.kind) {
    case Kind::Box:
      return emitFromBox(shape.size);
    case Kind::Sphere:
      return emitFromSphere(shape.radius, shape.outwardSpeed);
    case Kind::Cylinder:
      return emitFromCylinder(shape.radius, shape.height, shape.outwardSpeed);
    case Kind::Mesh:
      return emitFromMesh(pickItem(meshes, shape.mesh, "mesh"), shape.outwardSpeed);
  }
  fail("ModelNode::create: there is no kind {} of emitter shape", static_cast<int>(shape.kind));
}

ParticleAffector makeAffector(const SpecialNode::Affector& affector) {
  using Kind = SpecialNode::Affector::Kind;
  switch (affector.kind) {
    case Kind::Gravity:
      return createGravityAffector(affector.vector);
    case Kind::Drag:
      return createDragAffector(affector.strength, affector.vector);
    case Kind::Attraction:
      return createAttractionAffector(affector.point, affector.strength);
    case Kind::Rotation:
      return createRotationAffector(affector.vector, affector.point);
    case Kind::Color:
      return createColorAffector(affector.colors);
    case Kind::Size:
      return createSizeAffector(affector.factors);
    case Kind::Fade:
      return createFadeAffector(affector.fadeIn, affector.fadeOut);
  }
  fail("ModelNode::create: there is no kind {} of affector", static_cast<int>(affector.kind));
}

double estimateStartingWork(const SpecialNode::ParticleSystem& system) {
  const double steps = std::min<double>(system.time, system.emitter.lifetime.max) * system.stepsPerSecond + 1.0;
  const double born = steps / system.stepsPerSecond * system.emitter.rate;
  const double living = std::min(born, static_cast<double>(system.maxParticles)) + 1.0;
  // Four cheap affectors cost about as much as moving.
  return steps * living * (1.0 + static_cast<double>(system.affectors.size()) / 4.0);
}

SpecialNode::ParticleSystem describeParticles(const ParticleSystemNode& node, const SpecialNodeLinks& links) {
  const ParticleSystemOptions options = node.getOptions();
  SpecialNode::ParticleSystem system{.emitter = options.emitter,
                                     .space = options.space,
                                     .seed = options.seed,
                                     .maxParticles = options.maxParticles,
                                     .stepsPerSecond = options.stepsPerSecond,
                                     .stretch = options.stretch,
                                     .isEmitting = node.isEmitting(),
                                     .time = node.getTime(),
                                     .material = links.indexMaterial(*node.getMaterial())};
  const auto leaveOut = [&](std::string_view part) {
    links.warn(fmt::format("the particle system \"{}\" has {} that is code, which is left out", node.getName(), part));
  };
  system.emitter.shape = nullptr;
  if (const auto* shape = options.emitter.shape.target<DescribedShape>()) {
    system.shape = shape->description;
    if (shape->mesh) system.shape->mesh = links.indexMesh(*shape->mesh);
  } else if (options.emitter.shape) {
    leaveOut("a shape");
  }
  for (const ParticleAffector& affector : options.affectors) {
    if (const auto* described = affector.target<DescribedAffector>()) {
      system.affectors.push_back(described->description);
    } else {
      leaveOut("an affector");
    }
  }
  return system;
}

}  // namespace

Ref<Node> SpecialNodeMaker::make(const SpecialNode& special) {
  return std::visit([&](const auto& kind) { return this->makeKind(kind); }, special.data);
}

void SpecialNodeMaker::startParticles() {
  double work = 0.0;
  for (const auto& [node, system] : systems_) {
    if (system->time == 0.0) continue;
    const double more = estimateStartingWork(*system);
    if (work + more > kMaxStartingWork) continue;
    work += more;
    node->advance(system->time);
  }
}

Ref<Material> SpecialNodeMaker::findMaterial(std::optional<std::size_t> index) const {
  return index ? pickItem(materials_, *index, "material") : nullptr;
}

Ref<Node> SpecialNodeMaker::makeKind(const SpecialNode::Billboard& billboard) const {
  return BillboardNode::create(billboard.options, findMaterial(billboard.material));
}

Ref<Node> SpecialNodeMaker::makeKind(const SpecialNode::Terrain& terrain) const {
  const Ref<TerrainNode> node = TerrainNode::create(terrain.map, terrain.options, findMaterial(terrain.material));
  node->setMaxPixelError(terrain.maxPixelError);
  return node;
}

Ref<Node> SpecialNodeMaker::makeKind(const SpecialNode::Water& water) {
  return WaterNode::create(water.options);
}

Ref<Node> SpecialNodeMaker::makeKind(const SpecialNode::ParticleSystem& particles) {
  ParticleSystemOptions options{.emitter = particles.emitter,
                                .space = particles.space,
                                .seed = particles.seed,
                                .maxParticles = particles.maxParticles,
                                .stepsPerSecond = particles.stepsPerSecond,
                                .stretch = particles.stretch};
  if (particles.shape) options.emitter.shape = makeShape(*particles.shape, meshes_);
  for (const SpecialNode::Affector& affector : particles.affectors) options.affectors.push_back(makeAffector(affector));
  const Ref<ParticleSystemNode> node = ParticleSystemNode::create(std::move(options), findMaterial(particles.material));
  node->setEmitting(particles.isEmitting);
  systems_.emplace_back(node.get(), &particles);
  return node;
}

std::optional<SpecialNode> describeSpecialNode(const Node& node, const SpecialNodeLinks& links) {
  if (const auto* billboard = dynamic_cast<const BillboardNode*>(&node)) {
    return SpecialNode{SpecialNode::Billboard{billboard->getOptions(), links.indexMaterial(*billboard->getMaterial())}};
  }
  if (const auto* terrain = dynamic_cast<const TerrainNode*>(&node)) {
    return SpecialNode{SpecialNode::Terrain{terrain->getHeightMap(),
                                            {.spacing = terrain->getSpacing()},
                                            terrain->getMaxPixelError(),
                                            links.indexMaterial(*terrain->getMaterial())}};
  }
  if (const auto* water = dynamic_cast<const WaterNode*>(&node)) {
    return SpecialNode{SpecialNode::Water{water->getOptions()}};
  }
  if (const auto* particles = dynamic_cast<const ParticleSystemNode*>(&node)) {
    return SpecialNode{describeParticles(*particles, links)};
  }
  return {};
}

}  // namespace marsh
