#include "null/null_backend.h"

#include <algorithm>

#include "core/fail.h"

namespace marsh {
namespace {

void require(bool kept, const char* breach) {
  if (!kept) fail("null driver: {}", breach);
}

void requireSize(Size size) {
  require(!size.isEmpty() && std::max(size.width, size.height) <= kMaxImageSide, "a size is empty or too large");
}

void requireWhole(const GeometryDescription& description) {
  require(description.stride > 0 && description.vertices.size() % description.stride == 0,
          "the last vertex is incomplete");
  for (const VertexAttribute& attribute : description.attributes) {
    require(attribute.components <= 4 && std::uint32_t{attribute.offset} + attribute.components <= description.stride,
            "an attribute lies outside its vertex");
  }
  require(!description.indices.empty() && description.indices.size() % cornersOf(description.topology) == 0,
          "the indices are not whole primitives");
  require(std::ranges::max(description.indices) < description.vertices.size() / description.stride,
          "an index is out of range");
}

class NullBackend final : public Backend {
 public:
  [[nodiscard]] DriverType getType() const override { return DriverType::Null; }
  [[nodiscard]] std::string getDescription() const override { return "validates and counts, and draws nothing"; }

  GeometryHandle createGeometry(const GeometryDescription& description) override {
    requireWhole(description);
    return geometries_.add(description.topology);
  }

  void updateGeometry(GeometryHandle geometry, const GeometryDescription& description) override {
    requireWhole(description);
    require(description.data.empty(), "geometry with data is updated");
    geometries_[geometry] = description.topology;
  }

  void destroyGeometry(GeometryHandle geometry) override { geometries_.remove(geometry); }

  TextureHandle createTexture(const TextureDescription& description) override {
    requireSize(description.size);
    const std::size_t texelBytes = description.format == TextureFormat::Unorm16 ? 8 : 4;
    Size size = description.size;
    std::size_t previousArea = 0;
    for (const std::span<const std::byte> level : description.levels) {
      require(previousArea != 1 && level.size() == size.getArea() * texelBytes, "a level has the wrong size");
      previousArea = size.getArea();
      size = halve(size);
    }
    require(description.levels.size() == 1 || previousArea == 1, "the levels stop before 1x1");
    return textures_.add({});
  }

  TextureHandle createTarget(Size size, int samples, TargetFormat format) override {
    require(format == TargetFormat::Color || samples == 1, "a target of bytes or depth has several samples");
    return textures_.add(makeTarget(size, samples));
  }

  void destroyTexture(TextureHandle texture) override { textures_.remove(texture); }

  void resize(Size size, int samples) override { screen_ = makeTarget(size, samples); }

  void execute(const Pass& pass) override {
    Target& target = findTarget(pass.target);
    require(pass.clear || target.hasDepth, "a pass continues one that did not keep its depth");
    for (const Draw& draw : pass.draws) check(draw, pass, target.size);
    target.contents = pass.clear.value_or(target.contents);
    target.hasDepth = pass.keepDepth;
  }

  Image readPixels(TextureHandle handle) override {
    const Target& target = findTarget(handle);
    return Image(target.size, target.contents);
  }

  void present() override { findTarget({}); }
  void finish() override {}

 private:
  struct Target {
    /// Empty for a texture that is not a target.
    Size size{};
    Color contents{0, 0, 0, 0};
    bool hasDepth = false;
  };

  static Target makeTarget(Size size, int samples) {
    requireSize(size);
    require(samples == 1 || samples == 4, "a target has neither 1 sample nor 4");
    return {.size = size};
  }

  Target& findTarget(TextureHandle handle) {
    Target& target = handle ? textures_[handle] : screen_;
    require(!target.size.isEmpty(), handle ? "the texture is not a target" : "the screen has no size");
    return target;
  }

  void check(const Draw& draw, const Pass& pass, Size size) {
    require(draw.pipeline.program != nullptr, "a draw has no program");
    static_cast<void>(geometries_[draw.geometry]);
    require(draw.instanceCount > 0 && std::uint64_t{draw.firstInstance} + draw.instanceCount <= pass.instances.size(),
            "a draw's instances are out of range");
    require(!draw.pipeline.hasExtras || std::uint64_t{draw.firstInstance} + draw.instanceCount <= pass.extras.size(),
            "a draw's extras are out of range");
    const auto [x, y, width, height] = draw.viewport;
    require(!draw.viewport.isEmpty() && x >= 0 && y >= 0 && x + width <= size.width && y + height <= size.height,
            "a draw's viewport is empty or outside its target");
    for (const UniformRange& range : draw.uniforms) {
      require(range.size > 0 && std::uint64_t{range.offset} + range.size <= pass.uniforms.size(),
              "a draw's uniforms are out of range");
      require(range.offset % kUniformAlignment == 0, "a draw's uniforms are not aligned");
    }
    for (const TextureBinding& binding : draw.textures) {
      if (!binding.texture) continue;
      static_cast<void>(textures_[binding.texture]);
      require(binding.texture != pass.target, "a draw reads its own target");
    }
  }

  HandlePool<GeometryHandle, Topology> geometries_;
  HandlePool<TextureHandle, Target> textures_;
  Target screen_;
};

}  // namespace

std::unique_ptr<Backend> createNullBackend() {
  return std::make_unique<NullBackend>();
}

}  // namespace marsh
