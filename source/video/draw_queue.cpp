#include "video/draw_queue.h"

#include <glm/geometric.hpp>

#include <array>
#include <bit>
#include <cmath>

#include "video/pass_builder.h"
#include "video/view_setup.h"

namespace marsh {
namespace {

constexpr std::uint32_t kDoubleSided = featureIf(true, shaders::kDoubleSidedBit);

auto toWords(const shaders::MaterialUniforms& uniforms) {
  return std::bit_cast<std::array<std::uint64_t, sizeof uniforms / sizeof(std::uint64_t)>>(uniforms);
}

bool canCoverItself(const Mesh& mesh) {
  const glm::vec3 size = mesh.getBounds().getSize();
  return mesh.getPrimitiveCount() > 1 && size.x > 0.0f && size.y > 0.0f && size.z > 0.0f;
}

Draw& emit(PassBuilder& pass, const Draw& state, std::uint32_t firstInstance, std::uint32_t instanceCount) {
  Draw& draw = pass.getDraws().emplace_back(state);
  draw.firstInstance = firstInstance;
  draw.instanceCount = instanceCount;
  return draw;
}

void emitBackThenFront(PassBuilder& pass, const Draw& state, std::uint32_t instance) {
  for (const bool back : {true, false}) {
    PipelineState& pipeline = emit(pass, state, instance, 1).pipeline;
    pipeline.cullBackFaces = true;
    pipeline.mirrored = pipeline.mirrored != back;
    const bool reversesNormals = back && (pipeline.features & kDoubleSided) != 0;
    pipeline.features = (pipeline.features & ~kDoubleSided) | featureIf(reversesNormals, shaders::kBackFacesBit);
  }
}

}  // namespace

std::uint64_t DrawQueue::MaterialBlock::hash() const {
  std::uint64_t hash = 0;
  for (const std::uint64_t word : toWords(uniforms)) hash = mixHash(hash, word);
  return hash;
}

bool DrawQueue::MaterialBlock::operator==(const MaterialBlock& other) const {
  return toWords(uniforms) == toWords(other.uniforms);
}

std::uint64_t DrawQueue::Batch::hash() const {
  std::uint64_t textures = 0;
  for (const TextureBinding& binding : draw.textures) textures = std::rotl(textures, 13) + binding.texture.index;
  const std::uint64_t state = mixHash(std::uint64_t{material} << 32 | draw.geometry.index, draw.pipeline.features);
  return mixHash(state, textures);
}

bool DrawQueue::Batch::operator==(const Batch& other) const {
  return material == other.material && draw.geometry == other.draw.geometry && draw.pipeline == other.draw.pipeline &&
         draw.textures == other.draw.textures;
}

void DrawQueue::add(const DrawSetup& setup, const Mesh& mesh, std::span<const glm::mat4x3> transforms,
                    const ViewSetup& view) {
  Instances& instances = setup.draw.pipeline.blend == BlendMode::Replace ? opaque_ : blended_;
  glm::mat4x3* keptTransforms = instances.transforms.reserve(transforms.size());
  float* depths = instances.depths.reserve(transforms.size());
  std::uint32_t* batches = instances.batches.reserve(transforms.size());

  const glm::vec3 center = mesh.getBounds().getCenter();
  const glm::vec3 camera = view.uniforms.cameraPosition;
  const glm::vec3 axis = view.depthAxis;
  std::array batchByMirroring = {kNone, kNone};
  std::uint32_t kept = 0;
  std::uint32_t mirroredCount = 0;
  for (const glm::mat4x3& transform : transforms) {
    // Every element takes part in the depth, so one that is not finite shows there.
    const float depth = glm::dot(
        axis, transform[0] * center.x + transform[1] * center.y + transform[2] * center.z + (transform[3] - camera));
    if (!std::isfinite(depth)) continue;
    const bool mirrored = glm::dot(transform[0], glm::cross(transform[1], transform[2])) < 0.0f;
    std::uint32_t& batch = batchByMirroring[mirrored ? 1 : 0];
    if (batch == kNone) batch = findBatch(setup, mesh, mirrored != view.mirrored);
    keptTransforms[kept] = transform;
    depths[kept] = depth;
    batches[kept] = batch;
    mirroredCount += mirrored ? 1 : 0;
    ++kept;
  }

  instances.transforms.commit(kept);
  instances.depths.commit(kept);
  instances.batches.commit(kept);
  if (kept > mirroredCount) tallies_[batchByMirroring[0]].count += kept - mirroredCount;
  if (mirroredCount > 0) tallies_[batchByMirroring[1]].count += mirroredCount;
}

void DrawQueue::flush(const ViewSetup& view, PassBuilder& pass, FrameStatistics& statistics) {
  if (tallies_.empty()) return;
  const std::size_t earlierDraws = pass.getDraws().size();
  try {
    bindUniforms(view, pass);
    emitOpaque(pass);
    emitBlended(pass);
  } catch (...) {
    clear();
    throw;
  }
  statistics.drawCalls += pass.getDraws().size() - earlierDraws;
  count(statistics);
  clear();
}

void DrawQueue::clear() {
  materials_.clear();
  batches_.clear();
  tallies_.clear();
  for (Instances* instances : {&opaque_, &blended_}) {
    instances->transforms.clear();
    instances->depths.clear();
    instances->batches.clear();
  }
}

std::uint32_t DrawQueue::findBatch(const DrawSetup& setup, const Mesh& mesh, bool mirrored) {
  const Topology topology = mesh.getData().topology;
  const bool hasFaces = topology == Topology::Triangles;
  const PipelineState& pipeline = setup.draw.pipeline;
  const bool backFacesFirst =
      pipeline.blend != BlendMode::Replace && hasFaces && !pipeline.cullBackFaces && canCoverItself(mesh);
  Batch batch{setup.draw, materials_.add({setup.material}), topology, backFacesFirst, mesh.getPrimitiveCount()};
  batch.draw.pipeline.mirrored = hasFaces && mirrored;

  // Room for a tally comes first, so that no batch is left without one when memory runs out.
  if (tallies_.size() <= batches_.getValues().size()) tallies_.emplace_back();
  return batches_.add(batch);
}

void DrawQueue::bindUniforms(const ViewSetup& view, PassBuilder& pass) {
  const UniformRange viewRange = pass.addUniforms(view.uniforms);
  materialRanges_.clear();
  for (const MaterialBlock& material : materials_.getValues()) {
    materialRanges_.push_back(pass.addUniforms(material.uniforms));
  }
  for (Batch& batch : batches_.getValues()) {
    batch.draw.uniforms[shaders::kViewBlock] = viewRange;
    batch.draw.uniforms[shaders::kMaterialBlock] = materialRanges_[batch.material];
  }
}

// One walk from front to back orders both the batches, by their nearest instance, and the instances inside each.
void DrawQueue::emitOpaque(PassBuilder& pass) {
  const std::span transforms = opaque_.transforms.get();
  const std::span batchOf = opaque_.batches.get();
  const auto base = static_cast<std::uint32_t>(pass.getInstances().size());
  glm::mat4x3* sorted = pass.getInstances().append(transforms.size());

  nearestFirst_.clear();
  std::uint32_t placed = 0;
  for (const std::uint32_t instance : sorter_.sortRoughlyFrontToBack(opaque_.depths.get())) {
    Tally& tally = tallies_[batchOf[instance]];
    if (tally.next == kNone) {
      nearestFirst_.push_back(batchOf[instance]);
      tally.next = placed;
      placed += tally.count;
    }
    sorted[tally.next++] = transforms[instance];
  }

  // A masked draw is shaded before its depth is known, so it gains most from what is already there.
  for (const bool masked : {false, true}) {
    for (const std::uint32_t batch : nearestFirst_) {
      const Draw& state = batches_.getValues()[batch].draw;
      if (((state.pipeline.features & featureIf(true, shaders::kAlphaMaskBit)) != 0) != masked) continue;
      const Tally& tally = tallies_[batch];
      emit(pass, state, base + tally.next - tally.count, tally.count);
    }
  }
}

void DrawQueue::emitBlended(PassBuilder& pass) {
  const std::span transforms = blended_.transforms.get();
  const std::span batchOf = blended_.batches.get();
  auto position = static_cast<std::uint32_t>(pass.getInstances().size());
  glm::mat4x3* sorted = pass.getInstances().append(transforms.size());

  std::uint32_t previous = kNone;
  for (const std::uint32_t instance : sorter_.sortBackToFront(blended_.depths.get())) {
    const Batch& batch = batches_.getValues()[batchOf[instance]];
    *sorted++ = transforms[instance];
    if (batch.backFacesFirst) {
      emitBackThenFront(pass, batch.draw, position);
    } else if (batchOf[instance] == previous) {
      ++pass.getDraws().back().instanceCount;
    } else {
      emit(pass, batch.draw, position, 1);
    }
    previous = batchOf[instance];
    ++position;
  }
}

void DrawQueue::count(FrameStatistics& statistics) {
  const std::span batches = batches_.getValues();
  for (std::size_t index = 0; index < batches.size(); ++index) {
    const std::uint64_t primitives = batches[index].primitiveCount * std::uint64_t{tallies_[index].count};
    statistics.instances += tallies_[index].count;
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
