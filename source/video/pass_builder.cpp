#include "video/pass_builder.h"

#include <algorithm>

namespace marsh {

bool reads(const Draw& draw, TextureHandle texture) {
  return std::ranges::find(draw.textures, texture, &TextureBinding::texture) != draw.textures.end();
}

void PassBuilder::begin(TextureHandle target, Size size, Color clear) {
  dropDraws();
  target_ = target;
  size_ = size;
  clear_ = clear;
}

InstanceExtra* PassBuilder::addExtras(std::size_t count) {
  extras_.append(instances_.size() - count - extras_.size());
  return extras_.append(count);
}

void PassBuilder::execute(Backend& backend, bool keepDepth) {
  try {
    if (!size_.isEmpty() && (clear_ || !draws_.empty())) {
      backend.execute(
          {target_, clear_, keepDepth, uniforms_.get(), instances_.get(), draws_, extras_.get(), data_.get()});
    }
  } catch (...) {
    dropDraws();
    throw;
  }
  dropDraws();
  clear_.reset();
}

UniformRange PassBuilder::addUniformBytes(std::span<const std::byte> bytes, std::span<const std::byte> tail) {
  const UniformRange range{static_cast<std::uint32_t>(uniforms_.size()),
                           static_cast<std::uint32_t>(bytes.size() + tail.size())};
  const std::size_t padded = (range.size + kUniformAlignment - 1) / kUniformAlignment * kUniformAlignment;
  std::ranges::copy(tail, std::ranges::copy(bytes, uniforms_.append(padded)).out);
  return range;
}

void PassBuilder::dropDraws() {
  uniforms_.clear();
  instances_.clear();
  extras_.clear();
  data_.clear();
  draws_.clear();
  ++generation_;
}

}  // namespace marsh
