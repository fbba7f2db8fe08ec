#include "assets/texture_table.h"

#include <marshlight/assets/image_io.h>

#include <atomic>

#include "assets/image_decoder.h"
#include "assets/load_context.h"
#include "core/fail.h"
#include "core/job_pool.h"

namespace marsh {

std::optional<std::size_t> TextureTable::tryAddFile(std::string_view reference) {
  const auto [known, isNew] = byReference_.try_emplace(std::string(reference));
  if (!isNew) return known->second;

  std::string description = fmt::format("the image \"{}\"", reference);
  std::optional<ByteSpan> bytes;
  try {
    bytes = context_.readReference(reference, ReferenceKind::Image);
  } catch (const Error& error) {
    fail("{}: {}", description, error.what());
  }
  if (bytes && isImage(*bytes)) {
    known->second = addBytes(std::string(reference), *bytes, std::move(description));
  } else {
    const std::string_view cause = bytes ? "is not in a format that can be read" : "was not found";
    context_.warn(fmt::format("{} {}, and is left plain", description, cause));
  }
  return known->second;
}

std::size_t TextureTable::addFile(std::string_view reference, Color placeholder) {
  const std::optional<std::size_t> found = tryAddFile(reference);
  return found ? *found : addPlaceholder(std::string(reference), placeholder);
}

std::size_t TextureTable::addBytes(std::string name, ByteSpan bytes, std::string description) {
  const auto [known, isNew] = byBytes_.try_emplace({bytes.data(), bytes.size()});
  if (isNew) {
    context_.imageBudget.spend(readImageSize(bytes, description).getArea() * sizeof(Color) + bytes.size());
    known->second = addImage(std::move(name), {});
    sources_.back() = {bytes, std::move(description)};
  }
  return known->second;
}

std::size_t TextureTable::addPlaceholder(const std::string& name, Color color) {
  const auto [known, isNew] = placeholders_.try_emplace({name, std::bit_cast<std::uint32_t>(color)});
  if (isNew) known->second = addImage(name, Image({1, 1}, color));
  return known->second;
}

std::size_t TextureTable::addImage(std::string name, Image image) {
  sources_.emplace_back();
  textures_.push_back({std::move(name), std::move(image)});
  return textures_.size() - 1;
}

std::vector<ModelData::Texture> TextureTable::finish() {
  std::atomic<std::size_t> done = 0;
  context_.jobs.forEach(getCount(), [&](std::size_t texture, int /*thread*/) {
    decode(texture);
    context_.reportImageProgress(static_cast<double>(++done) / static_cast<double>(getCount()));
  });
  return release();
}

void TextureTable::decode(std::size_t texture) {
  const Source& source = sources_[texture];
  if (source.bytes.empty()) return;
  textures_[texture].image = decodeImage(source.bytes, source.description);
  if (asText(source.bytes).starts_with("\xff\xd8"))
    textures_[texture].jpeg.assign(source.bytes.begin(), source.bytes.end());
}

}  // namespace marsh
