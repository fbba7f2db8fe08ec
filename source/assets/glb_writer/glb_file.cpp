#include "assets/glb_writer/glb_file.h"

#include <algorithm>

#include "assets/gltf/schema.h"

namespace marsh::glb {
namespace {

constexpr int kVertexBuffer = 34962;
constexpr int kIndexBuffer = 34963;
/// The loader limits the zeros that a small file may unpack to, for each accessor and in all. These stay within that.
constexpr std::uint64_t kFreeElements = 1'000'000;
constexpr std::uint64_t kFreeBytes = std::uint64_t{256} << 20;

std::uint64_t roundUpToWords(std::uint64_t size) {
  return (size + 3) / 4 * 4;
}

template <std::size_t kWidth>
void setBoundsOf(JsonObject& accessor, ByteSpan data) {
  using Element = std::array<float, kWidth>;
  auto low = readLittleEndian<Element>(data.data());
  Element high = low;
  for (std::size_t offset = 0; offset < data.size(); offset += sizeof(Element)) {
    const auto element = readLittleEndian<Element>(&data[offset]);
    for (std::size_t i = 0; i < kWidth; ++i) {
      low[i] = std::min(low[i], element[i]);
      high[i] = std::max(high[i], element[i]);
    }
  }
  accessor.set("min", low).set("max", high);
}

/// The elements of floats that are not zero, or nothing if there are more than `most`.
std::optional<std::vector<std::uint32_t>> findUsedElements(ByteSpan data, std::size_t elementSize, std::size_t most) {
  std::vector<std::uint32_t> used;
  for (std::size_t element = 0; element < data.size() / elementSize; ++element) {
    bool isZero = true;
    for (std::size_t offset = 0; offset < elementSize; offset += sizeof(float)) {
      isZero = isZero && readLittleEndian<float>(&data[element * elementSize + offset]) == 0.0f;
    }
    if (isZero) continue;
    if (used.size() == most) return {};
    used.push_back(static_cast<std::uint32_t>(element));
  }
  return used;
}

void appendBytes(std::vector<std::uint8_t>& file, const void* data, std::size_t size, std::uint8_t padding = 0) {
  const auto* const first = static_cast<const std::uint8_t*>(data);
  file.insert(file.end(), first, first + size);
  file.resize(roundUpToWords(file.size()), padding);
}

void appendWords(std::vector<std::uint8_t>& file, std::initializer_list<std::uint64_t> words) {
  for (const std::uint64_t word : words) appendBytes(file, &word, sizeof(std::uint32_t));
}

}  // namespace

std::size_t GlbFile::addView(ByteSpan data, Use use, std::size_t stride) {
  const std::size_t hash = std::hash<std::string_view>()(asText(data));
  for (auto [known, end] = viewsByHash_.equal_range(hash); known != end; ++known) {
    const View& view = views_[known->second];
    if (view.use == use && view.stride == stride && asText(view.data) == asText(data)) return known->second;
  }
  JsonObject view;
  view.set("buffer", 0).set("byteOffset", binarySize_).set("byteLength", data.size());
  if (use == Use::Vertices) view.set("byteStride", stride).set("target", kVertexBuffer);
  if (use == Use::Indices) view.set("target", kIndexBuffer);
  binarySize_ += roundUpToWords(data.size());
  viewsByHash_.emplace(hash, views_.size());
  views_.push_back({data, use, stride});
  return viewList_.add(view);
}

std::size_t GlbFile::addNumbers(std::vector<float> numbers, std::size_t width, const AccessorOptions& options) {
  const ByteSpan bytes(reinterpret_cast<const std::uint8_t*>(numbers.data()), numbers.size() * sizeof(float));
  const std::size_t accessor = addArray(bytes, describe<float>(width * sizeof(float)), options);
  // No view points at numbers that were there already, or were stored sparsely.
  if (!views_.empty() && views_.back().data.data() == bytes.data()) keep(std::move(numbers));
  return accessor;
}

std::size_t GlbFile::addArray(ByteSpan data, const Format& format, const AccessorOptions& options) {
  constexpr std::array kTypes = {"SCALAR", "VEC2", "VEC3", "VEC4", "MAT4"};
  JsonObject accessor;
  if (!options.maySkipZeros || !storeSparsely(accessor, data, format)) {
    accessor.set("bufferView", addView(data, options.use, format.elementSize));
  }
  accessor.set("componentType", format.componentType).set("count", data.size() / format.elementSize);
  accessor.set("type", kTypes[std::min(format.components, kTypes.size()) - 1]);
  if (options.hasBounds && format.components == 1) setBoundsOf<1>(accessor, data);
  if (options.hasBounds && format.components == 3) setBoundsOf<3>(accessor, data);
  return accessors_.addOnce(accessor);
}

bool GlbFile::storeSparsely(JsonObject& accessor, ByteSpan data, const Format& format) {
  // About what the JSON of two more views takes.
  constexpr std::size_t kOverhead = 200;
  if (data.size() <= kOverhead || data.size() / format.elementSize > kFreeElements + binarySize_ ||
      skippedSize_ + data.size() > kFreeBytes + 16 * binarySize_) {
    return false;
  }
  const std::size_t most = (data.size() - kOverhead) / 2 / (format.elementSize + sizeof(std::uint32_t));
  std::optional<std::vector<std::uint32_t>> used = findUsedElements(data, format.elementSize, most);
  if (!used) return false;
  skippedSize_ += data.size();
  if (used->empty()) return true;

  std::vector<std::uint8_t> values;
  for (const std::size_t element : *used) appendBytes(values, &data[element * format.elementSize], format.elementSize);
  const std::vector<std::uint32_t>& elements = keep(std::move(*used));
  const ByteSpan elementBytes(reinterpret_cast<const std::uint8_t*>(elements.data()), std::span(elements).size_bytes());
  JsonObject indices;
  indices.set("bufferView", addView(elementBytes, Use::Other));
  indices.set("componentType", describe<std::uint32_t>(sizeof(std::uint32_t)).componentType);
  JsonObject sparse;
  sparse.set("count", elements.size()).set("indices", indices);
  sparse.set("values", JsonObject().set("bufferView", addView(keep(std::move(values)), Use::Other)));
  accessor.set("sparse", sparse);
  return true;
}

void GlbFile::extend(JsonObject& extensions, const char* name, const JsonObject& value) {
  if (value.empty()) return;
  declare(name);
  extensions.set(name, value);
}

void GlbFile::setOwn(JsonObject& object, const JsonObject& value) {
  JsonObject extensions;
  extend(extensions, gltf::kOwnExtension, value);
  object.set("extensions", extensions);
}

std::string GlbFile::checkName(std::string name) {
  constexpr std::string_view kReplacement = "\xef\xbf\xbd";
  if (std::ranges::all_of(name, [](unsigned char letter) { return letter < 0x80; })) return name;
  const std::string stored = quote(name);
  if (stored.find(kReplacement) != std::string::npos && name.find(kReplacement) == std::string::npos) {
    warn(fmt::format("a name that is not UTF-8 is stored as {}", stored));
  }
  return name;
}

void GlbFile::setList(JsonObject& owner, const char* key, const JsonList& list, std::size_t most) {
  if (list.size() > most) fail("it would have {} {}, but the limit for a file is {}", list.size(), key, most);
  owner.set(key, list);
}

std::vector<std::uint8_t> GlbFile::finish(JsonObject root, std::uint64_t maxSize) const {
  constexpr std::uint32_t kMagic = 0x46546c67;
  constexpr std::uint32_t kJsonChunk = 0x4e4f534a;
  constexpr std::uint32_t kBinaryChunk = 0x004e4942;
  constexpr std::uint64_t kHeaderSize = 12;
  constexpr std::uint64_t kChunkHeaderSize = 8;

  root.set("extensionsUsed", extensions_);
  setList(root, "accessors", accessors_, gltf::kLongList);
  setList(root, "bufferViews", viewList_, gltf::kLongList);
  if (binarySize_ > 0) root.set("buffers", std::array{JsonObject().set("byteLength", binarySize_)});
  std::string json;
  root.appendTo(json);

  const std::uint64_t jsonSize = roundUpToWords(json.size());
  const std::uint64_t size = kHeaderSize + kChunkHeaderSize * (binarySize_ > 0 ? 2 : 1) + jsonSize + binarySize_;
  if (size > maxSize) fail("it would take {} bytes, but a .glb file holds at most {}, below 4 GiB", size, maxSize);
  std::vector<std::uint8_t> file;
  file.reserve(size);
  appendWords(file, {kMagic, 2, size, jsonSize, kJsonChunk});
  appendBytes(file, json.data(), json.size(), ' ');
  if (binarySize_ > 0) appendWords(file, {binarySize_, kBinaryChunk});
  for (const View& view : views_) appendBytes(file, view.data.data(), view.data.size());
  return file;
}

}  // namespace marsh::glb
