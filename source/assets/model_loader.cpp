#include "assets/model_loader.h"

#include <marshlight/core/logger.h>

#include <algorithm>
#include <new>
#include <ranges>

#include "assets/load_state.h"
#include "assets/model_formats.h"
#include "core/fail.h"

namespace marsh {
namespace {

/// Messages quote names from the file, which must not be able to steer a terminal or forge a line of the log.
std::string describe(std::string_view path, std::string cause) {
  std::ranges::replace_if(cause, [](unsigned char letter) { return letter < 0x20 || letter == 0x7f; }, '?');
  return fmt::format("{}: {}", path, cause);
}

}  // namespace

void LoadProgress::advanceTo(double share) {
  if (isCancelled_) fail("the load was cancelled");
  double seen = share_;
  while (share > seen && !share_.compare_exchange_weak(seen, share)) {
  }
}

ModelData loadModelData(const FileSystem& files, std::string_view path, JobPool& jobs, Logger& logger,
                        const LoadOptions& options) try {
  LoadState state(files, path, jobs, options);
  LoadContext context(state);
  ModelData model;
  try {
    model = loadInAnyFormat(context);
  } catch (const Error& error) {
    throw Error(describe(path, error.what()));
  }
  const auto names = std::views::keys(state.referencedFiles);
  model.referencedFiles.assign(names.begin(), names.end());
  for (const std::string& warning : state.warnings) logger.log(LogLevel::Warning, describe(path, warning));
  if (options.record) *options.record = std::move(state.record);
  return model;
} catch (const std::bad_alloc&) {
  fail("{}: there is not enough memory to load it", path);
}

}  // namespace marsh
