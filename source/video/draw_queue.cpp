#include "video/draw_queue.h"

#include <algorithm>

#include "core/scope_exit.h"
#include "video/pass_builder.h"
#include "video/view_setup.h"

namespace marsh {
namespace {

constexpr Features kDoubleSided = featureIf(true, shaders::kDoubleSidedBit);

bool needsBackFacesFirst(const DrawSetup& setup) {
  const glm::vec3 size = setup.bounds.getSize();
  const bool canCoverItself = setup.primitiveCount > 1 && size.x > 0.0f && size.y > 0.0f && size.z > 0.0f;
  return !setup.draw.pipeline.depthWrite && setup.topology == Topology::Triangles &&
         !setup.draw.pipeline.cullBackFaces && canCoverItself;
}

/// Where the instances of a layer go in a pass.
class InstanceWriter {
 public:
  InstanceWriter(const InstanceList& list, PassBuilder& pass)
      : transforms_(list.getTransforms()),
        extras_(list.getExtras()),
        base_(static_cast<std::uint32_t>(pass.getInstances().size())),
        writtenTransforms_(pass.getInstances().append(transforms_.size())),
        writtenExtras_(extras_.empty() ? nullptr : pass.addExtras(transforms_.size())) {}

  /// The number in the pass of the layer's first instance.
  [[nodiscard]] std::uint32_t getBase() const { return base_; }

  /// Sorted instances lie all over memory, so a walk through `order` asks for those ahead of `step` in good time.
  void prefetch(std::span<const std::uint32_t> order, std::size_t step) const {
    const glm::mat4x3& ahead = transforms_[order[std::min(step + 32, order.size() - 1)]];
    __builtin_prefetch(&ahead[0]);
    __builtin_prefetch(&ahead[3].z);
  }

  void write(std::uint32_t instance, std::uint32_t position) const {
    writtenTransforms_[position] = transforms_[instance];
    if (instance < extras_.size()) writtenExtras_[position] = extras_[instance];
  }

 private:
  std::span<const glm::mat4x3> transforms_;
  std::span<const InstanceExtra> extras_;
  std::uint32_t base_;
  glm::mat4x3* writtenTransforms_;
  InstanceExtra* writtenExtras_;
};

}  // namespace

std::uint64_t DrawQueue::Extension::hash() const {
  std::uint64_t hash = engine.hash();
  for (const std::uint32_t word : parameters) hash = mixHash(hash, word);
  return hash;
}

bool DrawQueue::Extension::operator==(const Extension& other) const {
  return engine == other.engine && std::ranges::equal(parameters, other.parameters);
}

std::uint64_t DrawQueue::Batch::hash() const {
  std::uint64_t textures = extended;
  for (const TextureBinding& binding : draw.textures) textures = std::rotl(textures, 13) + binding.texture.index;
  const std::uint64_t state = mixHash(std::uint64_t{material} << 32 | draw.geometry.index, draw.pipeline.features);
  return mixHash(state, textures);
}

bool DrawQueue::Batch::operator==(const Batch& other) const {
  return material == other.material && extended == other.extended && draw.geometry == other.draw.geometry &&
         draw.pipeline == other.draw.pipeline && draw.textures == other.draw.textures;
}

void DrawQueue::add(const DrawSetup& setup, const Instances& instances, const glm::vec3& origin,
                    const glm::vec3& axis) {
  // Room for the tallies comes first, so that no batch is left without them when memory runs out.
  tallies_.resize(2 * batches_.getValues().size() + 2);
  const std::uint32_t batch =
      batches_.add({setup.draw, materials_.add({setup.material}),
                    setup.extended ? extensions_.add({{*setup.extended}, setup.parameters}) : kNone, setup.topology,
                    needsBackFacesFirst(setup), setup.primitiveCount});
  // Skies have no depth, and so keep their order.
  const InstanceList::Ordering ordering{setup.bounds.getCenter(), origin,
                                        setup.layer == Layer::Sky ? glm::vec3(0.0f) : axis};
  const InstanceList::Counts counts =
      layers_[static_cast<std::size_t>(setup.layer)].add(instances, setup.draw.pipeline.hasExtras, batch, ordering);
  tallies_[2 * std::size_t{batch}].count += counts.plain;
  tallies_[2 * std::size_t{batch} + 1].count += counts.mirrored;
}

void DrawQueue::flush(const Destination& destination, FrameStatistics& statistics) {
  if (isEmpty()) return;
  const ScopeExit clearing([this] { clear(); });
  const std::size_t earlierDraws = destination.pass.getDraws().size();
  bind(destination);
  for (std::size_t layer = 0; layer < kLayerCount; ++layer) {
    if (layers_[layer].getTransforms().empty()) continue;
    if (static_cast<Layer>(layer) == Layer::Opaque) {
      emitOpaque(destination, layers_[layer]);
    } else {
      emitInOrder(destination, layers_[layer]);
    }
  }
  statistics.drawCalls += destination.pass.getDraws().size() - earlierDraws;
  count(statistics);
}

void DrawQueue::clear() {
  materials_.clear();
  extensions_.clear();
  batches_.clear();
  tallies_.clear();
  for (InstanceList& instances : layers_) instances.clear();
}

void DrawQueue::bind(const Destination& destination) {
  PassBuilder& pass = destination.pass;
  const UniformRange viewRange = pass.addUniforms(destination.view);
  const UniformRange unusedRange = pass.addUniforms(shaders::ExtendedUniforms{});
  ranges_.clear();
  for (const auto& block : materials_.getValues()) ranges_.push_back(pass.addUniforms(block.uniforms));
  const std::size_t firstExtended = ranges_.size();
  for (const auto& [engine, parameters] : extensions_.getValues()) {
    ranges_.push_back(pass.addUniforms(engine.uniforms, parameters));
  }

  for (Batch& batch : batches_.getValues()) {
    Draw& draw = batch.draw;
    draw.viewport = destination.viewport;
    draw.uniforms[shaders::kViewBlock] = viewRange;
    draw.uniforms[shaders::kMaterialBlock] = ranges_[batch.material];
    draw.uniforms[shaders::kExtendedBlock] =
        batch.extended == kNone ? unusedRange : ranges_[firstExtended + batch.extended];
    draw.pipeline.features &= ~featureIf(!destination.shadowAtlas, shaders::kShadowsBit);
    if (hasFeature(draw.pipeline.features, shaders::kShadowsBit)) {
      draw.textures[shaders::kShadowSlot].texture = destination.shadowAtlas;
    }
  }
}

Draw& DrawQueue::emit(const Destination& destination, std::uint32_t group, std::uint32_t firstInstance,
                      std::uint32_t count) {
  const Batch& batch = batches_.getValues()[group / 2];
  Draw& draw = destination.pass.getDraws().emplace_back(batch.draw);
  draw.pipeline.mirrored = batch.topology == Topology::Triangles && (group % 2 != 0) != destination.mirrored;
  draw.firstInstance = firstInstance;
  draw.instanceCount = count;
  return draw;
}

void DrawQueue::emitBackThenFront(const Destination& destination, std::uint32_t group, std::uint32_t instance) {
  for (const bool back : {true, false}) {
    PipelineState& pipeline = emit(destination, group, instance, 1).pipeline;
    pipeline.cullBackFaces = true;
    pipeline.mirrored = pipeline.mirrored != back;
    const bool reversesNormals = back && (pipeline.features & kDoubleSided) != 0;
    pipeline.features = (pipeline.features & ~kDoubleSided) | featureIf(reversesNormals, shaders::kBackFacesBit);
  }
}

// One walk from front to back orders both the groups, by their nearest instance, and the instances inside each.
void DrawQueue::emitOpaque(const Destination& destination, const InstanceList& instances) {
  const InstanceWriter writer(instances, destination.pass);
  const std::span groupOf = instances.getGroups();
  nearestFirst_.clear();
  std::uint32_t placed = 0;
  const std::span order = sorter_.sortRoughlyFrontToBack(instances.getDepths());
  for (std::size_t step = 0; step < order.size(); ++step) {
    writer.prefetch(order, step);
    const std::uint32_t instance = order[step];
    Tally& tally = tallies_[groupOf[instance]];
    if (tally.next == kNone) {
      nearestFirst_.push_back(groupOf[instance]);
      tally.next = placed;
      placed += tally.count;
    }
    writer.write(instance, tally.next++);
  }

  // A masked draw is shaded before its depth is known, so it gains most from what is already there.
  for (const bool masked : {false, true}) {
    for (const std::uint32_t group : nearestFirst_) {
      if (hasFeature(batches_.getValues()[group / 2].draw.pipeline.features, shaders::kAlphaMaskBit) != masked)
        continue;
      const Tally& tally = tallies_[group];
      emit(destination, group, writer.getBase() + tally.next - tally.count, tally.count);
    }
  }
}

void DrawQueue::emitInOrder(const Destination& destination, const InstanceList& instances) {
  const InstanceWriter writer(instances, destination.pass);
  std::uint32_t previous = kNone;
  const std::span order = sorter_.sortBackToFront(instances.getDepths());
  for (std::uint32_t position = 0; position < order.size(); ++position) {
    writer.prefetch(order, position);
    const std::uint32_t instance = order[position];
    const std::uint32_t group = instances.getGroups()[instance];
    writer.write(instance, position);
    if (batches_.getValues()[group / 2].backFacesFirst) {
      emitBackThenFront(destination, group, writer.getBase() + position);
    } else if (group == previous) {
      ++destination.pass.getDraws().back().instanceCount;
    } else {
      emit(destination, group, writer.getBase() + position, 1);
    }
    previous = group;
  }
}

void DrawQueue::count(FrameStatistics& statistics) {
  const std::span batches = batches_.getValues();
  for (std::size_t index = 0; index < batches.size(); ++index) {
    if (batches[index].primitiveCount == 0) continue;
    const std::uint64_t instances = std::uint64_t{tallies_[2 * index].count} + tallies_[2 * index + 1].count;
    const std::uint64_t primitives = batches[index].primitiveCount * instances;
    statistics.instances += instances;
    if (batches[index].topology == Topology::Points) {
      statistics.points += primitives;
    } else if (batches[index].topology == Topology::Lines) {
      statistics.lines += primitives;
    } else {
      statistics.triangles += primitives;
    }
  }
}

}  // namespace marsh
