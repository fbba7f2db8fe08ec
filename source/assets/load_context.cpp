#include "assets/load_context.h"

#include <marshlight/io/file_system.h>

#include <ranges>

#include "core/fail.h"
#include "io/reference_finder.h"
#include "io/uri.h"

namespace marsh {

void Budget::spend(std::uint64_t bytes) {
  if (spent_.fetch_add(bytes) + bytes > limit_) {
    fail("its {} unpack to more than {} MiB, the limit for files of this size", subject_, limit_ >> 20);
  }
}

LoadContext::LoadContext(const FileSystem& files, std::string_view path)
    : modelFile_(files.readFile(path)), finder_(std::make_unique<ReferenceFinder>(files, path)) {
  addToBudgets(modelFile_);
}

LoadContext::~LoadContext() = default;

std::optional<ByteSpan> LoadContext::readReference(std::string_view reference, ReferenceKind kind) {
  if (isDataUri(reference)) return embeddedFiles_.emplace_back(decodeDataUri(reference));
  const std::optional<MountedFile> file = finder_->find(reference, kind);
  if (!file) return {};
  std::optional<std::vector<std::uint8_t>>& bytes = referencedFiles_[file->identify()];
  if (!bytes) addToBudgets(bytes.emplace(file->read()));
  return *bytes;
}

void LoadContext::noteReference(std::string_view reference, ReferenceKind kind) {
  if (isDataUri(reference)) return;
  try {
    if (const auto file = finder_->find(reference, kind)) referencedFiles_.try_emplace(file->identify());
  } catch (const Error& error) {
    warn(error.what());
  }
}

std::vector<std::string> LoadContext::getReferencedFiles() const {
  const auto names = std::views::keys(referencedFiles_);
  return {names.begin(), names.end()};
}

void LoadContext::warn(std::string message) {
  const std::scoped_lock lock(warningsMutex_);
  warnings_.insert(std::move(message));
}

void LoadContext::addToBudgets(ByteSpan file) {
  geometryBudget.addFile(file.size());
  imageBudget.addFile(file.size());
}

}  // namespace marsh
