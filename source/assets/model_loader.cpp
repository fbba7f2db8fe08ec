#include "assets/model_loader.h"

#include <marshlight/core/logger.h>

#include <algorithm>
#include <new>

#include "assets/gltf/gltf_loader.h"
#include "assets/load_context.h"
#include "core/fail.h"

namespace marsh {
namespace {

/// Messages quote names from the file, which must not be able to steer a terminal or forge a line of the log.
std::string describe(std::string_view path, std::string cause) {
  std::ranges::replace_if(cause, [](unsigned char letter) { return letter < 0x20 || letter == 0x7f; }, '?');
  return fmt::format("{}: {}", path, cause);
}

}  // namespace

ModelData loadModelData(const FileSystem& files, std::string_view path, JobPool& jobs, Logger& logger) try {
  LoadContext context(files, path);
  ModelData model;
  try {
    model = gltf::load(context, jobs);
  } catch (const Error& error) {
    throw Error(describe(path, error.what()));
  }
  model.referencedFiles = context.getReferencedFiles();
  for (const std::string& warning : context.getWarnings()) logger.log(LogLevel::Warning, describe(path, warning));
  return model;
} catch (const std::bad_alloc&) {
  fail("{}: there is not enough memory to load it", path);
}

}  // namespace marsh
