#pragma once

#include <marshlight/assets/special_node.h>
#include <marshlight/scene/particles.h>

// The built-in shapes and affectors keep their arguments, so that `std::function::target` can turn them back into data.

namespace marsh {

struct DescribedShape {
  void operator()(Particle& particle, ParticleRandom& random) const { place(particle, random); }

  SpecialNode::Shape description;
  EmitterShape place;
  /// Stands for the index in `description`.
  Ref<Mesh> mesh{};
};

struct DescribedAffector {
  void operator()(std::span<Particle> particles, float seconds) const { affect(particles, seconds); }

  SpecialNode::Affector description;
  ParticleAffector affect;
};

}  // namespace marsh
