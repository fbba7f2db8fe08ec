#include "video/pass_builder.h"

#include <algorithm>
#include <cstring>

#include "video/premultiplied_alpha.h"

namespace marsh {

bool reads(const Draw& draw, TextureHandle texture) {
  return std::ranges::find(draw.textures, texture, &TextureBinding::texture) != draw.textures.end();
}

void PassBuilder::begin(TextureHandle target, Color background) {
  dropDraws();
  target_ = target;
  clear_ = premultiply(background);
}

void PassBuilder::execute(Backend& backend, bool keepDepth) {
  try {
    if (clear_ || !draws_.empty()) {
      backend.execute({target_, clear_, keepDepth, uniforms_.get(), instances_.get(), draws_});
    }
  } catch (...) {
    dropDraws();
    throw;
  }
  dropDraws();
  clear_.reset();
}

UniformRange PassBuilder::addUniformBytes(std::span<const std::byte> bytes) {
  const UniformRange range{static_cast<std::uint32_t>(uniforms_.size()), static_cast<std::uint32_t>(bytes.size())};
  const std::size_t padded = (bytes.size() + kUniformAlignment - 1) / kUniformAlignment * kUniformAlignment;
  std::memcpy(uniforms_.append(padded), bytes.data(), bytes.size());
  return range;
}

void PassBuilder::dropDraws() {
  uniforms_.clear();
  instances_.clear();
  draws_.clear();
}

}  // namespace marsh
