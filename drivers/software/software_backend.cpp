#include "software/software_backend.h"

#include <algorithm>
#include <optional>
#include <utility>
#include <vector>

#include "core/job_pool.h"
#include "software/interpreted_programs.h"
#include "software/stages.h"
#include "software/texture.h"

namespace marsh::software {
namespace {

/// A render target becomes a texture only when a draw reads it.
struct StoredTexture {
  std::optional<Texture> texture{};
  std::optional<Target> target{};
  bool targetIsNewer = false;
};

class SoftwareBackend final : public Backend {
 public:
  SoftwareBackend(std::unique_ptr<PixelPresenter> presenter, JobPool& jobs, SimdLevel simd, SoftwareKernels kernels)
      : presenter_(std::move(presenter)),
        jobs_(jobs),
        simd_(chooseSimdTarget(simd)),
        kernels_(kernels),
        scratch_(jobs.getThreadCount()) {}

  DriverType getType() const override { return DriverType::Software; }

  std::string getDescription() const override {
    const int threads = jobs_.getThreadCount();
    return fmt::format("{}, {} {}", nameOf(simd_), threads, threads == 1 ? "thread" : "threads");
  }

  GeometryHandle createGeometry(const GeometryDescription& description) override {
    Geometry geometry;
    std::vector<std::uint32_t> workspace;
    geometry.assign(description, workspace);
    return geometries_.add(std::move(geometry));
  }

  void updateGeometry(GeometryHandle geometry, const GeometryDescription& description) override {
    geometries_[geometry].assign(description, updateWorkspace_);
  }

  void destroyGeometry(GeometryHandle geometry) override { geometries_.remove(geometry); }

  TextureHandle createTexture(const TextureDescription& description) override {
    return textures_.add({.texture = Texture(description, jobs_)});
  }

  TextureHandle createTarget(Size size, int samples, TargetFormat format) override {
    return textures_.add({.target = Target(size, samples, format), .targetIsNewer = true});
  }

  void destroyTexture(TextureHandle texture) override { textures_.remove(texture); }

  void forgetProgram(const ShaderProgram& program) override { interpreted_.forget(program); }

  void resize(Size size, int samples) override { screen_ = Target(size, samples); }

  void execute(const Pass& pass) override {
    PreparedPass prepared = prepare(pass);
    if (!pass.clear && !prepared.target->hasPlanes) fail("a pass cannot continue one that did not keep its depth");
    for (Scratch& scratch : scratch_) scratch.reserve(scratchBytes(prepared));
    plan_.start(draws_, jobs_.getThreadCount());
    do {
      prepared.bins = binNextWave(prepared);
      prepared.keepDepth = pass.keepDepth || !plan_.isDone();
      drawTiles(prepared);
      prepared.clear.reset();
    } while (!plan_.isDone());
    if (pass.target) textures_[pass.target].targetIsNewer = true;
  }

  Image readPixels(TextureHandle target) override { return targetOf(target).toImage(); }

  void present() override {
    if (presenter_) presenter_->present(screen_.pixels(), screen_.screen.size);
  }

  void finish() override {}

 private:
  std::span<const Bins> binNextWave(const PreparedPass& pass) {
    const std::span<Chunk> chunks = plan_.planWave();
    if (bins_.size() < chunks.size()) bins_.resize(chunks.size());
    jobs_.forEach(chunks.size(), [&](std::size_t chunk, int thread) {
      kGeometryStages[simd_](pass, chunks[chunk], bins_[chunk], scratch_[thread]);
    });
    return std::span(bins_).first(plan_.finishWave());
  }

  void drawTiles(const PreparedPass& pass) {
    Target& target = *pass.target;
    const std::size_t tiles = target.screen.tileCount;
    if (pass.keepDepth && target.format != TargetFormat::Depth) target.planes.reserve(tiles * target.screen.samples);
    jobs_.forEach(tiles, [&](std::size_t tile, int thread) {
      kTileStages[simd_](pass, static_cast<int>(tile), scratch_[thread]);
    });
    target.hasPlanes = pass.keepDepth;
  }

  Target& targetOf(TextureHandle handle) { return handle ? textures_[handle].target.value() : screen_; }

  const Texture& textureOf(TextureHandle handle) {
    StoredTexture& stored = textures_[handle];
    if (stored.targetIsNewer) {
      if (!stored.texture) stored.texture.emplace(stored.target->screen.size);
      stored.texture->copyFrom(stored.target->colors.data(), jobs_);
      stored.targetIsNewer = false;
    }
    return *stored.texture;
  }

  PreparedPass prepare(const Pass& pass) {
    Target& target = targetOf(pass.target);
    std::size_t scratchRows = 0;
    draws_.resize(pass.draws.size());
    for (std::size_t index = 0; index < draws_.size(); ++index) {
      prepare(pass, pass.draws[index], draws_[index]);
      draws_[index].viewport = {pass.draws[index].viewport, target.screen.samples};
      const StageKernels& kernels = *draws_[index].kernels;
      scratchRows = std::max(
          {scratchRows, kernels.position.scratchRows, kernels.vertex.scratchRows, kernels.fragment.scratchRows});
    }
    return {.target = &target,
            .clear = pass.clear ? std::optional(packPixel(*pass.clear)) : std::nullopt,
            .instances = pass.instances,
            .extras = pass.extras,
            .draws = draws_,
            .bins = {},
            .scratchRows = scratchRows};
  }

  void chooseKernels(const PipelineState& pipeline, PreparedDraw& prepared) {
    const ShaderProgram& program = *pipeline.program;
    if (program.kernels != nullptr && kernels_ == SoftwareKernels::CompiledIfPresent) {
      prepared.state.interpreted = nullptr;
      prepared.kernels = program.kernels->stages[simd_];
    } else {
      prepared.state.interpreted = &interpreted_.get(program, pipeline.features);
      prepared.kernels = &prepared.state.interpreted->stages;
    }
  }

  void prepare(const Pass& pass, const Draw& draw, PreparedDraw& prepared) {
    prepared.pipeline = draw.pipeline;
    prepared.geometry = &geometries_[draw.geometry];
    chooseKernels(draw.pipeline, prepared);
    prepared.firstInstance = draw.firstInstance;
    prepared.instanceCount = draw.instanceCount;
    prepared.clearsDepth = draw.clearsDepth;
    KernelState& state = prepared.state;
    state.passData = DataBuffer(pass.data);
    state.geometryData = DataBuffer(prepared.geometry->data);
    // A kernel may load these before it looks at the features that need them.
    state.uniforms[shader::kInstanceBlock] = reinterpret_cast<const std::byte*>(kZeroRow.data());
    state.uniforms[shader::kExtraBlock] = reinterpret_cast<const std::byte*>(kZeroRow.data());
    state.features = draw.pipeline.features;
    for (std::size_t block = 0; block < kUniformBlockCount; ++block) {
      state.uniforms[block] = pass.uniforms.data() + draw.uniforms[block].offset;
    }
    for (std::size_t slot = 0; slot < kTextureSlotCount; ++slot) {
      const TextureBinding& binding = draw.textures[slot];
      BoundTexture& bound = state.textures[slot] = {.sampler = binding.sampler};
      if (binding.texture && slot == kDepthTextureSlot) bound.depths = &targetOf(binding.texture);
      if (binding.texture && slot != kDepthTextureSlot) bound.texture = &textureOf(binding.texture);
    }
    prepared.vertexInputs = prepared.kernels->vertex.probe(state).inputs[shader::kAtPixel];
    prepared.fragmentUse = prepared.kernels->fragment.probe(state);
  }

  std::unique_ptr<PixelPresenter> presenter_;
  JobPool& jobs_;
  SimdTarget simd_;
  SoftwareKernels kernels_;
  InterpretedPrograms interpreted_{simd_};
  HandlePool<GeometryHandle, Geometry> geometries_;
  HandlePool<TextureHandle, StoredTexture> textures_;
  Target screen_{{1, 1}, 1};

  // Kept between passes for their memory.
  std::vector<PreparedDraw> draws_;
  std::vector<std::uint32_t> updateWorkspace_;
  WorkPlan plan_;
  std::vector<Bins> bins_;
  std::vector<Scratch> scratch_;
};

}  // namespace
}  // namespace marsh::software

namespace marsh {

std::unique_ptr<Backend> createSoftwareBackend(std::unique_ptr<PixelPresenter> presenter, JobPool& jobs, SimdLevel simd,
                                               SoftwareKernels kernels) {
  return std::make_unique<software::SoftwareBackend>(std::move(presenter), jobs, simd, kernels);
}

}  // namespace marsh
