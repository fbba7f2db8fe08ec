#pragma once

#include <marshlight/scene/drawable_node.h>
#include <marshlight/scene/particles.h>

#include <memory>

namespace marsh {

class ParticleSimulation;

struct ParticleSystemOptions {
  ParticleEmitter emitter{};
  /// They apply in this order.
  std::vector<ParticleAffector> affectors{};
  ParticleSpace space = ParticleSpace::World;
  std::uint64_t seed = 0;
  /// While there are this many, no more are born.
  std::size_t maxParticles = 1'000'000;
  /// The simulation takes steps of one length, whatever the frame rate. From 1 to 10,000.
  int stepsPerSecond = 60;
  /// Above 0, a particle is drawn along its path, longer by what it travels in this many seconds: for sparks and rain.
  float stretch = 0.0f;
};

/// Squares that face the camera, and are born, moved and changed over time. The same options and the same total time
/// give the same particles at any frame rate, as long as the node stands still.
class ParticleSystemNode : public DrawableNode {
 public:
  /// Without a material, particles are soft round dots, unlit and blended. Throws `Error` for an option out of range.
  static Ref<ParticleSystemNode> create(ParticleSystemOptions options = {}, Ref<Material> material = {});
  ~ParticleSystemNode() override;

  /// With the emitter and the affectors as they are now.
  [[nodiscard]] ParticleSystemOptions getOptions() const;
  [[nodiscard]] const ParticleEmitter& getEmitter() const;
  /// Applies to the particles that are born from now on. Throws `Error` for a value out of range.
  void setEmitter(ParticleEmitter emitter);
  /// Stops or resumes the emitter's steady rate. Living particles and bursts go on.
  void setEmitting(bool emitting);
  [[nodiscard]] bool isEmitting() const;
  /// Throws `Error` if an affector is empty.
  void addAffector(ParticleAffector affector);
  void setAffectors(std::vector<ParticleAffector> affectors);

  /// Never null.
  [[nodiscard]] const Ref<Material>& getMaterial() const { return material_; }
  void setMaterial(Ref<Material> material);

  /// Emits `count` particles at once, or as many as there is room for.
  void burst(std::size_t count);
  /// Moves the system on, as its scene does in each frame. Call it after placing the node, to start in full flow. Of a
  /// long time, only the last lifetime is simulated, and at most ten minutes.
  void advance(double seconds);
  /// Removes all particles and returns to the time 0, so that the same ones are born again.
  void restart();
  /// The seconds that it has advanced since it was created or restarted.
  [[nodiscard]] double getTime() const;

  /// The living particles as of the last whole step, oldest first. Valid until the system next changes.
  [[nodiscard]] std::span<const Particle> getParticles() const;
  [[nodiscard]] Box getLocalBounds() const override;

 protected:
  ParticleSystemNode(ParticleSystemOptions options, Ref<Material> material);

  void update(float seconds) override { advance(seconds); }
  void draw(DrawContext& context) override;

 private:
  /// From the node's space to that of the particles, and from there to world space.
  [[nodiscard]] glm::mat4x3 getEmitterPlace() const;
  [[nodiscard]] glm::mat4x3 getParticlesToWorld() const;

  ParticleSpace space_;
  float stretch_;
  std::unique_ptr<ParticleSimulation> simulation_;
  Ref<Material> material_;
};

}  // namespace marsh
