#include "assets/gltf/document.h"

#include <limits>

#include "assets/gltf/container.h"
#include "assets/gltf/stored_scene.h"
#include "core/fail.h"
#include "io/uri.h"

namespace marsh::gltf {
namespace {

tinygltf::Model parseModel(const std::string& json) {
  if (json.size() > std::numeric_limits<unsigned>::max()) fail("its JSON is above the limit of 4 GiB");
  tinygltf::Model model;
  std::string error;
  std::string warning;
  if (!tinygltf::TinyGLTF().LoadASCIIFromString(&model, &error, &warning, json.data(),
                                                static_cast<unsigned>(json.size()), "", tinygltf::NO_REQUIRE)) {
    fail("{}", error.substr(0, error.find('\n')));
  }
  model.bufferViews.pop_back();
  for (tinygltf::Accessor& accessor : model.accessors) {
    if (accessor.bufferView == std::ssize(model.bufferViews)) accessor.bufferView = -1;
  }
  return model;
}

ByteSpan readBuffer(const BufferEntry& buffer, std::size_t index, const Container& container, LoadContext& context) {
  const bool isFile = buffer.uri && !isDataUri(*buffer.uri);
  const std::string name = isFile ? fmt::format("the buffer \"{}\"", *buffer.uri) : fmt::format("buffers[{}]", index);
  std::optional<ByteSpan> bytes = index == 0 ? container.binary : std::nullopt;
  try {
    if (buffer.uri) bytes = context.readReference(*buffer.uri, ReferenceKind::Data);
  } catch (const Error& error) {
    fail("{}: {}", name, error.what());
  }
  if (!bytes && isFile) fail("{} was not found under the model's folder or in a mount", name);
  if (!bytes) fail("{} has no uri, and the file has no binary chunk for it", name);
  if (bytes->size() < buffer.length)
    fail("{} is cut short: it has {} of its {} bytes", name, bytes->size(), buffer.length);
  return bytes->first(buffer.length);
}

}  // namespace

Document::Document(LoadContext& loadContext) : context(loadContext) {
  const Container container = openContainer(context.getBytes());
  CheckedJson json = checkJson(container.json);
  model = parseModel(json.text);
  preferStoredData(model);
  images = std::move(json.images);
  for (const ImageEntry& image : images) {
    if (image.uri) context.noteReference(*image.uri, ReferenceKind::Image);
  }
  if (!json.ignoredExtensions.empty()) {
    context.warn("it may look wrong, since an extension that it uses is not supported: " + json.ignoredExtensions);
  }

  std::vector<ByteSpan> buffers;
  buffers.reserve(json.buffers.size());
  for (const BufferEntry& buffer : json.buffers)
    buffers.push_back(readBuffer(buffer, buffers.size(), container, context));
  for (const ByteSpan buffer : buffers) totalBufferSize += buffer.size();
  for (const tinygltf::BufferView& view : model.bufferViews) {
    const ByteSpan buffer = buffers[view.buffer];
    if (view.byteOffset > buffer.size() || view.byteLength > buffer.size() - view.byteOffset) {
      fail("bufferViews[{}] runs past the end of buffers[{}]", views.size(), view.buffer);
    }
    views.push_back(buffer.subspan(view.byteOffset, view.byteLength));
  }
}

}  // namespace marsh::gltf
