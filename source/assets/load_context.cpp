#include "assets/load_context.h"

#include <marshlight/io/file_system.h>

#include <algorithm>

#include "assets/load_state.h"
#include "assets/model_formats.h"
#include "assets/texture_table.h"
#include "core/fail.h"
#include "io/uri.h"

namespace marsh {
namespace {

constexpr int kMaxNesting = 8;
/// How far the progress is once the file is read, and once its images are decoded. The rest is for making nodes.
constexpr double kShareRead = 0.5;
constexpr double kShareDecoded = 0.95;

}  // namespace

void Budget::spend(std::uint64_t bytes) {
  if (bytes > limit_ || spent_.fetch_add(bytes) + bytes > limit_) {
    fail("its {} unpack to more than {} MiB, the limit for files of this size", subject_, limit_ >> 20);
  }
}

LoadState::LoadState(const FileSystem& files, std::string_view modelPath, JobPool& pool, LoadOptions loadOptions)
    : path(modelPath),
      jobs(pool),
      options(std::move(loadOptions)),
      record(files, modelPath),
      modelFile(record.readFirst(files)),
      finder(files, modelPath),
      geometryBudget("animations and meshes", options.baseGeometryLimit, 32),
      imageBudget("images", options.baseImageLimit, 128) {
  addToBudgets(modelFile);
}

ByteSpan LoadState::read(const MountedFile& file) {
  std::optional<std::vector<std::uint8_t>>& bytes = referencedFiles[file.identify()];
  if (!bytes) addToBudgets(bytes.emplace(record.read(file)));
  return *bytes;
}

void LoadState::addToBudgets(ByteSpan file) {
  geometryBudget.addFile(file.size());
  imageBudget.addFile(file.size());
}

LoadContext::LoadContext(LoadState& state)
    : jobs(state.jobs),
      geometryBudget(state.geometryBudget),
      imageBudget(state.imageBudget),
      state_(state),
      path_(state.path),
      bytes_(state.modelFile) {}

LoadContext::LoadContext(const LoadContext& outer, const MountedFile& file) : LoadContext(outer.state_) {
  path_ = file.path;
  bytes_ = state_.read(file);
  nestedFile_ = &file;
  depth_ = outer.depth_ + 1;
}

std::optional<ByteSpan> LoadContext::readFile(std::string_view reference) {
  return readReference(reference, ReferenceKind::Data);
}

Image LoadContext::readImage(std::string_view reference) {
  TextureTable table(*this);
  const std::size_t index = table.addFile(reference);
  table.decode(index);
  return std::move(table.release()[index].image);
}

void LoadContext::warn(std::string message) {
  const std::scoped_lock lock(state_.warningsMutex);
  state_.warnings.insert(std::move(message));
}

void LoadContext::reportProgress(double share) {
  advanceTo(std::clamp(share, 0.0, 1.0) * kShareRead);
}

void LoadContext::reportImageProgress(double share) const {
  advanceTo(kShareRead + share * (kShareDecoded - kShareRead));
}

void LoadContext::advanceTo(double share) const {
  if (state_.options.progress != nullptr) state_.options.progress->advanceTo(depth_ == 0 ? share : 0.0);
}

std::optional<ByteSpan> LoadContext::readReference(std::string_view reference, ReferenceKind kind) {
  if (isDataUri(reference)) return state_.embeddedFiles.emplace_back(decodeDataUri(reference));
  const std::optional<MountedFile> file = state_.record.find(state_.finder, reference, kind, nestedFile_);
  if (!file) return {};
  return state_.read(*file);
}

void LoadContext::noteReference(std::string_view reference, ReferenceKind kind) {
  if (isDataUri(reference)) return;
  try {
    if (const auto file = state_.record.find(state_.finder, reference, kind, nestedFile_)) {
      state_.referencedFiles.try_emplace(file->identify());
    }
  } catch (const Error& error) {
    warn(error.what());
  }
}

bool LoadContext::hasReference(std::string_view reference, ReferenceKind kind) {
  return state_.record.find(state_.finder, reference, kind, nestedFile_).has_value();
}

std::vector<std::string> LoadContext::listFiles(std::string_view folder) {
  return state_.record.listFiles(state_.finder, folder);
}

std::optional<ModelData> LoadContext::loadNested(std::string_view reference) {
  if (depth_ == kMaxNesting) fail("its models place one another deeper than the limit of {} levels", kMaxNesting);
  const auto file = state_.record.find(state_.finder, reference, ReferenceKind::Data, nestedFile_);
  if (!file) return {};
  try {
    LoadContext inner(*this, *file);
    // Loading the same file over and over must end too.
    geometryBudget.spend(inner.bytes_.size());
    return loadInAnyFormat(inner);
  } catch (const Error& error) {
    fail("the model \"{}\": {}", reference, error.what());
  }
}

std::span<const ModelFormat> LoadContext::getUserFormats() const {
  return state_.options.userFormats;
}

}  // namespace marsh
