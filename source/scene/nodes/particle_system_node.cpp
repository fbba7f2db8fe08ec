#include <marshlight/scene/particle_system_node.h>

#include <algorithm>
#include <array>
#include <numbers>

#include "scene/nodes/node_checks.h"
#include "scene/nodes/particle_simulation.h"
#include "scene/nodes/sprites.h"

namespace marsh {
namespace {

Image paintDot() {
  constexpr int kSide = 32;
  Image dot({kSide, kSide});
  for (int y = 0; y < kSide; ++y) {
    for (int x = 0; x < kSide; ++x) {
      const glm::vec2 offset = glm::vec2(x, y) * (2.0f / (kSide - 1)) - 1.0f;
      const float inside = std::max(1.0f - glm::dot(offset, offset), 0.0f);
      dot.setPixel(x, y, Color::fromLinear({1.0f, 1.0f, 1.0f, inside * inside}));
    }
  }
  return dot;
}

/// Turns particles into the transforms of squares, for one view.
struct SquarePlacer {
  [[nodiscard]] glm::mat4x3 place(const Particle& particle) const {
    const glm::vec3 center = toWorld * glm::vec4(particle.position + particle.velocity * lag, 1.0f);
    const float width = particle.size * scale;
    float length = width;
    // The cosine and sine of the roll.
    glm::vec2 turn(1.0f, 0.0f);
    if (stretch > 0.0f) {
      const glm::vec2 path = findOnScreen(center, toWorld * glm::vec4(particle.velocity * stretch, 0.0f));
      const float pathLength = glm::length(path);
      if (pathLength > 0.0f) turn = glm::vec2(path.y, -path.x) / pathLength;
      length += pathLength;
    } else if (const float roll = particle.roll + particle.spin * lag; roll != 0.0f) {
      turn = {std::cos(roll), std::sin(roll)};
    }
    return {(camera[0] * turn.x + camera[1] * turn.y) * width, (camera[1] * turn.x - camera[0] * turn.y) * length,
            camera[2], center};
  }

  /// The vector at `center` that is flat on the screen and looks like `path`, but is never longer.
  [[nodiscard]] glm::vec2 findOnScreen(const glm::vec3& center, const glm::vec3& path) const {
    const glm::vec3 seen = path * camera;
    const glm::vec3 offset = (center - eye) * camera;
    if (!perspective || offset.z >= 0.0f) return seen;
    const glm::vec2 flat = glm::vec2(seen) - glm::vec2(offset) * (seen.z / offset.z);
    const float excess = glm::dot(flat, flat) / glm::dot(path, path);
    return excess > 1.0f ? flat / std::sqrt(excess) : flat;
  }

  glm::mat4x3 toWorld;
  float scale;
  glm::mat3 camera;
  glm::vec3 eye;
  bool perspective;
  float lag;
  float stretch;
};

}  // namespace

Ref<ParticleSystemNode> ParticleSystemNode::create(ParticleSystemOptions options, Ref<Material> material) {
  return new ParticleSystemNode(std::move(options), std::move(material));
}

ParticleSystemNode::ParticleSystemNode(ParticleSystemOptions options, Ref<Material> material)
    : space_(options.space),
      stretch_(options.stretch),
      simulation_(std::make_unique<ParticleSimulation>(std::move(options))) {
  checkNotNegative("ParticleSystemNode: the stretch", stretch_);
  setMaterial(std::move(material));
  scheduleUpdate();
}

ParticleSystemNode::~ParticleSystemNode() = default;

ParticleSystemOptions ParticleSystemNode::getOptions() const {
  ParticleSystemOptions options = simulation_->getOptions();
  options.space = space_;
  options.stretch = stretch_;
  return options;
}

double ParticleSystemNode::getTime() const {
  return simulation_->getTime();
}

const ParticleEmitter& ParticleSystemNode::getEmitter() const {
  return simulation_->getEmitter();
}

void ParticleSystemNode::setEmitter(ParticleEmitter emitter) {
  simulation_->setEmitter(std::move(emitter));
}

void ParticleSystemNode::setEmitting(bool emitting) {
  simulation_->setEmitting(emitting);
}

bool ParticleSystemNode::isEmitting() const {
  return simulation_->isEmitting();
}

void ParticleSystemNode::addAffector(ParticleAffector affector) {
  std::vector<ParticleAffector> affectors = simulation_->getAffectors();
  affectors.push_back(std::move(affector));
  setAffectors(std::move(affectors));
}

void ParticleSystemNode::setAffectors(std::vector<ParticleAffector> affectors) {
  simulation_->setAffectors(std::move(affectors));
}

void ParticleSystemNode::setMaterial(Ref<Material> material) {
  if (!material) {
    static const Ref<Texture> kDot = Texture::create(paintDot());
    material = createSpriteMaterial();
    material->baseColorMap.texture = kDot;
  }
  material_ = std::move(material);
}

void ParticleSystemNode::burst(std::size_t count) {
  simulation_->burst(count, getEmitterPlace());
}

void ParticleSystemNode::advance(double seconds) {
  checkNotNegative("ParticleSystemNode::advance: the step", static_cast<float>(seconds));
  simulation_->advance(seconds, getEmitterPlace());
}

void ParticleSystemNode::restart() {
  simulation_->restart();
}

std::span<const Particle> ParticleSystemNode::getParticles() const {
  return simulation_->getParticles();
}

glm::mat4x3 ParticleSystemNode::getEmitterPlace() const {
  return glm::mat4x3(space_ == ParticleSpace::World ? getWorldTransform() : glm::mat4(1.0f));
}

glm::mat4x3 ParticleSystemNode::getParticlesToWorld() const {
  return glm::mat4x3(space_ == ParticleSpace::World ? glm::mat4(1.0f) : getWorldTransform());
}

Box ParticleSystemNode::getLocalBounds() const {
  const ParticleExtent& extent = simulation_->getExtent();
  const glm::mat4x3 toWorld = getParticlesToWorld();
  const float travel = extent.getLargestSpeed() * (simulation_->getLag() + stretch_ / 2.0f);
  // No axis is scaled by more than three times the mean.
  const float travelScale = space_ == ParticleSpace::World ? 1.0f : 3.0f;
  const float reach =
      (extent.getLargestSize() / std::numbers::sqrt2_v<float> + travel * travelScale) * getMeanScale(toWorld);
  const Box centers = extent.getCenters().transformed(toWorld);
  return toLocalBounds({centers.min - reach, centers.max + reach}, getWorldTransform());
}

void ParticleSystemNode::draw(DrawContext& context) {
  if (context.isShadowOnly() && !material_->castsShadows) return;
  const glm::mat4x3 toWorld = getParticlesToWorld();
  const SquarePlacer placer{.toWorld = toWorld,
                            .scale = getMeanScale(toWorld),
                            .camera = getCameraAxes(context.getView()),
                            .eye = context.getCameraPosition(),
                            .perspective = isPerspective(context.getView()),
                            .lag = simulation_->getLag(),
                            .stretch = stretch_};
  // The driver copies each batch, and joins them again.
  constexpr std::size_t kBatchLength = 256;
  std::array<glm::mat4x3, kBatchLength> transforms;
  std::array<glm::vec4, kBatchLength> colors;
  for (std::span rest = getParticles(); !rest.empty();) {
    const std::size_t count = std::min(rest.size(), kBatchLength);
    for (std::size_t index = 0; index < count; ++index) {
      transforms[index] = placer.place(rest[index]);
      colors[index] = rest[index].color;
    }
    context.drawInWorld(getSpriteMesh(), *material_, {transforms.data(), count}, {.colors = {colors.data(), count}});
    rest = rest.subspan(count);
  }
}

}  // namespace marsh
