#pragma once

#include <gtest/gtest.h>
#include <marshlight/core/logger.h>
#include <marshlight/video/video_driver.h>

#include <cstring>
#include <vector>

#include "core/job_pool.h"
#include "null/null_backend.h"
#include "shaders/interface.h"
#include "video/shapes.h"

namespace marsh::test {

struct RecordedPass {
  template <class Block>
  [[nodiscard]] Block read(UniformRange range) const {
    Block block;
    EXPECT_EQ(range.size, sizeof block);
    std::memcpy(static_cast<void*>(&block), &uniforms.at(range.offset), sizeof block);
    return block;
  }
  [[nodiscard]] shaders::ViewUniforms getView(std::size_t draw = 0) const {
    return read<shaders::ViewUniforms>(draws.at(draw).uniforms[shaders::kViewBlock]);
  }
  [[nodiscard]] shaders::MaterialUniforms getMaterial(std::size_t draw = 0) const {
    return read<shaders::MaterialUniforms>(draws.at(draw).uniforms[shaders::kMaterialBlock]);
  }
  [[nodiscard]] shaders::LocalLight getLocalLight(int index) const {
    shaders::LocalLight light{};
    std::memcpy(static_cast<void*>(&light), &data.at(getView().lightData + index * shaders::kLocalLightLength),
                sizeof light);
    return light;
  }
  /// One coordinate of the instances' positions, for each draw.
  [[nodiscard]] std::vector<std::vector<float>> getPositions(int axis) const {
    std::vector<std::vector<float>> positions;
    for (const Draw& draw : draws) {
      positions.emplace_back();
      for (const glm::mat4x3& instance : std::span(instances).subspan(draw.firstInstance, draw.instanceCount)) {
        positions.back().push_back(instance[3][axis]);
      }
    }
    return positions;
  }

  TextureHandle target;
  std::optional<Color> clear;
  bool keepDepth;
  std::vector<std::byte> uniforms;
  std::vector<glm::mat4x3> instances;
  std::vector<Draw> draws;
  std::vector<glm::vec4> data;
};

/// What a VideoDriver handed to its backend.
struct Recording {
  std::vector<RecordedPass> passes;
  GeometryDescription layout;
  std::vector<float> vertices;
  std::vector<std::uint32_t> indices;
  /// The format and the number of levels of each upload.
  std::vector<std::pair<TextureFormat, std::size_t>> textures;
  int geometryUploads = 0;
  int liveObjects = 0;
  int presents = 0;
  /// Makes passes, textures and resizes throw.
  bool isBroken = false;
};

/// Records calls, and has the null backend check them.
class Recorder final : public Backend {
 public:
  explicit Recorder(Recording& recording) : recording_(recording) {}

  [[nodiscard]] DriverType getType() const override { return checker_->getType(); }
  [[nodiscard]] std::string getDescription() const override { return checker_->getDescription(); }
  GeometryHandle createGeometry(const GeometryDescription& description) override {
    recording_.layout = {description.topology, description.stride, description.attributes, {}, {}};
    recording_.vertices.assign(description.vertices.begin(), description.vertices.end());
    recording_.indices.assign(description.indices.begin(), description.indices.end());
    ++recording_.geometryUploads;
    return add().createGeometry(description);
  }
  void updateGeometry(GeometryHandle geometry, const GeometryDescription& description) override {
    checker_->updateGeometry(geometry, description);
  }
  void destroyGeometry(GeometryHandle geometry) override { remove().destroyGeometry(geometry); }
  TextureHandle createTexture(const TextureDescription& description) override {
    failIfBroken();
    recording_.textures.emplace_back(description.format, description.levels.size());
    return add().createTexture(description);
  }
  TextureHandle createTarget(Size size, int samples, TargetFormat format) override {
    failIfBroken();
    return add().createTarget(size, samples, format);
  }
  void destroyTexture(TextureHandle texture) override { remove().destroyTexture(texture); }
  void resize(Size size, int samples) override {
    failIfBroken();
    checker_->resize(size, samples);
  }
  void execute(const Pass& pass) override {
    failIfBroken();
    checker_->execute(pass);
    const auto copy = [](auto span) { return std::vector(span.begin(), span.end()); };
    recording_.passes.push_back({pass.target, pass.clear, pass.keepDepth, copy(pass.uniforms), copy(pass.instances),
                                 copy(pass.draws), copy(pass.data)});
  }
  Image readPixels(TextureHandle target) override { return checker_->readPixels(target); }
  void present() override { ++recording_.presents; }
  void finish() override {}

 private:
  void failIfBroken() const {
    if (recording_.isBroken) throw Error("broken backend");
  }
  Backend& add() {
    ++recording_.liveObjects;
    return *checker_;
  }
  Backend& remove() {
    --recording_.liveObjects;
    return *checker_;
  }

  Recording& recording_;
  std::unique_ptr<Backend> checker_ = createNullBackend();
};

/// A driver whose output can be inspected, and something to draw with it.
struct RecordedDriver {
  /// Draws one frame with `view`, and returns its last pass.
  template <class Draws>
  RecordedPass frame(const Draws& draws) {
    recording.passes.clear();
    driver.beginScene();
    driver.setView(view);
    draws();
    driver.endScene();
    return recording.passes.at(recording.passes.size() - 1);
  }
  RecordedPass drawOnce() {
    return frame([&] { driver.drawMesh(*mesh, *material); });
  }

  Recording recording;
  std::vector<std::string> log;
  Logger logger{LogLevel::Warning, [this](LogLevel, std::string_view message) { log.emplace_back(message); }};
  JobPool jobs{1};
  VideoDriver driver{std::make_unique<Recorder>(recording), {8, 4}, jobs, logger};
  View view{.projection = perspectiveProjection()};
  Ref<Mesh> mesh = Mesh::create(squareData());
  Ref<Material> material = Material::create({.shading = Shading::Lambert});
};

class DriverTest : public testing::Test, public RecordedDriver {};

}  // namespace marsh::test
