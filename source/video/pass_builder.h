#pragma once

#include <optional>
#include <vector>

#include "video/append_buffer.h"
#include "video/backend.h"

namespace marsh {

bool reads(const Draw& draw, TextureHandle texture);

/// Collects the draws into one target, until they have to be run.
class PassBuilder {
 public:
  /// Drops what was collected. The next pass clears `target` to these stored bytes.
  void begin(TextureHandle target, Size size, Color clear);
  [[nodiscard]] TextureHandle getTarget() const { return target_; }
  [[nodiscard]] Size getSize() const { return size_; }
  /// Changes whenever what was collected is run or dropped.
  [[nodiscard]] std::uint64_t getGeneration() const { return generation_; }

  template <class Block>
  UniformRange addUniforms(const Block& block, std::span<const std::uint32_t> tail = {}) {
    return addUniformBytes(std::as_bytes(std::span(&block, 1)), std::as_bytes(tail));
  }
  AppendBuffer<glm::mat4x3>& getInstances() { return instances_; }
  /// Room for the extras of the last `count` instances.
  InstanceExtra* addExtras(std::size_t count);
  AppendBuffer<glm::vec4>& getData() { return data_; }
  std::vector<Draw>& getDraws() { return draws_; }

  /// Runs what was collected, if anything. The draws are gone afterwards, even if the backend throws.
  void execute(Backend& backend, bool keepDepth);

 private:
  UniformRange addUniformBytes(std::span<const std::byte> bytes, std::span<const std::byte> tail);
  void dropDraws();

  TextureHandle target_;
  Size size_;
  std::uint64_t generation_ = 0;
  std::optional<Color> clear_;
  AppendBuffer<std::byte> uniforms_;
  AppendBuffer<glm::mat4x3> instances_;
  AppendBuffer<InstanceExtra> extras_;
  AppendBuffer<glm::vec4> data_;
  std::vector<Draw> draws_;
};

}  // namespace marsh
